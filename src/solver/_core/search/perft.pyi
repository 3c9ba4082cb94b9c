from collections.abc import Callable

from solver._core.rules import Rules

MAX_DEPTH: int

def count_sequences(
    rules: Rules, packed: bytes, depth: int, draw_secrets: Callable[[bytes, int], bytes]
) -> int: ...
