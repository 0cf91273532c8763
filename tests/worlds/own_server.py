"""A PostgreSQL server that a test may stop and start."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / ".ci" / "servers"


class OwnServer:
    """A PostgreSQL server that no other test uses."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.do("start")
        self.url = Path(folder, "env").read_text().strip().partition("=")[2]

    def do(self, action: str) -> None:
        subprocess.run([SCRIPT, action, self._folder, "postgres"], check=True)


@contextmanager
def own_server():
    """It has a table of three beds."""
    import psycopg

    # Not under `tmp_path`, which the server's own user could not reach.
    with tempfile.TemporaryDirectory() as folder:
        server = OwnServer(folder)
        try:
            with psycopg.connect(server.url) as connection:
                connection.execute("CREATE TABLE beds AS SELECT generate_series(1, 3) AS bed_id")
            yield server
        finally:
            server.do("stop")
