"""Readings to a reply: the one survivor, or a refusal with suggestions."""
