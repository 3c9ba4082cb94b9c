import doctest
import re
import subprocess
import sys

import pytest
from env.games import ROOT, need

import solver.env

PAGE = ROOT / "docs" / "env.md"


@pytest.mark.slow
def test_the_manuals_examples_run():
    need("gymnasium", "env"), need("pettingzoo", "env"), need("sb3_contrib", "sb3")
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


def test_every_public_name_is_in_the_manual():
    env = solver.env.VectorEnv()
    names = {*solver.env.__all__, *dir(env), *dir(env.encoding), *solver.env.Step._fields}
    words = set(re.findall(r"\w+", PAGE.read_text("utf-8")))
    assert {name for name in names if not name.startswith("_")} - words == set()


@pytest.mark.slow
def test_a_little_training_beats_random_play():
    need("torch", "train")
    script = ROOT / "examples" / "train_policy.py"
    line = [sys.executable, script, "--updates", "20", "--games", "20"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    scores = dict(re.findall(r"against (\w+): ([\d.]+)%", printed))
    assert list(scores) == ["random", "level1", "greedy", "level2", "level3"]
    assert float(scores["random"]) >= 80
    assert re.search(r"with search, against itself without: [\d.]+%", printed)
