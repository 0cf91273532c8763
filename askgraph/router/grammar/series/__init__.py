"""Rules for questions over time: windows, changes, the state at one date, and cohorts."""
