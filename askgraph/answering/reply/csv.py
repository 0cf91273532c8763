"""An answer's rows as CSV, in which no text can be taken for a spreadsheet's formula."""

import csv
import io
from decimal import Decimal

from askgraph.answering.reply.model import Cell, Reply

# Some spreadsheets take the full-width signs for the plain ones.
_FORMULA = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")


def to_csv(reply: Reply) -> bytes:
    """UTF-8 with a byte order mark, without which Excel takes it for a local encoding."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_field(f"{x.name} ({x.unit})" if x.unit else x.name) for x in reply.columns)
    writer.writerows(map(_field, row) for row in reply.rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _field(value: Cell) -> str:
    if isinstance(value, str):
        return "'" + value if value.lstrip(" ").startswith(_FORMULA) else value
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else format(Decimal(value), "f")
