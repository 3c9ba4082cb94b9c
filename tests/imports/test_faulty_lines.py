"""The moves before a record's faulty line can still be reviewed."""

import json
import shlex
import sys

import pytest

from solver import InputError, loads, new

GOOD = f"{new(seed=1)}\np1: Ann Lee\ntake wug\ntake wuk\ntake grk\n"
FAULTY = f"{GOOD}take www\ntake wug\n"
OPTIONS = "--me", "Ann Lee", "--nodes", 20, "--json", "--fresh"


def test_a_record_is_read_up_to_its_faulty_line_only_on_request():
    with pytest.raises(InputError, match="line 6") as caught:
        loads(FAULTY)
    record = loads(FAULTY, until_error=True)
    assert record == loads(GOOD)
    assert record.notes == [
        f"Line 6 and all below it are left out, because of an error: {caught.value}"
    ]
    assert loads(GOOD, until_error=True).notes == []


def test_a_variation_with_a_faulty_line_is_left_out_whole():
    record = loads(f"{GOOD}(\ntake wug\ntake www\n)\n", until_error=True)
    assert (record, record.notes[0][:7]) == (loads(GOOD), "Line 6 ")


def test_the_games_result_is_not_given_to_a_part_of_it():
    assert "result" not in loads(f"result: p2 resigned\n{FAULTY}", until_error=True).tags


def test_a_faulty_position_is_still_an_error():
    with pytest.raises(InputError, match="line 2"):
        loads(f"# Friday\n{FAULTY.replace('turn=1', 'turn=9')}", until_error=True)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is split as a POSIX shell does")
def test_review_fails_with_a_command_that_works_as_pasted(command, tmp_path):
    (path := tmp_path / "Ann's game.txt").write_text(FAULTY)
    failed = command("review", path, *OPTIONS)
    error, advice = failed.stderr.splitlines()
    assert (failed.exit_code, error.startswith(f"Error: {path}, line 6: take")) == (2, True)
    words, _, pasted = advice.partition(": solver ")
    assert words == "To review the 3 moves before the faulty line"
    review = json.loads(command(*shlex.split(pasted)).stdout)
    assert (len(review["turns"]), review["me"]) == (3, 1)
    assert any("Line 6 and all below" in note for note in review["notes"])


def test_standard_input_gets_the_same_offer(command):
    failed = command("review", "-", *OPTIONS, input=FAULTY)
    assert (failed.exit_code, "3 moves before the faulty line" in failed.stderr) == (2, True)
    done = command("review", "-", "--until-error", *OPTIONS, input=FAULTY)
    assert len(json.loads(done.stdout)["turns"]) == 3


def test_nothing_is_offered_when_no_move_comes_before_the_fault(command):
    failed = command("review", "-", input=f"{new(seed=1)}\ntake www\n")
    assert (failed.exit_code, "--until-error" in failed.stderr) == (2, False)


def test_standard_input_may_hold_several_games(command):
    other = GOOD.replace(str(new(seed=1)), str(new(seed=2)))
    done = command("review", "-", *OPTIONS, input=f"{GOOD}\n{other}")
    assert json.loads(done.stdout)["summary"]["games"] == 2
