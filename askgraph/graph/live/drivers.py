"""Finds the driver for a URL. Each is an optional extra, imported only when it is needed."""

from askgraph.errors import SourceError
from askgraph.graph.live.address import Address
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
        extra = address.dialect
        raise SourceError(
            f"Reading {address} needs the extra askgraph[{extra}]. "
            f"In askgraph's folder, run: pip install '.[{extra}]'"
        ) from None
