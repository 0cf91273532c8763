"""Plan to rows: the algebra, the engines, steps and evidence."""
