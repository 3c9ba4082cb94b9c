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


@pytest.fixture
def command():
    """Runs `solver` in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [str(a) for a in arguments], input, catch_exceptions=False)

    return run
