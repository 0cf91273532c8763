"""The names of columns that are whole questions, as a survey has them."""

from askgraph.english.folding import name_key
from askgraph.english.lists import listed, table
from askgraph.english.morphology import scales

_SHORTEST = 4  # words
_TERSE = 4  # words, at most, in what a question asks for outright


def is_question(name: str) -> bool:
    words = name_key(name).split()
    marked = "?" in name or (len(words) > _SHORTEST and words[0] in listed("surveys", "opening"))
    return marked and len(words) >= _SHORTEST


def asked_for(name: str) -> str | None:
    """The "age" of "What is your age?", and of "How old are you?"."""
    key = name_key(name)
    for opening in table("surveys")["asking for"]:
        if key.startswith(f"{opening} "):
            rest = key.removeprefix(f"{opening} ")
            return rest if rest.count(" ") < _TERSE else None
    match key.split():
        case ["how", adjective, "are", "you"] if adjective in scales():
            return scales()[adjective][0]
    return None
