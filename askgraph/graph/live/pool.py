"""psycopg's pool of connections, made to say at once why it cannot connect."""

import logging
import threading
from typing import Any, Self

import psycopg
from psycopg_pool import ConnectionPool, PoolClosed, PoolTimeout

from askgraph.graph.live.connection import SECONDS, Row

Connection = psycopg.Connection[Row]

MOST = 64  # connections at once
_IDLE_SECONDS = 60  # after which one that was not needed is closed

# It would log each failure, which is reported to whoever asked.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class Unreachable(Exception):
    """The message is the driver's, and may hold a password."""


class Pool:
    """The library retries in the background while its callers wait. This one closes instead."""

    def __init__(self, settings: dict[str, Any]) -> None:
        causes = self._causes = [f"all {MOST} connections are in use"]

        class Failing(Connection):
            @classmethod
            def connect(cls, *arguments: Any, **options: Any) -> Self:
                try:
                    return super().connect(*arguments, **options)
                except (psycopg.Error, UnicodeError) as error:
                    causes.append(str(error))
                    threading.Thread(target=pool.close, args=(0,), daemon=True).start()
                    raise

        pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=Failing,
            kwargs=settings | {"autocommit": True, "prepare_threshold": None},
            min_size=0,
            max_size=MOST,
            max_idle=_IDLE_SECONDS,
            timeout=SECONDS,
            num_workers=1,
            open=True,
        )
        self._pool = pool

    @property
    def closed(self) -> bool:
        return self._pool.closed

    def take(self) -> Connection:
        try:
            return self._pool.getconn()
        except (PoolClosed, PoolTimeout):
            raise Unreachable(self._causes[-1]) from None

    def give_back(self, connection: Connection) -> None:
        """One that is closed is replaced."""
        self._pool.putconn(connection)

    def close(self) -> None:
        self._pool.close(0)
