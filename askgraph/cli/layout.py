"""Styled lines and aligned tables. Nothing that passes through here is read as markup."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from askgraph.cli.printable import printable


def line(*parts: str | tuple[str, str]) -> Text:
    """A line made of plain parts and of (text, style) pairs."""
    made = Text()
    for part in parts:
        text, style = (part, None) if isinstance(part, str) else part
        made.append(printable(text), style)
    return made


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = ()
) -> Iterator[Text]:
    """Columns at their full width, since a value that is cut or wrapped is easily misread."""
    grid = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]

    def aligned(row: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            gap + cell if place in right else cell + gap
            for place, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        return ("  " + "  ".join(cells)).rstrip()

    yield Text(aligned(grid[0]), "bold")
    yield Text(aligned(["-" * width for width in widths]), "dim")
    yield from (Text(aligned(row)) for row in grid[1:])


def show(lines: Iterable[Text]) -> None:
    console = Console(soft_wrap=True)
    for each in lines:
        if each.style or each.spans:
            with console.capture() as styled:
                console.print(each)
            sys.stdout.write(styled.get())
        else:
            sys.stdout.write(each.plain + "\n")
    sys.stdout.flush()
