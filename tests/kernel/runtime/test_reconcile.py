import hashlib
import json

import pytest

import tieout
from driving import events_of, script
from tieout.ledger.home import Home
from tieout.ledger.signing import PayloadType, Signer
from tieout.runtime import reconcile
from tieout.runtime.run import own_run

BANK, STRANGER = Signer(b"b" * 32), Signer(b"s" * 32)


class Payment:
    """A run whose one external call timed out."""

    def __init__(self, folder):
        self.attempts = []

        @tieout.tool(effect="external", cost="0.25")
        def pay(context: tieout.Context, amount: int) -> int:
            self.attempts.append(context.call)
            if len(self.attempts) == 1:
                raise TimeoutError
            return amount

        self.tool = pay
        model = script(folder, ("pay", {"amount": 5}))
        self.paused = tieout.run("Pay", tools=[pay], model=model, approve="auto")

    def resume(self):
        return tieout.resume(self.paused.run, tools=[self.tool])

    def word(self, happened, result=None):
        with Home() as home, own_run(home, self.paused.run) as run:
            reconcile.by_word(run, self.tool, happened=happened, result=result)

    def receipt(self, signer, kind=PayloadType.TOOL_RECEIPT, trusted_for="pay", **changes):
        said = {
            "run": self.paused.run,
            "call": "c1",
            "tool": "pay",
            "arguments_sha256": hashlib.sha256(b'{"amount": 5}').hexdigest(),
            "happened": True,
            "result": "5",
        }
        envelope = signer.envelope(kind, json.dumps(said | changes).encode())
        with Home() as home, own_run(home, self.paused.run) as run:
            home.keys.trust(BANK.public, "the bank", trusted_for, "me")
            reconcile.by_receipt(run, self.tool, envelope.canonical())


@pytest.fixture
def payment(tmp_path):
    return Payment(tmp_path)


def test_an_unknown_call_is_neither_resent_nor_refunded(payment):
    result = payment.resume()
    assert (result.status, result.spent.cost, payment.attempts) == (
        "needs_reconcile",
        "0.25",
        ["c1"],
    )


def test_a_call_that_happened_is_paid_for_and_not_resent(payment):
    payment.word(happened=True, result="5")
    result = payment.resume()
    assert (result.status, result.spent.cost, payment.attempts) == ("succeeded", "0.25", ["c1"])


def test_a_call_that_did_not_happen_is_refunded_and_sent_as_a_new_intent(payment):
    payment.word(happened=False)
    result = payment.resume()
    assert (result.status, result.spent.calls, payment.attempts) == ("succeeded", 1, ["c1", "c1.2"])
    assert [each.retry_of for each in events_of(result.run, "call.intended")] == [None, "c1"]


def test_a_stated_result_must_fit_the_tool(payment):
    with pytest.raises(tieout.InputError, match="does not fit pay"):
        payment.word(happened=True, result='"five"')
    assert payment.resume().status == "needs_reconcile"


def test_a_matching_receipt_settles_the_call(payment):
    payment.receipt(BANK)
    assert (payment.resume().status, payment.attempts) == ("succeeded", ["c1"])
    assert events_of(payment.paused.run, "call.reconciled")[0].witness.id == BANK.public.id


@pytest.mark.parametrize(
    "flaw",
    [
        {"signer": STRANGER},
        {"trusted_for": None},
        {"trusted_for": "another_tool"},
        {"kind": PayloadType.RECEIPT},
        {"run": "0123456789ab"},
        {"call": "c2"},
        {"tool": "refund"},
        {"arguments_sha256": "0" * 64},
    ],
    ids=lambda flaw: next(iter(flaw)),
)
def test_any_other_receipt_settles_nothing(payment, flaw):
    with pytest.raises(tieout.CheckError):
        payment.receipt(**{"signer": BANK} | flaw)
    assert payment.resume().status == "needs_reconcile"
