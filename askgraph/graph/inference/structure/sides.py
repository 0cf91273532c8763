"""Games with a home side and an away side. Teams become a type, with a row for each game played."""

from itertools import product

from askgraph.english.inflection import plural, singular
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.structure import deriving
from askgraph.graph.inference.structure.cues import said, words
from askgraph.graph.inference.structure.deriving import Cell
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.model.inferred import quoted

_SIDES = ("home", "away")
_OUTCOMES = {"wins": ">", "losses": "<"}
_SHORT_SCORES = (("fthg",), ("ftag",)), (("hg",), ("ag",))  # full time, home goals


def find_sides(sheet: Sheet) -> None:
    if sheet.is_open("sides"):
        teams, scores = _pair(sheet.own("text"), "side"), _scores(sheet)
        if teams and scores and _meet(sheet, *teams):
            why = f"the same names are in {teams[0].name} and {teams[1].name}, each with a score"
            sheet.state(None, "sides", [column.name for column in (*teams, *scores)], why)
    if columns := sheet.named("sides"):
        if [column.kind for column in columns] != ["text", "text", "number", "number"]:
            problem = "list four visible columns: the home and away names, and then their scores."
            raise sheet.model.error(sheet.place("sides"), problem)
        _make(sheet, *columns)


def _pair(columns: list[Column], heading: str) -> list[Column]:
    """The one column for each side whose header says nothing else but such words."""
    allowed = words(heading, "side")
    found = [
        [
            x
            for x in columns
            if words(side).intersection(x.words) and {*x.words} <= allowed | words(side)
            if heading == "side" or words(heading).intersection(x.words)
        ]
        for side in _SIDES
    ]
    return [each[0] for each in found] if all(len(each) == 1 for each in found) else []


def _scores(sheet: Sheet) -> list[Column]:
    numbers = {column.words: column for column in sheet.own("number")}
    short = ([numbers[x] for x in pair] for pair in _SHORT_SCORES if numbers.keys() >= {*pair})
    return _pair(list(numbers.values()), "points") or next(short, [])


def _meet(sheet: Sheet, home: Column, away: Column) -> bool:
    rest = f"WHERE {home.compared} IN (SELECT {away.compared} FROM {sheet.table.typed})"
    [(both,)] = sheet.select(f"count(DISTINCT {home.compared})", rest)
    return bool(2 * both >= home.distinct)


def _make(sheet: Sheet, home: Column, away: Column, scored: Column, conceded: Column) -> None:
    games = sheet.table
    noun = next((x for x in home.words if x in ("club", "player")), "team")
    unit = next(
        (plural(singular(x)) for x in scored.words if x.startswith(("goal", "run"))), "points"
    )
    unit = "goals" if scored.words in [pair[0] for pair in _SHORT_SCORES] else unit
    why = f"each row of {games.name} has two sides, {home.name} and {away.name}"
    teams = _teams(sheet, noun, home, away)
    results = _results(sheet, noun, unit, ((home, scored), (away, conceded)))
    [name], (team, opponent, *_, game) = teams.table.columns, results.table.columns
    hosted = _by_side(results, scored, conceded)
    deriving.link(noun, results, team, teams, name, why)
    deriving.link("opponent", results, opponent, teams, name, why)
    deriving.link("game", results, game, sheet, deriving.row_number(sheet), why)
    sheet.state(None, "label", "game", why)
    results.state(None, "label", f"{noun} result", why)
    for column in (home, away):
        sheet.state(column, "prominence", "low", f"its names are those of {teams.table.name}")
    _teach(results, noun, unit, hosted, why)


def _by_side(results: Sheet, *scores: Column) -> Column:
    """Adds what a side scored at home and away, under the games' names, and whether it was host."""
    side, scored = results.table.columns[2], results.table.columns[5]
    why = "it is what was scored on that side"
    for name, score in zip(_SIDES, scores, strict=True):
        cell = Cell.choice((f"{side.value} = '{name.title()}'", Cell.of(scored)))
        column = deriving.add_column(results, deriving.like(results.draft, score.name, score), cell)
        results.state(column, "prominence", "low", why)
        results.state(column, "figure", "flow", why)
    cell = Cell(f"({side.value} = 'Home')::INTEGER")
    hosted = deriving.add_column(
        results, deriving.fresh(results.draft, "hosted", "number", 1), cell
    )
    results.state(hosted, "prominence", "none", "it tells the same as side")
    return hosted


