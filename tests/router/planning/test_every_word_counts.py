"""Taking any word of content out of a question changes its plan, or makes it refused."""

import random

import pytest

import askgraph

THINGS = ("parcel", "ticket", "booking", "invoice")
FIGURES = ("weight", "distance", "quantity", "hours")
SPLITS = {
    "region": ("North", "South", "East"),
    "channel": ("Web", "Phone", "Shop"),
    "priority": ("Urgent", "Routine", "Deferred"),
}


def business(rng, folder):
    thing, figures, splits = rng.choice(THINGS), rng.sample(FIGURES, 2), rng.sample(list(SPLITS), 2)
    lines = [",".join([f"{thing}_id", "date", *figures, *splits])]
    for row in range(60):
        day = f"{rng.choice((2023, 2024))}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        cells = [*(rng.randint(1, 99) for _ in figures), *(rng.choice(SPLITS[x]) for x in splits)]
        lines.append(",".join(map(str, [row, day, *cells])))
    (folder / f"{thing}s.csv").write_text("\n".join(lines))
    return askgraph.load(folder / f"{thing}s.csv"), f"{thing}s", figures, splits


def question(rng, things, figures, splits):
    """Its words. Those of content are in brackets."""
    head = rng.choice(
        [
            f"[{rng.choice(('average', 'median', 'highest', 'lowest'))}] [{figures[0]}]",
            f"total [{figures[0]}]",
            f"number of {things}",
        ]
    )
    value = rng.choice(SPLITS[splits[1]])
    slots = [
        f"by [{splits[0]}]",
        rng.choice([f"for [{value}]", f"[excluding] [{value}]", f"[not] in [{value}]"]),
        rng.choice(["in [2024]", "in [March] [2023]", "[before] [2024]", "[since] [June] [2023]"]),
        f"with [{figures[1]}] [{rng.choice(('over', 'under'))}] [40]",
    ]
    return f"{head} {' '.join(rng.sample(slots, 2))}".split()


@pytest.mark.parametrize("seed", range(3))
def test_no_word_of_content_is_idle(tmp_path, seed):
    rng = random.Random(seed)
    knowledge, *vocabulary = business(rng, tmp_path)

    def plan(words):
        return knowledge.ask(" ".join(word.strip("[]") for word in words)).plan

    answered = 0
    for _ in range(6):
        words = question(rng, *vocabulary)
        if whole := plan(words):
            answered += 1
            for at in (at for at, word in enumerate(words) if word[0] == "["):
                assert plan(words[:at] + words[at + 1 :]) != whole, (words, words[at])
    assert answered >= 4
