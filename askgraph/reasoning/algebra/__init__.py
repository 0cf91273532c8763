"""What a plan is: its nodes, their shapes, its JSON, and the values that it gives."""
