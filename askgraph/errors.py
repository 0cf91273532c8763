"""The errors that a caller can mend. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class AskgraphError(Exception):
    """Input that askgraph cannot use."""


class SourceError(AskgraphError):
    """The source is missing, empty or unreadable."""


class ModelError(AskgraphError):
    """The model file is unreadable, or does not fit the source."""


class ServerError(SourceError):
    """A database server cannot be reached, or failed. The next question connects again."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None
