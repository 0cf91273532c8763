"""The SQL engine: a plan compiled with sqlglot to joins and groups, and run on DuckDB."""
