"""A plan and its result come in, and reasons to refuse or qualify it go out."""
