"""The English that inference goes by: the word lists in `cues.txt`."""

from functools import cache
from importlib.resources import files


@cache
def cues(heading: str) -> frozenset[str]:
    return frozenset(word_lists(__package__, "cues.txt")[heading])


@cache
def word_lists(package: str, file: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    words: list[str] = []
    for line in files(package).joinpath(file).read_text("utf-8").splitlines():
        if line.startswith("["):
            words = lists[line.strip("[]")] = []
        elif not line.startswith("#"):
            words += line.split()
    return lists
