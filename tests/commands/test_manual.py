"""The examples in the manual work as printed."""

import doctest
import re
from pathlib import Path

from solver._records import read_record

DOCS = Path(__file__).parents[2] / "docs"


def test_the_python_example_runs():
    failed, attempted = doctest.testfile(str(DOCS / "commands.md"), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_splendor_examples_read():
    blocks = re.findall(r"```text\n(splendor .*?)```", (DOCS / "splendor.md").read_text(), re.S)
    position, record = map(read_record, blocks)
    assert str(position.start) == blocks[0].strip()
    assert (len(record.entries), record.tags["result"]) == (3, "p2 resigned")
