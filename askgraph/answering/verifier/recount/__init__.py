"""A second opinion on what a plan gives, in fractions, by code that no engine shares."""
