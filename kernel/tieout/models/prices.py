"""What a model costs: from the list that genai-prices ships with, or as a person typed it."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from decimal import ROUND_UP, Decimal
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tieout.errors import InputError
from tieout.ledger.route import Price, Provider

if TYPE_CHECKING:
    from genai_prices.types import TieredPrices

_LONGEST_PROMPT = 100_000
"""Tiers that start beyond this many tokens are left out."""
_RATE = re.compile(r"[0-9]{1,6}(\.[0-9]{0,9})?|\.[0-9]{1,9}")
_SMALLEST = Decimal("1e-9")


def listed_price(provider: Provider, url: str, model: str) -> Price | None:
    """The dearest rates that the vendor at this URL may charge in the coming day."""
    if provider not in ("openai", "anthropic"):
        return None
    import genai_prices
    from genai_prices.data import providers

    vendor = next((each for each in providers if _serves(each.api_pattern, url)), None)
    listed = vendor.find_model(model, all_providers=providers) if vendor else None
    if listed is None:
        return None
    now = datetime.now(UTC)
    day = (now + timedelta(minutes=minutes) for minutes in range(0, 24 * 60, 15))
    rates = []
    for prices in map(listed.get_prices, day):
        input, output = _dearest(prices.input_mtok), _dearest(prices.output_mtok)
        if input is None or output is None or prices.requests_kcount:
            return None  # It is not sold by the token alone.
        read, written = _dearest(prices.cache_read_mtok), _dearest(prices.cache_write_mtok)
        output = max(output, _dearest(prices.output_reasoning_mtok) or output)
        rates.append((input, output, input if read is None else read, written or input))
    dearest = [max(column) for column in zip(*rates, strict=True)]
    return _price(dearest, f"genai-prices {genai_prices.__version__}")


def typed_price(text: str) -> Price:
    """Input and output, then perhaps cache reads and cache writes, which default to the input."""
    plain = re.sub(r"(US)?\$|USD", " ", unicodedata.normalize("NFKC", text), flags=re.IGNORECASE)
    # One kind of separator, so that "2,5 / 10" is refused and not read as three rates.
    separator = next((mark for mark in "/;," if mark in plain), None)
    numbers = [number.strip() for number in plain.split(separator)]
    if not 2 <= len(numbers) <= 4 or not all(map(_RATE.fullmatch, numbers)):
        raise InputError(
            f"{text[:60]!r} is not a price. Give US dollars for a million tokens of input and of"
            " output, such as 2.5,10. The rates for cache reads and cache writes may follow."
        )
    rates = [Decimal(number) for number in numbers]
    return _price([*rates, rates[0], rates[0]][:4], "given by the user")


def _serves(pattern: str, url: str) -> bool:
    """The list's patterns match only a prefix, which api.openai.com.example.org would pass."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    origin = f"{parts.scheme}://{parts.hostname}"
    found = re.match(pattern, origin + parts.path)
    if found is None:
        return False
    rest = origin[found.end() :]
    return not rest or (found[0].endswith(".") and "." not in rest)  # As in api.moonshot.cn.


def _dearest(rate: "Decimal | TieredPrices | None") -> Decimal | None:
    if rate is None or isinstance(rate, Decimal):
        return rate
    return max([rate.base, *(tier.price for tier in rate.tiers if tier.start < _LONGEST_PROMPT)])


def _price(rates: list[Decimal], source: str) -> Price:
    input, output, read, written = (
        f"{rate.quantize(_SMALLEST, ROUND_UP).normalize():f}" for rate in rates
    )
    return Price(input=input, output=output, cache_read=read, cache_written=written, source=source)
