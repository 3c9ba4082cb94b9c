"""What systems do differently with a program: its command line, its start, and its children."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence


def split_command(line: str) -> list[str]:
    """By this system's rules of quoting. Raises ValueError for a line that breaks them."""
    if sys.platform == "win32":
        import mslex

        return mslex.split(line, like_cmd=False, ucrt=True)
    return shlex.split(line)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _located(command: Sequence[str]) -> list[str]:
    """Windows looks beside the base interpreter before PATH, and misses a virtual environment."""
    return [shutil.which(command[0]) or command[0], *command[1:]]


PIPE = subprocess.PIPE

if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes import wintypes

    CREATE_SUSPENDED, EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 0x4, 9, 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("rest", ctypes.c_byte * (124 if sys.maxsize > 2**32 else 92)),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

    def _check(succeeded: object) -> None:
        if not succeeded:
            raise ctypes.WinError(ctypes.get_last_error())

    class ProcessGroup:
        """A job object. Windows kills its members when the handle closes, however we die."""

        def __init__(self) -> None:
            self._job = _kernel.CreateJobObjectW(None, None)
            _check(self._job)
            limits = _Limits(flags=KILL_ON_JOB_CLOSE)
            setting = EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            _check(_kernel.SetInformationJobObject(wintypes.HANDLE(self._job), *setting))

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            # It joins the job before it can have children. In a console group of its own, it
            # does not die of our Ctrl-C, which would count as a forfeit.
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            process = subprocess.Popen(
                _located(command), stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags
            )
            handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, process.pid)
            try:
                job, member = wintypes.HANDLE(self._job), wintypes.HANDLE(handle)
                _check(_kernel.AssignProcessToJobObject(job, member))
                ctypes.WinDLL("ntdll").NtResumeProcess(member)
            except BaseException:
                process.kill()
                raise
            finally:
                _winapi.CloseHandle(handle)
            return process

        def kill(self) -> None:
            job, self._job = self._job, None
            if job:
                _winapi.CloseHandle(job)

else:
    WARDEN = ("/bin/sh", "-c", "read _; kill -s KILL 0")

    class ProcessGroup:
        """Its leader kills it when its input ends, which happens however we die."""

        def __init__(self) -> None:
            self._warden = subprocess.Popen(WARDEN, stdin=PIPE, process_group=0)

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            group = self._warden.pid
            return subprocess.Popen(
                _located(command), stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=group
            )

        def kill(self) -> None:
            if self._warden.returncode is None:
                self._warden.communicate()
