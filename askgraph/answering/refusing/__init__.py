"""An unread question comes in, and why not and what to ask instead go out."""
