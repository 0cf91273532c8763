"""Question to readings: mentions, the grammar, costs and the route."""
