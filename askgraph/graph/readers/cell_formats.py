"""What a workbook's number means under its format: a date, a percentage, money or a padded code."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial

from askgraph.english.lists import cues

# The formats that a workbook may use by number, without spelling them out.
BUILT_IN = {
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((*range(18, 22), *range(32, 36), 45, 46, 47), "h:mm:ss"),
}
_DECORATION = re.compile(r'"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].|general|e[-+]', re.IGNORECASE)
_SIGN = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿]|\b[A-Z]{3}\b")
_DAY = 24 * 60 * 60


def spelling(code: str, from_1904: bool) -> Callable[[str], str]:
    """Spells a stored number as the text that a CSV file would hold, but never rounded."""
    first = code.split(";")[0]
    bare = _DECORATION.sub("", first).lower()
    if re.search("[dy]|mmm", bare):
        return partial(_date, from_1904)
    if re.search("[hs]", bare):
        return _time
    if "%" in bare:
        return lambda stored: f"{_plain(_exact(stored).scaleb(2))}%"
    if re.fullmatch("00+", bare):
        return lambda stored: _plain(_exact(stored)).zfill(len(bare))
    # [$€-407] is a sign and a locale, and [$-409] a locale alone.
    signs = _SIGN.findall(re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_.", r" \1 ", first))
    known = (sign for sign in signs if not sign.isalpha() or sign.lower() in cues("currency code"))
    sign = next(known, "")
    return lambda stored: f"{_plain(_exact(stored))} {sign}".rstrip()


def _exact(stored: str) -> Decimal:
    """Excel stores 19.99 as 19.989999999999998."""
    return Decimal(stored if stored.isdigit() else repr(float(stored)))


def _plain(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _date(from_1904: bool, stored: str) -> str:
    days = float(stored)
    if not 0 <= days < 2_957_000:
        return stored
    if days < 1 and not from_1904:
        return _time(stored)
    # Excel counts a 29 February 1900, which never was.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))
    moment = start + timedelta(milliseconds=round(days * _DAY * 1000))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _time(stored: str) -> str:
    minutes, seconds = divmod(round(abs(float(stored)) * _DAY), 60)
    return f"{'-' * stored.startswith('-')}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
