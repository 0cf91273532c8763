"""A module for each database: its spelling of the compiler's functions, and its limits."""
