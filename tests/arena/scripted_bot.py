"""scripted_bot.py LOG FAULT: plays the first legal move, but commits FAULT in the first game.

With "early-FAULT" it does so on the trial position, and with "always-FAULT" in every game.
"""

import json
import os
import subprocess
import sys
import time

log, fault = sys.argv[1:]
when, _, rest = fault.partition("-")
fault = rest if when in ("early", "always") else fault


def note(**facts):
    with open(log, "a") as file:
        print(json.dumps({"pid": os.getpid(), **facts}), file=file)


def is_due(request):
    if when == "early":
        return True
    return request["game"] > 0 if when == "always" else (request["game"], request["id"]) == (1, 2)


def hang():
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
    note(child=child.pid)
    time.sleep(600)


for line in sys.stdin:
    request = json.loads(line)
    note(request=request)
    reply = {"id": request["id"], "best": request["legal"][0], "nodes": 7}
    if fault == "shout":
        reply["best"] = f" {reply['best'].upper()} "
        print("thinking " * 10_000, file=sys.stderr)
    elif fault == "blind":
        reply["best"] = "reserve L3" if "reserve L3" in request["legal"] else reply["best"]
    elif fault == "slow-start" and request["id"] == 1:
        time.sleep(1.5)
    elif fault == "hang-later" and request["game"] == 3:
        hang()
    elif is_due(request):
        if fault == "crash":
            raise RuntimeError("out of ideas")
        if fault == "hang":
            hang()
        while fault in ("flood", "chatter"):
            print("x" * 1000, end="" if fault == "flood" else "\n")
        reply |= {
            "illegal": {"best": "take rrr"},
            "draw": {"best": "reserve L3 draw 7k"},
            "stale": {"id": request["id"] - 1},
            "mute": {"best": None, "error": "no idea"},
        }.get(fault, {})
    print(json.dumps(reply), flush=True)
