"""The command that shows which records were merged, and which nearly were."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from askgraph.cli.options import Engine, EngineName, Json, Model, Source, Today
from askgraph.cli.progress import progress

if TYPE_CHECKING:
    from rich.text import Text

    from askgraph.answering.browsing.matches import Matches

_HEADINGS = {"merged": "Merged", "possible": "Possible duplicates", "apart": "Kept apart"}


def matches(
    source: Source,
    as_json: Json = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """List merged records and near misses, with reasons."""
    from askgraph.answering.browsing.matches import matches_of
    from askgraph.cli.layout import show
    from askgraph.graph.snapshot import open_snapshot

    with progress():
        found = matches_of(open_snapshot(source, model))
    if as_json:
        print(found.to_json(), flush=True)
    else:
        show(_lines(found))


def _lines(found: "Matches") -> Iterator["Text"]:
    from askgraph.cli.layout import line

    if not found.types:
        yield line("Nothing is matched. Say which tables overlap, under `matching:` in the model.")
    for place, each in enumerate(found.types):
        if place:
            yield line()
        yield line((each.name, "bold"), f": {each.entities:,} from {', '.join(each.sources)}")
        for verdict, heading in _HEADINGS.items():
            if pairs := [pair for pair in each.pairs if pair.verdict == verdict]:
                yield line()
                yield line((f"{heading} ({len(pairs):,})", "bold"))
            for pair in pairs:
                names = (f"{x.name or ''} {{{x.table}: {x.key}}}".lstrip() for x in pair.records)
                yield line("  ", " and ".join(names))
                yield line((f"    {pair.reason}", "dim"))
