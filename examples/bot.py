#!/usr/bin/env python3
"""A whole bot, with no rules code: it buys when it can, and otherwise takes the most gems.

solver match "cmd:python examples/bot.py" random
"""

import json
import sys


def appeal(move: str) -> tuple[bool, bool, int]:
    action, _, rest = move.partition(" ")
    gems = len(rest) if action == "take" else 0
    return action == "buy", "return" not in rest, gems


for line in sys.stdin:
    request = json.loads(line)
    best = max(request["legal"], key=appeal)
    print(json.dumps({"id": request["id"], "best": best}), flush=True)
