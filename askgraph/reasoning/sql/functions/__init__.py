"""The operators and aggregates that take more than one SQL function to say."""