def _teams(sheet: Sheet, noun: str, *sides: Column) -> Sheet:
    name = deriving.fresh(sheet.draft, "name", "text")
    names = " UNION ALL ".join(
        f"SELECT origin, place, {x.value} AS name, {x.compared} AS folded FROM {sheet.table.typed}"
        for x in sides
    )
    rows = (
        f"({names}) WHERE folded NOTNULL "
        "QUALIFY row_number() OVER (PARTITION BY folded ORDER BY origin, place) = 1"
    )
    teams = deriving.add_table(sheet, plural(noun), [name], [([Cell("name", "folded")], rows)])
    teams.table.key, teams.table.naming = (name,), name
    teams.table.key_basis = "it is made of the distinct values"
    return teams


def _results(sheet: Sheet, noun: str, unit: str, sides: tuple[tuple[Column, Column], ...]) -> Sheet:
    """Two rows for each game: one as each side saw it. Both say when it was played."""
    draft, row = sheet.draft, deriving.row_number(sheet)
    scores = [score for _, score in sides]
    times = [x for x in sheet.own() if x.kind.startswith("date") or said(x) <= words("fixture")]
    columns = [
        *(deriving.fresh(draft, name, "text") for name in (noun, "opponent", "side")),
        *(deriving.fresh(draft, name, "number", 1) for name in _OUTCOMES),
        *(deriving.like(draft, f"{unit} {how}", *scores) for how in ("scored", "conceded")),
        *(deriving.like(draft, x.name, x) for x in (*times, row)),
    ]
    branches = []
    for side, ((team, own), (opponent, other)) in zip(_SIDES, (sides, sides[::-1]), strict=True):
        cells = [Cell.of(team), Cell.of(opponent), Cell.text(side.title())]
        cells += (Cell(f"({own.value} {x} {other.value})::INTEGER") for x in _OUTCOMES.values())
        cells += map(Cell.of, (own, other, *times, row))
        branches.append((cells, f"{sheet.table.typed} WHERE {team.value} NOTNULL"))
    results = deriving.add_table(sheet, f"{noun}_results", columns, branches)
    for column in results.columns("text"):
        deriving.respell(results, column)
    for column in columns[-1 - len(times) : -1]:
        results.state(column, "prominence", "low", f"it is that of {sheet.table.name}")
    return results


def _teach(results: Sheet, noun: str, unit: str, hosted: Column, why: str) -> None:
    model, table = results.model, results.table
    wins, losses, scored, conceded = table.columns[3:7]
    for column in (wins, losses, scored, conceded):
        results.state(column, "figure", "flow", why)
    results.state(scored, "words", [unit, f"{unit} for"], why)
    results.state(conceded, "words", [f"{unit} against", f"{unit} allowed"], why)
    if unit == "points":  # a bare score may be of any sport
        units = sorted(words("scored"))
        results.state(scored, "synonyms", [*units, *(f"{x} scored" for x in units)], why)
        against = (f"{x} {how}" for x in units for how in sorted(words("conceded")))
        results.state(conceded, "synonyms", list(against), why)
    one = singular(unit)
    for label, expression, others in (
        (f"{one} difference", f"sum({quoted(scored)} - {quoted(conceded)})", f"{one} differential"),
        ("win percentage", "percent(sum(wins), count())", "win rate"),
    ):
        model.define(table, "measures", label, {"is": expression, "words": others}, why)
    for side, outcome in product(_SIDES, _OUTCOMES):
        aliases = [f"road {outcome}"] if side == "away" else []
        measure = {"is": f"sum({outcome}) where side = '{side.title()}'", "words": aliases}
        model.define(table, "measures", f"{side} {outcome}", measure, why)
    for side in _SIDES:
        here = f"side = '{side.title()}'"
        rate = {
            "is": f"percent(count(wins = 1 and {here}), count({here}))",
            "words": [f"{side} win rate"],
        }
        model.define(table, "measures", f"{side} win percentage", rate, why)
    for verbs, roles in (
        (["play", "face"], {"object": "opponent", "against": "opponent"}),
        (["score"], {"against": "opponent", "measure": scored.name}),
        (["concede", "allow", "give up", "let in"], {"to": "opponent", "measure": conceded.name}),
        (["host"], {"object": "opponent", "when": hosted.name}),
        (["visit"], {"object": "opponent", "when": f"not {hosted.name}"}),
        (["win"], {"object": "game", "against": "opponent", "when": wins.name}),
        (["lose"], {"object": "game", "to": "opponent", "when": losses.name}),
        (["beat", "defeat"], {"object": "opponent", "when": wins.name}),
    ):
        model.teach_verb({"words": verbs, "event": table.name, "subject": noun, **roles}, why)
