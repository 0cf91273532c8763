"""Stage 2. The values that phrases have, what they cost, and what the schema allows."""
