"""The gate: gold cases, their metrics and reports."""
