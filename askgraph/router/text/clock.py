"""Times of day and percentiles, as people write them: 9pm, 17:30, 9 o'clock; 95th, p99."""

import re
from decimal import Decimal

_TIME = re.compile(
    r"(\d\d?)(?:[:.h]([0-5]\d)(?::00)?)?\s?(?:([ap])\.?m\b\.?|(o'?\s?clock\b))?(?![\w:])",
    re.IGNORECASE,
)
_PLACE = re.compile(r"(\d{1,3}(?:\.\d+)?)(?:st|nd|rd|th)?|p(\d\d(?:\.\d+)?)")


def time_at(text: str, start: int) -> tuple[int, int] | None:
    """Where the time that begins at `start` ends, and its minutes since midnight."""
    found = _TIME.match(text.replace("\u2019", "'"), start)
    if found is None:
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half == "p") if 1 <= hour <= 12 else 25
    elif not (":" in found[0] or (found[4] and hour > 7)):  # "3 o'clock" is in either half
        return None
    return (start + len(found[0].rstrip()), hour * 60 + minute) if hour <= 24 else None


def place(word: str) -> Decimal | None:
    """The number in "95th", "99.9" or "p95"."""
    found = _PLACE.fullmatch(word)
    return Decimal(found[1] or found[2]) if found else None
