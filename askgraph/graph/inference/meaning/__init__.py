"""Steps that infer what figures and dates mean: spans of time, rates, the fiscal year."""
