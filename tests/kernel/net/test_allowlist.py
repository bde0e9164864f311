import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.net.allowlist import Allowlist, Denial, Endpoint, endpoint_of

LIST = Allowlist(["example.com", "*.files.test", "Bank.test:8443", "127.0.0.1:8000", "[::1]:9000"])


def opens(url, allowlist=LIST):
    endpoint = endpoint_of(url)
    return not isinstance(endpoint, Denial) and allowlist.denial(endpoint) is None


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com",
        "HTTP://EXAMPLE.COM:81/a@b?c=d@e",
        "https://a.files.test/",
        "https://a.b.files.test/",
        "https://bank.test:8443/",
        "http://127.0.0.1:8000/",
        "http://[0:0:0:0:0:0:0:1]:9000/",
    ],
)
def test_a_listed_host_opens(url):
    assert opens(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com.evil.test/",
        "https://notexample.com/",
        "https://www.example.com/",
        "https://example.com@evil.test/",
        "https://user:pass@example.com/",
        "https://evil.test\\@example.com/",
        "https://evil.test\\.files.test/",
        "https://evil.test#@example.com/",
        "https://example.com./",
        "https://example%2ecom/",
        "https://exam\nple.com/",
        "https://exаmple.com/",
        "https://xn--exmple-4nf.com/",
        "https://example。com/",
        "https://ban\u212a.test:8443/",
        "https://files.test/",
        "https://.files.test/",
        "https://evilfiles.test/",
        "https://bank.test/",
        "https://example.com:0/",
        "https://example.com:65536/",
        "http://127.0.0.1:8001/",
        "http://127.1:8000/",
        "http://2130706433:8000/",
        "http://0x7f.0.0.1:8000/",
        "http://0177.0.0.1:8000/",
        "http://127.0.0.1.:8000/",
        "http://0.0.0.0:8000/",
        "http://[::ffff:127.0.0.1]:8000/",
        "http://[::1%25lo]:9000/",
        "http://[::1:9000/",
        "http:example.com",
        "ftp://example.com/",
        "file://example.com/a",
        "javascript://example.com/%0aalert(1)",
        "view-source:https://example.com/",
        "data:text/html,example.com",
        "",
    ],
)
def test_a_look_alike_does_not_open(url):
    assert not opens(url)


@given(st.text())
def test_an_empty_list_allows_nothing(text):
    assert Allowlist().denial(Endpoint(text, 443))
    assert not opens(f"https://{text}", Allowlist())


@pytest.mark.parametrize(
    "entry",
    [
        *["", "*", "*.com", "*.*.test", "a.*.test", "*example.com", "*.0.0.1", "*.127.0.0.1"],
        *["https://example.com", "example.com/", "example.com.", "a b", "u@example.com"],
        *["example.com:0", "example.com:x", "0.0.0.0", "127.1", "bücher.test", "10.0.0.0/8"],
    ],
)
def test_a_doubtful_entry_is_refused(entry):
    with pytest.raises(InputError, match="cannot go on the allowlist"):
        Allowlist([entry])


@pytest.mark.parametrize("endpoint", [Endpoint("Other.test", 443), Endpoint("::2", 80)])
def test_a_denial_names_the_entry_that_lifts_it_and_no_more(endpoint):
    allowlist = Allowlist()
    allowlist.add(allowlist.denial(endpoint).grant)
    assert allowlist.denial(endpoint) is None
    assert allowlist.denial(endpoint._replace(port=22))
