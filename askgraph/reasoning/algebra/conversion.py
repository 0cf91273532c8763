"""The units that can be converted, each as an exact multiple of its dimension's base."""

from decimal import Decimal
from fractions import Fraction

# A year is the Julian one of 365.25 days, and a month is a twelfth of it.
DIMENSIONS: dict[str, dict[str, str]] = {
    "time": {
        "microseconds": "0.000001", "milliseconds": "0.001", "seconds": "1", "minutes": "60",
        "hours": "3600", "days": "86400", "weeks": "604800", "months": "2629800",
        "years": "31557600",
    },
    "length": {
        "mm": "0.001", "cm": "0.01", "m": "1", "km": "1000", "inches": "0.0254", "feet": "0.3048",
        "yards": "0.9144", "miles": "1609.344",
    },
    "mass": {
        "mg": "0.001", "g": "1", "kg": "1000", "tonnes": "1000000", "oz": "28.349523125",
        "lb": "453.59237", "stone": "6350.29318",
    },
}  # fmt: skip
DIMENSION_OF = {unit: name for name, units in DIMENSIONS.items() for unit in units}


def factor(source: str, target: str) -> Fraction | None:
    """How many of the target make one of the source, if they measure the same thing."""
    sizes = DIMENSIONS.get(DIMENSION_OF.get(source, ""), {})
    return Fraction(sizes[source]) / Fraction(sizes[target]) if target in sizes else None


def is_approximate(source: str, target: str) -> bool:
    """Whether just one of them is a month or a year, which the calendar gives no one length."""
    return (source in ("months", "years")) != (target in ("months", "years"))


def convert(number: Decimal | Fraction, source: str, target: str) -> Fraction:
    """Always a quotient, so that every engine shows it to the same digits."""
    ratio = factor(source, target)
    assert ratio is not None
    return Fraction(number) * ratio
