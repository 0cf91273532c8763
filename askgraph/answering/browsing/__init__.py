"""What a client may look at beside a reply: the schema, evidence, completions."""
