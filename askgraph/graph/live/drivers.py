"""Finds the driver for a URL. Each is an optional extra, imported only when it is needed."""

from askgraph.graph.live.address import Address, missing_driver
from askgraph.graph.live.connection import Server


def server_at(address: Address) -> Server:
    """It connects when it is first asked a query. Raises `SourceError`."""
    try:
        if address.dialect == "postgres":
            from askgraph.graph.live.postgres import Postgres

            return Postgres(address)
        from askgraph.graph.live.trino import Trino

        return Trino(address)
    except ImportError:
        raise missing_driver(address.dialect) from None
