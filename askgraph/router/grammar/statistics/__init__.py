"""Rules for how values are distributed: spreads, correlations, bands and weights."""
