"""What a user or a program can see of the engine, as JSON, through public surfaces alone.

write.py stores what a release answers, and the tests ask the same of today's code.
"""

import inspect
import json
import re
from zlib import crc32

import solver

GAMES = ("splendor", "lydia", "glass")
SET_FOLDER = "/sets"  # stands for the folder of the component files, in a match's settings


def output(command, *arguments, input=None):
    result = command(*arguments, input=input)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def digest(things):
    return f"{crc32(' | '.join(map(str, things)).encode()):08x}"


def key_paths(value, above=""):
    """Every key in a JSON value."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, above)}
    found = set()
    for key, item in value.items() if isinstance(value, dict) else ():
        found |= {above + key} | key_paths(item, f"{above}{key}.")
    return found


def position_facts(position):
    moves, seats = position.moves(), range(1, position.players + 1)
    return {
        "turn": position.turn,
        "moves": digest(moves),
        "after": digest(position.play(move) for move in moves[:: len(moves) // 4 + 1]),
        "chances": digest(f"{chance:.6f}" for _, chance in position.chances()),
        "views": digest(map(position.view, seats)),
    }


def object_facts(thing):
    if isinstance(thing, list):
        return [object_facts(item) for item in thing]
    if isinstance(thing, solver.Position):
        return {"text": str(thing), **position_facts(thing)}
    if isinstance(thing, solver.Analysis):
        return {"too_close": thing.too_close, **thing.to_dict()}
    if isinstance(thing, solver.Move):
        return {"text": str(thing), "has_words": bool(thing.words)}
    return {"type": type(thing).__name__, "text": str(thing)}


def set_flags(path, samples):
    """A record whose name has `custom` needs its game's component file."""
    game = path.stem.partition("-")[0]
    return ["--components", samples / f"sets/{game}.toml"] if "custom" in path.stem else []


def reading(command, path, *flags):
    """How a record is understood: each decision with its line and its draws, and the end."""
    limits = "--nodes", 1, "--time", 0.001, "--threads", 1  # the time cuts proofs short
    review = json.loads(output(command, "review", path, "--json", *limits, *flags))
    turns = review["turns"]
    return {
        "moves": [" ".join([turn["move"], *turn["draws"]]) for turn in turns],
        "lines": digest(turn["line"] for turn in turns),
        "positions": digest(turn["position"] for turn in turns),
        "final": review["final"],
        "winners": review["winners"],
    }


def in_brief(read):
    return read | {"moves": digest(read["moves"]), "decisions": len(read["moves"])}


def network_opinion(position, network):
    """With one node, a move's win chance is the network's own."""
    analysis = solver.analyse(position, nodes=1, seed=1, evaluator=network)
    return {str(ranked.move): round(ranked.win, 3) for ranked in analysis.moves}


def match_result(command, arguments, folder):
    shown = output(command, "match", *arguments, "--jobs", 1, "--out", folder, "--json")
    result = json.loads(shown)
    counts = "games", "deals", "forfeits", "round_limits"
    return {key: round(result[key], 3) for key in (*counts, "score", "low", "high", "elo")}


def flags(command, name):
    """Each flag in the help, and whether it takes a value."""
    found = re.findall(r"^  (?:(-\w), )?(--[\w-]+)( \S)?", output(command, name, "--help"), re.M)
    return {flag: bool(value) for *names, value in found for flag in names if flag}


def command_json(command, samples):
    """The keys that each command prints."""
    opening, record = str(solver.new(seed=1)), samples / "typed/splendor.txt"
    match = "match", "mcts:nodes=2", "random", "--games", 2, "--seed", 1, "--jobs", 1
    lines = {
        "analyse": ("analyse", opening, "--nodes", 50, "--threads", 1),
        "analyze": ("analyze", opening, "--nodes", 50, "--searcher", "expectimax"),
        "review": ("review", record, "--nodes", 20, "--threads", 1),
        "match": (*match, "--sprt"),
        "solo match": (*match, "--game", "glass", "--players", 1),
        "bench": ("bench", "glass"),
    }
    shown = {name: output(command, *line, "--json") for name, line in lines.items()}
    request = {"id": 1, "position": opening, "legal": ["take wug"], "game": 1, "nodes": 20}
    request |= {"time": 9, "threads": 1, "searcher": "mcts", "seed": 1, "thorough": True}
    requests = f"{json.dumps(request)}\n{json.dumps(request | {'time': -1})}\n"
    shown["engine"], shown["engine error"] = output(command, "engine", input=requests).splitlines()
    return {name: sorted(key_paths(json.loads(text))) for name, text in shown.items()}


def api_names():
    position = solver.new(seed=1)
    analysis = solver.analyse(position, nodes=1)
    things = solver, position, analysis.best, analysis, analysis.moves[0]
    return {
        kind: [name for name in dir(thing) if name[0] != "_" or name == "__version__"]
        for kind, thing in zip(
            ("solver", "position", "move", "analysis", "ranked"), things, strict=True
        )
    }


def parameters(name):
    """Name, whether it may be given by place, and default."""
    function = solver
    for part in name.split("."):
        function = getattr(function, part)
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def saved_game(session):
    """What the person who plays a game in the page can see and do."""
    (you,) = session.people
    can_undo = session.can_undo and not session.over
    return {"you": you, "can_undo": can_undo, "view": str(session.view())}
