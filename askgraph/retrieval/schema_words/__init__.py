"""Words come in, and the types, attributes and verbs that they may name go out."""
