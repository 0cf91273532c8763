"""Documents: finding them, splitting them into passages, and linking those to entities."""
