"""Write a figure for a person to read."""

from decimal import Decimal

from tieout.ledger.figure import Figure, FigureUnit

_THOUSANDS = ("", "thousand", "million", "billion", "trillion")
_TENS = ("", "ten", "hundred")
_SUFFIXES: dict[FigureUnit, str] = {
    "percent": "%",
    "points": " points",
    "days": " days",
    "shares": " shares",
    "money_per_share": " per share",
}


def display(figure: Figure) -> str:
    """Such as 24.26, 17.50%, −2.50 points or USD 8.738 billion."""
    number = f"{Decimal(figure.value):,f}".replace("-", "−")
    words = (figure.currency, number, scale_name(figure.scale))
    return " ".join(filter(None, words)) + _SUFFIXES.get(figure.unit, "")


def scale_name(scale: int) -> str:
    """The word that follows an amount: "million" for 6, "ten thousand" for 4, none for 0."""
    thousands, tens = divmod(scale, 3)
    if not 0 <= thousands < len(_THOUSANDS):
        return f"× 10^{scale}"
    return f"{_TENS[tens]} {_THOUSANDS[thousands]}".strip()
