"""The same question on the same data gives the same bytes, whatever else differs."""

import random
import shutil

import pytest


@pytest.mark.parametrize("seed", range(2))
def test_across_processes_hash_seeds_caches_folders_and_order_of_asking(
    seed, run_askgraph, trading, trading_folder, gold, odd_questions, tmp_path
):
    chance = random.Random(seed)
    questions = [case.question for _, case in gold.cases[seed::2]]
    questions += [each for each in odd_questions(seed, 25) if "\ud800" not in each]
    expected = {each: trading.ask(each, today=gold.today).to_json() for each in questions}
    moved = shutil.copytree(trading_folder, tmp_path / "moved")
    cache = tmp_path / "cache"
    for source, warm in ((trading_folder, False), (moved, True)):
        assert any(cache.glob("*")) == warm
        chance.shuffle(questions)
        ended = run_askgraph(
            *("ask", source, "--json", "--today", gold.today),
            stdin="".join(f"{each}\n" for each in questions).encode(),
            ASKGRAPH_CACHE=cache,
            PYTHONHASHSEED=chance.randrange(1, 2**32),
            TZ=chance.choice(["UTC", "Pacific/Kiritimati", "America/Adak"]),
            LC_ALL=chance.choice(["C", "C.UTF-8"]),
        )
        assert (ended.returncode, ended.stderr) == (0, b"")
        assert dict(zip(questions, ended.stdout.decode().splitlines(), strict=True)) == expected
