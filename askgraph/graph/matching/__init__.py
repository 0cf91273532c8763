"""Finds the records of several tables that describe one entity, and merges them."""
