"""The engine that defines what a plan means: a plan comes in, and a table goes out."""
