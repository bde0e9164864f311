"""A report's seal: an in-toto Statement in a DSSE envelope, in the page's one slot."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field, ValidationError

from tieout.errors import CheckError
from tieout.ledger.record import Digest, Record, canonical, digest
from tieout.ledger.signing import Envelope, PayloadType, Signer, decode, encode
from tieout.report.claims import Claims

SEAL_SLOT = b'<script id="tieout-seal" type="text/plain">'
CHAIN_SLOT = b'<script id="tieout-chain" type="application/json">'
_CLOSE = b"</script>"


class Subject(Record):
    name: str
    digest: dict[Literal["sha256"], Digest] = Field(min_length=1)


class Statement(Record, serialize_by_alias=True):
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: tuple[Subject]
    predicate_type: Literal["urn:tieout:report:v1"] = Field(alias="predicateType")
    predicate: Claims


@dataclass(frozen=True)
class Slot:
    before: bytes
    content: bytes
    after: bytes

    @classmethod
    def find(cls, page: bytes, opening: bytes, what: str) -> "Slot":
        if (count := page.count(opening)) != 1:
            raise CheckError(f"A Tieout report has one {what}, and this file has {count}.")
        before, _, rest = page.partition(opening)
        content, close, after = rest.partition(_CLOSE)
        return cls(before + opening, content, close + after)

    def holding(self, content: bytes) -> bytes:
        return self.before + content + self.after


def attest(data: bytes, claims: Claims, signer: Signer) -> Envelope:
    statement = Statement.model_validate(
        {
            "_type": "https://in-toto.io/Statement/v1",
            "subject": [{"name": "report.html", "digest": {"sha256": digest(data)}}],
            "predicateType": "urn:tieout:report:v1",
            "predicate": claims,
        }
    )
    return signer.envelope(PayloadType.STATEMENT, statement.canonical())


def seal(page: bytes, claims: Claims, signer: Signer) -> bytes:
    """Sign every byte of a page whose slot is empty, and put the seal in the slot."""
    envelope = attest(page, claims, signer)
    return Slot.find(page, SEAL_SLOT, "seal").holding(_slot_text(envelope))


def open_seal(slot: Slot) -> Statement:
    """Return the seal's statement, if the key that it names did sign it."""
    try:
        envelopes = decode(slot.content.decode("ascii"))
    except (UnicodeDecodeError, CheckError) as error:
        raise CheckError("The seal's slot holds something other than base64.") from error
    try:
        envelope = Envelope.model_validate_json(envelopes[1:-1])
        statement = Statement.model_validate_json(decode(envelope.payload))
    except ValidationError as error:
        raise CheckError("The seal is not one envelope that holds a Tieout statement.") from error
    # The slot is the one part that the signature does not cover, so it has only one spelling.
    if _slot_text(envelope) != slot.content:
        raise CheckError("The seal is not in its canonical form.")
    envelope.open(PayloadType.STATEMENT, [statement.predicate.signer], "The seal")
    return statement


def _slot_text(envelope: Envelope) -> bytes:
    return encode(canonical([envelope.model_dump(mode="json")])).encode()
