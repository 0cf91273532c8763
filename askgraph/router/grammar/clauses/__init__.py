"""Rules for verbs: a verb and its arguments come in, and a `Limit` goes out."""
