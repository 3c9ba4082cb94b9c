import ctypes
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

WINDOWS = sys.platform == "win32"
# On Windows, another program can send only Ctrl-Break, and only to a group.
STOPPABLE = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if WINDOWS else {}
TERMINATE = signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGTERM
terminates = pytest.mark.skipif(
    WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version"),
    reason="Wine cannot send Ctrl-Break",
)

# Ctrl-C goes to all that share a console, so the process gets a hidden one, which a third joins.
INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
assert kernel.SetConsoleCtrlHandler(None, True) and kernel.GenerateConsoleCtrlEvent(0, 0)
"""
if WINDOWS:  # Children would inherit it, if these tests were started deaf to Ctrl-C.
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


def interrupt(process):
    """Presses Ctrl-C for a process that was started with INTERRUPTIBLE."""
    if WINDOWS:
        line = [sys._base_executable, "-c", PRESS_CTRL_C, str(process.pid)]
        subprocess.run(line, capture_output=True, check=True)
    else:
        process.send_signal(signal.SIGINT)


def start(command, how, **streams):
    """Starts a process that `stop` can end in that way."""
    flags = INTERRUPTIBLE if how == "interrupt" else STOPPABLE
    return subprocess.Popen(command, **streams, **flags)


def stop(process, how):
    if how == "interrupt":
        interrupt(process)
    elif how == "terminate":
        process.send_signal(TERMINATE)
    else:
        process.kill()


POLITELY = ["interrupt", pytest.param("terminate", marks=terminates)]
STATUS = {"interrupt": 130, "terminate": 143, "kill": 1 if WINDOWS else -9}


def descendants(process):
    return {child.pid for child in psutil.Process(process.pid).children(recursive=True)}


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(condition())


def all_gone(pids):
    def alive(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return False

    return bool(pids) and eventually(lambda: not any(map(alive, pids)), 20)
