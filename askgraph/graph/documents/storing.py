"""Writes a draft's passages into its snapshot. A source without documents has none of these tables.

_passages       id, source, title, headings (a JSON list), text, locator; in document order
_postings       word, passages: the inverted index, over each passage with its headings
_passage_links  passage, type, row, belongs, certain: see `linking.py`
"""

from collections import defaultdict
from typing import Any

from askgraph.english.folding import name_key
from askgraph.graph.building.draft import Draft
from askgraph.graph.documents.linking import Named, link
from askgraph.graph.documents.naming import Key, key_of
from askgraph.graph.documents.passage import Excerpt, words_of
from askgraph.graph.schema import EntityType, Schema
from askgraph.graph.storage import ROW, Layout

_MOST_NAMESAKES = 20  # a text that more rows share is a kind of thing, and no name


def write_passages(draft: Draft, schema: Schema, layout: Layout) -> None:
    """The snapshot must be attached, with its tables and names written."""
    staged = "table_name = 'passages' AND database_name = current_database()"
    if not draft.run(f"SELECT 1 FROM duckdb_tables() WHERE {staged}"):
        return
    draft.report("Indexing the documents")
    draft.run("CREATE TABLE snapshot._passages AS SELECT * FROM passages ORDER BY id")
    passages = [Excerpt.of(row) for row in draft.run("SELECT * FROM passages ORDER BY id")]
    postings = defaultdict(list)
    spoken: set[str] = set()
    for passage in passages:
        text = "\n".join((*passage.above, passage.text))
        spoken.update(name_key(text).split())
        for word in set(words_of(text)):
            postings[word].append(passage.id)
    draft.run("CREATE TABLE snapshot._postings (word TEXT, passages INTEGER[])")
    lists = ((word, str(ids)) for word, ids in sorted(postings.items()))
    draft.insert("snapshot._postings", "cells[1], cells[2]::INTEGER[]", lists, 20)

    draft.run("CREATE TABLE spoken (word TEXT)")
    draft.insert("spoken", "cells[1]", ((word,) for word in spoken | {"and"}), 1)
    labels = {entity.name: entity.label for entity in schema.types}
    links = link(passages, _bearers(draft, schema, layout), labels)
    draft.run(
        "CREATE TABLE snapshot._passage_links "
        "(passage INTEGER, type TEXT, row INTEGER, belongs BOOLEAN, certain BOOLEAN)"
    )
    draft.insert("snapshot._passage_links", ", ".join(f"cells[{n}]" for n in range(1, 6)), links, 5)


def _bearers(draft: Draft, schema: Schema, layout: Layout) -> dict[Key, list[Named]]:
    """The entities by name and taught alias, as far as the documents could name them."""
    draft.insert("spoken", "cells[1]", ((w,) for _, x in schema.aliases for w in key_of(x)), 1)
    bearers: dict[Key, list[Named]] = defaultdict(list)
    for place, entity in enumerate(schema.types):
        if entity.naming and entity.by_name[entity.naming].kind == "text":
            for key, row, name, *texts in _candidates(place, entity, draft, layout):
                facts = frozenset(name_key(text) for text in texts if text and text != name)
                if (named := Named(entity.name, row, facts)) not in bearers[key_of(key)]:
                    bearers[key_of(key)].append(named)
    for said, value in schema.aliases:
        if key_of(value) in bearers and key_of(said) not in bearers:
            bearers[key_of(said)] = bearers[key_of(value)]
    return dict(bearers)


def _candidates(place: int, entity: EntityType, draft: Draft, layout: Layout) -> list[Any]:
    texts = [entity.naming or "", *(x.name for x in entity.attributes if x.kind == "text")]
    columns = [f't."{layout.column(entity.name, name)}"' for name in texts]
    return draft.run(
        f"SELECT DISTINCT n.key, t.{ROW}, {', '.join(columns)} FROM snapshot._names AS n "
        f'JOIN snapshot."{layout.table(entity.name)}" AS t ON {columns[0]} = n.value '
        f"WHERE n.naming AND n.type = {place} AND n.rows <= {_MOST_NAMESAKES} "
        r"AND length(n.key) > 1 AND regexp_matches(n.key, '\pL') "
        "AND split_part(n.key, ' ', 1) IN (SELECT word FROM spoken) "
        "AND split_part(n.key, ' ', -1) IN (SELECT word FROM spoken) ORDER BY 2, 1"
    )
