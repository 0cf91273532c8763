"""From tables of text to kinds, keys, relations, names and units, in DuckDB SQL."""
