import signal

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from solver._cli.main import cli

# The same examples on every run, and no verdict that depends on the machine's load.
settings.register_profile(
    "steady",
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("steady")

# A shell's background job ignores Ctrl-C, and so would every command that these tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may save a game among the user's own."""
    folder = tmp_path_factory.mktemp("home")
    for name in "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
        monkeypatch.setenv(name, str(folder / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    for name in "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA":
        monkeypatch.setenv(name, str(folder / "settings"))
    return folder


@pytest.fixture
def command():
    """Runs `solver` in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [str(a) for a in arguments], input, catch_exceptions=False)

    return run
