"""The singular and plural of an English noun, for labels made from table and column names."""

from functools import lru_cache

_IRREGULAR = {
    "person": "people", "man": "men", "woman": "women", "child": "children", "foot": "feet",
    "tooth": "teeth", "mouse": "mice", "goose": "geese", "ox": "oxen", "criterion": "criteria",
    "phenomenon": "phenomena", "alumnus": "alumni", "fungus": "fungi", "cactus": "cacti",
    "matrix": "matrices", "vertex": "vertices", "appendix": "appendices", "quiz": "quizzes",
    "analysis": "analyses", "diagnosis": "diagnoses", "thesis": "theses", "crisis": "crises",
    "hypothesis": "hypotheses", "axis": "axes", "life": "lives", "wife": "wives",
    "knife": "knives", "leaf": "leaves", "loaf": "loaves", "half": "halves", "calf": "calves",
    "shelf": "shelves", "wolf": "wolves", "thief": "thieves", "hero": "heroes", "echo": "echoes",
    "potato": "potatoes", "tomato": "tomatoes", "volcano": "volcanoes", "cargo": "cargoes",
    "curriculum": "curricula", "bacterium": "bacteria",
}  # fmt: skip
# "Leaves" in a database are far more often days off than foliage.
_SINGULARS = {many: one for one, many in _IRREGULAR.items()} | {
    "leaves": "leave",
    "indices": "index",
}
_UNCHANGING = frozenset(
    """
    series species news staff aircraft sheep fish deer data media equipment information info
    software hardware personnel furniture feedback headquarters physics mathematics economics
    politics athletics logistics analytics premises chassis diabetes police cattle livestock
    music research
    """.split()  # noqa: SIM905
)
_SINGULAR_IN_S = frozenset(
    """
    gas alias atlas bias canvas lens bus status campus bonus census virus syllabus surplus genus
    radius corpus focus circus apparatus thesaurus chorus stylus plus minus iris tennis this
    yes has was
    """.split()  # noqa: SIM905
)
_ENDS_IN_E = frozenset(
    """
    movie cookie calorie tie pie rookie zombie genie brownie selfie smoothie goalie prairie
    sortie hoodie lie cache niche ache headache tranche avalanche quiche
    """.split()  # noqa: SIM905
)
_PLURAL_IN_US_OR_IS = frozenset({"menus", "skus", "cpus", "gpus", "taxis", "skis", "apis", "kpis"})
_NOT_A_MAN = frozenset({"human", "german", "roman", "specimen", "abdomen", "regimen", "omen"})
_HISSING = ("s", "x", "z", "ch", "sh")


@lru_cache(10_000)
def singular(word: str) -> str:
    """The singular of a lower-case noun. A singular comes back unchanged."""
    if word in _SINGULARS:
        return _SINGULARS[word]
    if word in _UNCHANGING or word in _SINGULAR_IN_S or word in _NOT_A_MAN:
        return word
    if word.endswith("men") and len(word) > 5:
        return word[:-3] + "man"
    if word.endswith("people"):
        return word[:-6] + "person"
    if word[:-1] in _ENDS_IN_E or word in _PLURAL_IN_US_OR_IS:
        return word.removesuffix("s")
    if not word.endswith("s") or len(word) < 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "zzes", "ches", "shes")):
        return word[:-2]
    return word[:-2] if word.endswith("es") and word[:-2] in _SINGULAR_IN_S else word[:-1]


@lru_cache(10_000)
def plural(word: str) -> str:
    """The plural of a lower-case noun. A plural comes back unchanged."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in ("sold", "paid", "spent", "won", "lost"):  # as in `tickets_sold`
        return word
    if word in _UNCHANGING or singular(word) != word or not word[-1:].isalpha():
        return word
    if word.endswith("man") and word not in _NOT_A_MAN:
        return word[:-3] + "men"
    if word.endswith("person"):
        return word[:-6] + "people"
    if word.endswith("sis"):
        return word[:-2] + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(_HISSING) else "s")
