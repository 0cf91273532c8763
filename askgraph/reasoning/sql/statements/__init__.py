"""What statements are built of: trees, terms, exact numbers and frames. It compiles no plan."""
