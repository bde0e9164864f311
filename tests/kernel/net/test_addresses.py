"""Address rules, with a resolver that is a table. Nothing here makes a connection."""

import socket
import subprocess
import sys

import pytest

from tieout.net import consoles
from tieout.net.addresses import vet
from tieout.net.allowlist import Allowlist, Endpoint

PUBLIC = "93.184.216.34"


def vetted(host, entries, answers=None, console=None):
    def resolve(name):
        assert answers is not None, f"{name} was looked up"
        return answers

    return vet(Endpoint(host, 443), Allowlist(entries), resolve, lambda port: port == console)


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_a_listed_name_with_a_public_address_is_reached(address):
    assert vetted("a.test", ["a.test"], [address]) == [address]


def test_an_unlisted_name_is_not_looked_up():
    assert vetted("data.evil.test", ["a.test"]).reason == "unlisted"


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "127.8.8.8", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.169.254"],
        *["100.64.0.1", "0.0.0.0", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%eth0"],
        *["fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1"],
        "2002:a00:1::",
    ],
)
def test_a_name_that_leads_to_a_private_address_is_refused(address):
    assert vetted("a.test", ["a.test"], [address]).reason == "private"


def test_listing_the_private_address_admits_it():
    grant = vetted("a.test", ["a.test"], ["10.1.2.3"]).grant
    assert grant == "10.1.2.3:443"
    assert vetted("a.test", ["a.test", grant], ["10.1.2.3"]) == ["10.1.2.3"]
    assert vetted("a.test", ["a.test", "10.1.2.3:80"], ["10.1.2.3"]).reason == "private"


def test_of_mixed_answers_only_the_public_are_used():
    assert vetted("a.test", ["a.test"], ["10.0.0.1", PUBLIC]) == [PUBLIC]


def test_localhost_names_are_loopback_whatever_dns_would_say():
    assert vetted("app.localhost", ["*.localhost"]).reason == "private"
    assert vetted("app.localhost", ["*.localhost", "127.0.0.1"]) == ["127.0.0.1"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "a.test"])
def test_no_entry_admits_a_console(host):
    entries = [host, "127.0.0.1", "127.0.0.1:443"]
    denial = vetted(host, entries, ["::ffff:127.0.0.1"], console=443)
    assert (denial.reason, denial.grant) == ("console", None)


def test_a_consoles_port_on_another_machine_is_no_console():
    assert vetted("a.test", ["a.test"], [PUBLIC], console=443) == [PUBLIC]


def test_a_console_is_known_to_other_processes_until_it_is_killed(tmp_path):
    code = "import sys, tieout.net.consoles as c; c.announce(int(sys.argv[1])); print(); input()"
    with socket.create_server(("127.0.0.1", 0)) as bound:
        port = bound.getsockname()[1]
        assert not consoles.is_live(port)
        with subprocess.Popen(
            [sys.executable, "-u", "-c", code, str(port)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=None if sys.platform == "win32" else {"HOME": tmp_path, "TMPDIR": tmp_path},
        ) as console:
            console.stdout.readline()
            assert consoles.is_live(port)
            console.kill()
        assert not consoles.is_live(port)
