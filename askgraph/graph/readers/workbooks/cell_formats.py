"""What a workbook's number means under its format: a date, a duration, money or a padded code."""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import partial
from locale import windows_locale
from typing import NamedTuple
from unicodedata import category

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from askgraph.english.lists import cues
from askgraph.graph.readers.declared import clock

# The formats that a workbook may use by number. openpyxl lacks the East Asian and Thai ones.
BUILT_IN = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59), *range(71, 75), 77, 81), "yyyy-mm-dd"),
    **dict.fromkeys((*range(32, 36), 75, 76), "h:mm:ss"),
    **{67: "0%", 68: "0.00%", 78: "mm:ss", 79: "[h]:mm:ss", 80: "mm:ss.0"},
}
_SECTION = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|[\\_*].|[^;])*')
_DECORATION = re.compile(r'"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].|general|e[-+]', re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^\]-]+)(?:-([^\]]*))?\]")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(?i:general|e[-+])|([^\d#?.,/@])')
_DAY = 24 * 60 * 60
_LAST_DAY = 2_958_466  # of the year 9999
_YEAR = 366  # days: more than this, shown as a time, is a date with its time


class Sign(NamedTuple):
    """What a format writes beside a number."""

    text: str
    money: bool
    region: str = ""  # of the locale that it is written in, which tells one dollar from another

    @property
    def known(self) -> bool:
        return self.money or self.text in cues("unit suffix")


class Format(NamedTuple):
    spell: Callable[[str], str]  # a stored number as a CSV file would hold it, but never rounded
    sign: Sign | None = None
    duration: tuple[str, ...] | None = None  # the units above seconds that would suit it


def format_of(code: str, from_1904: bool) -> Format:
    first = next(_SECTION.finditer(code))[0]
    bare = _DECORATION.sub("", first).lower()
    if re.search(r"\[h+\]", bare):
        return Format(_duration, duration=("hours", "minutes"))
    if re.search(r"\[[ms]+\]|^m+:s", bare):
        return Format(_duration, duration=() if "s" in bare else ("minutes",))
    if not re.search("[#?]|^0|[^s.0]0", bare) and re.search("[dymhs]", bare):
        dated = bool(re.search("[dy]|mmm", bare)) or not re.search("[hs]", bare)
        return Format(partial(_moment, from_1904, dated))
    if "%" in bare:
        return Format(lambda stored: f"{_plain(_exact(stored).scaleb(2))}%")
    if re.fullmatch("00+", bare) and not _sign(first, bare):
        return Format(lambda stored: _plain(_exact(stored)).zfill(len(bare)))
    return Format(lambda stored: _plain(_exact(stored)), _sign(first, bare))


def _sign(section: str, bare: str) -> Sign | None:
    # [$€-407] is a sign and a locale, and [$-409] a locale alone.
    if found := _CURRENCY.search(section):
        return Sign(found[1].strip(), True, _region(found[2] or ""))
    text = "".join("".join(parts) for parts in _LITERAL.findall(section)).strip(" ()+-\xa0")
    money = next((word for word in text.split() if _is_money(word)), None)
    if money:
        return Sign(money.removesuffix("K").removesuffix("M") if "$" in money else money, True)
    # After 0.0,, the letter M says how the number is shortened, and the stored one is whole.
    return (
        Sign(text, False)
        if any(map(str.isalpha, text)) and not bare.strip().endswith(",")
        else None
    )


def _is_money(word: str) -> bool:
    named = word.lower().rstrip(".") in cues("currency code") | cues("currency sign")
    return named or any(category(letter) == "Sc" for letter in word)


def _region(locale: str) -> str:
    """From 409 or en-US."""
    if re.fullmatch("[0-9A-Fa-f]{3,8}", locale):
        locale = windows_locale.get(int(locale, 16) & 0xFFFF, "")
    found = re.search("[-_]([A-Z]{2})$", locale)
    return found[1] if found else ""


def _exact(stored: str) -> Decimal:
    """Excel keeps 15 significant digits, and stores 1.1 * 3 as 3.3000000000000003."""
    return Decimal(stored if stored.lstrip("-").isdigit() else f"{float(stored):.15g}")


def _plain(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _moment(from_1904: bool, dated: bool, stored: str) -> str:
    days = float(stored)
    if not 0 <= days < _LAST_DAY:
        return stored
    if dated and not days and not from_1904:
        return ""  # what a formula makes of an empty cell, and shown as 0 January 1900
    if days < (1 if dated else _YEAR):
        return "1904-01-01" if dated and not days else _duration(stored)
    moment = from_excel(days, MAC_EPOCH if from_1904 else WINDOWS_EPOCH)
    return moment.isoformat(" ").removesuffix(" 00:00:00") if isinstance(moment, datetime) else ""


def _duration(stored: str) -> str:
    return clock(Decimal(round(float(stored) * _DAY * 1000)).scaleb(-3))
