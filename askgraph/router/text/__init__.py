"""Stage 1. Characters come in, and tokens, numbers and periods go out."""
