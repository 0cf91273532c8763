"""The SQL engine on a server whose data may change, and which is sent nothing but queries."""
