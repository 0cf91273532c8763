"""Where askgraph keeps what it can rebuild."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("ASKGRAPH_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("askgraph")
