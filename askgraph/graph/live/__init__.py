"""Sources that stay where they are: a PostgreSQL database, or a schema of a Trino cluster."""
