"""Every command in the manual runs in a shell, or manual.py says why it cannot."""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import sysconfig
from contextlib import ExitStack, contextmanager, suppress
from http.cookiejar import CookieJar
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import click
import pytest
from commands import manual

from solver import InputError
from solver._cli.main import COMMANDS, cli

EXAMPLES = manual.examples()
RUN = [example for example in EXAMPLES if not all(map(manual.excuse, example.commands))]
SECONDS = 600  # only so that a command that hangs is a failure


@pytest.fixture
def shell(tmp_path_factory):
    """How to start a process in an empty folder, with brief.py as `solver`."""
    programs = tmp_path_factory.mktemp("bin")
    brief = shlex.join([sys.executable, "-P", str(Path(__file__).with_name("brief.py"))])
    (programs / "solver").write_text(f'#!/bin/sh\nexec {brief} "$@"\n')
    (programs / "solver").chmod(0o755)
    path = os.pathsep.join([str(programs), sysconfig.get_path("scripts"), os.environ["PATH"]])
    return {"text": True, "cwd": tmp_path_factory.mktemp("cwd"), "env": os.environ | {"PATH": path}}


@contextmanager
def started(command, **how):
    """It ends with the block, and so does all that it has started."""
    line = ["bash", "-o", "pipefail", "-c", command]
    with subprocess.Popen(line, start_new_session=True, **how) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def check_it_ends_well(command, shell):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with started(command, **pipes, **shell) as process:
        printed, said = process.communicate("quit\n", SECONDS)
    assert (process.returncode, "Traceback" in said) == (0, False), f"{command}\n{said}"
    assert printed or ">" in command, f"{command} printed nothing"
    for words in manual.matching(manual.SHOWS, command):
        assert words in printed, f"{command}\n{printed}"


def check_it_serves(command, shell):
    with started(command, stdout=subprocess.PIPE, **shell) as server:
        address = urlsplit(re.search(r"http://\S+", server.stdout.readline())[0])
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        with browser.open(address._replace(netloc=f"127.0.0.1:{address.port}").geturl()) as page:
            assert b"<title>" in page.read()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return str(taken.getsockname()[1])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("example", RUN, ids=lambda example: example.place)
def test_the_commands_run_in_order(example, shell):
    port = free_port()
    commands = [
        manual.filled_in(command).replace("8786", port)
        for command in example.commands
        if not manual.excuse(command)
    ]
    for command in commands:
        for module in manual.matching(manual.NEEDS, command):
            if not find_spec(module):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"it needs {module}")
    manual.make_files(commands, shell["cwd"])
    with ExitStack() as background:
        for command in commands:
            if command.endswith("&"):
                background.enter_context(started(command.removesuffix("&"), **shell))
            elif command.startswith("solver serve"):
                check_it_serves(command, shell)
            else:
                check_it_ends_well(command, shell)


def test_no_block_is_passed_over_without_a_reason():
    known = {*manual.SHELLS, *manual.OTHER_BLOCKS}
    assert [place for place, language, _ in manual.blocks() if language not in known] == []


def test_every_command_has_an_example_that_runs():
    text = "\n".join(command for example in RUN for command in example.commands)
    assert set(COMMANDS) - set(re.findall(r"solver (\w+)", text)) == set()


def takes(name, words):
    """Whether the command knows the options. Their values are often only placeholders."""
    command = cli if name is None else cli.get_command(click.Context(cli), name)
    context = click.Context(command, help_option_names=["-h", "--help"])
    try:
        with context, suppress(click.exceptions.Exit, InputError):
            command.parse_args(context, words)
    except click.UsageError as error:
        return not isinstance(error, click.NoSuchOption)
    return True


def test_an_option_that_is_quoted_alone_is_taken_as_it_is_spelled():
    options = [(place, text) for place, text in manual.spans() if re.match(r"--\w", text)]
    assert options
    unknown = [
        (place, text)
        for place, text in options
        if not manual.excuse(text)
        and not any(takes(name, shlex.split(text)) for name in (*COMMANDS, None))
    ]
    assert unknown == []


def test_a_command_that_is_only_named_exists_and_has_the_option():
    texts = (manual.filled_in(text) for _, text in manual.spans())
    named = {found.groups() for found in map(manual.MENTION.fullmatch, texts) if found}
    assert named
    for name, option in named:
        assert name in COMMANDS if name[0] != "-" else takes(None, [name]), name
        assert option is None or takes(name, [option]), (name, option)
