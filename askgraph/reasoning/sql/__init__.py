"""The SQL engine: requests in, tables out, from the DuckDB of a snapshot or from a server.

`engine.py` answers each request by `compiling/` its plan to `statements/`, in one of the
`dialects/`. A `Catalog` and a `Session` stand for the database, `embedded.py` or `live/`.
"""
