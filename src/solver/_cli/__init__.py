"""The `solver` command. It reads arguments, calls the public library and prints the results.

Start at main.py, which lists the commands and the module of each. These are the exit statuses,
besides 0 for success and 1 for a lost worker. Those above 128 are 128 plus a signal's number.
"""

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143
