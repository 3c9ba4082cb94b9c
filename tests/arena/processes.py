import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

WINDOWS = sys.platform == "win32"
# On Windows, another program can send only Ctrl-Break, and only to a group.
STOPPABLE = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if WINDOWS else {}
TERMINATE = signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGTERM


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
