"""Words to things: English word lists, the lexicon of a schema, and the look-up of names."""
