"""Stage 8. An earlier request and new words come in, and the changed request goes out."""
