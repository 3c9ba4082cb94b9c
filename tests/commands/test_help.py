"""The manual leaves its lists of options to `--help`, so `--help` must be complete and true."""

import dataclasses
import os
import re
import shlex
import sysconfig
from pathlib import Path

import click
import pytest
from commands import brief
from imports import pages

import solver
from solver._cli.main import COMMANDS, cli
from solver._games import registry
from solver._train.plan import Plan


def options_of(name):
    """Each option of a command, with its description as --help prints it."""
    context = click.Context(cli)
    parameters = cli.get_command(context, name).params
    return {p: p.get_help_record(context)[1] for p in parameters if isinstance(p, click.Option)}


def examples_of(command, name):
    return command(name, "--help").stdout.partition("\nExamples:\n")[2].splitlines()


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "serve"])
def test_help_gives_each_default_and_an_example(command, name):
    for option, description in options_of(name).items():
        assert option.help, option.opts
        assert option.is_flag or "[default: " in description, option.opts
    assert any(f"solver {name}" in example for example in examples_of(command, name))


# The manual's tests run `bench` and `serve`, which no budget makes brief.
@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("bench", "serve")])
def test_the_examples_work_as_pasted(command, tmp_path, monkeypatch, name):
    if name == "train":
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(click.Command, "invoke", brief.invoke)
    if name == "import":
        Path("replay.html").write_text(pages.replay(pages.game(turns=6)), encoding="utf-8")
    for example in examples_of(command, name):
        piped = "quit\n"
        for stage in example.partition(" > ")[0].split(" | "):
            program, *arguments = shlex.split(stage, comments=True)
            result = command(*arguments, input=piped)
            assert (program, result.exit_code) == ("solver", 0), f"{example}\n{result.stderr}"
            piped = result.stdout
        assert piped, example


def test_the_defaults_that_train_states_are_the_librarys():
    stated = {
        option.name: float(default[1])
        for option, description in options_of("train").items()
        if (default := re.search(r"\[default: ([\d.]+)", description))
    }
    actual = {field.name: field.default for field in dataclasses.fields(Plan)}
    assert (stated.pop("players"),) == actual["players"]
    assert stated == {name: actual[name] for name in stated}
    assert len(stated) == 6


def test_help_lists_every_game_with_its_rules(command):
    shown = " ".join(command("new", "--help").stdout.split())
    for game in map(solver.game_info, solver.GAMES):
        assert f"{game.name} {game.title}, for {game.players[0]} to " in shown
        assert all(f"{rule.name} {rule.words}" in shown for rule in game.offered)


def test_a_game_that_is_registered_after_a_command_has_run_is_accepted(command, monkeypatch):
    refused = command("new", "renamed")
    assert (refused.exit_code, "choose from splendor" in refused.stderr) == (2, True)
    for table in "_modules", "_names":
        monkeypatch.setattr(registry, table, dict(getattr(registry, table)))
    registry.register("renamed", "Renamed", registry._modules["lydia"])
    assert command("new", "Renamed", "--seed", 1).stdout == f"{solver.new('lydia', seed=1)}\n"
