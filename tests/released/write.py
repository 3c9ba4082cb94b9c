"""Writes the samples of the installed release, and its answers about them in expected.json.

Copy `sets` and `typed` from the last release's folder into one named after this version, then run
this file with a Python that has the release and its `train` extra. Never rewrite an older folder.
"""

import io
import json
import os
import pickle
import random
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import quote_plus

import numpy as np
import probes
from click.testing import CliRunner
from probes import GAMES, output

import solver
from solver._cli.main import cli

HERE = Path(__file__).parent.absolute() / solver.__version__
SETS = {game: HERE / f"sets/{game}.toml" for game in ("lydia", "glass")}
BRIEF = "--nodes", 20, "--threads", 1, "--seed", 1
MODULES = "croesus", "courtyards", "guild", "pairs-first"
VARIANTS = [
    *(("splendor", n, r) for n in (2, 3, 4) for r in ("", "fewer", "cap", "fewer,cap,target=21")),
    *(("lydia", n, r) for n in (2, 3, 4) for r in ("", *MODULES, ",".join(MODULES))),
    *(("glass", n, r) for n in range(1, 7) for r in ("", "spend")),
    *(("glass", 1, r) for r in ("easy", "hard")),
]
SIGNED = "new", "parse", "analyse", "Position.play", "Position.view", "Analysis.to_dict"
MATCHES = {
    **{game: ["greedy", "random", "--game", game] for game in GAMES},
    "three": ["greedy", "greedy", "--players", "3", "--rules", "fewer", "--games", "3"],
    "solo": ["greedy", "random", "--game", "glass", "--players", "1", "--rules", "easy"],
    "custom": [
        "greedy",
        "random",
        "--game",
        "glass",
        "--components",
        f"{probes.SET_FOLDER}/glass.toml",
    ],
    "forfeit": ["cmd:false", "greedy"],
}


def command(*arguments, input=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)


def folder(name):
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir()
    return HERE / name


def course(position, steps=800):
    """A random game, with chance as a step of its own."""
    rng = random.Random(str(position))
    while steps and position.winners is None:
        yield (position := position.play(rng.choice(position.moves())))
        steps -= 1


def positions():
    """Of each variant: the opening, a later position, and any with a new field or kind of move."""
    rows, seen = [], set()
    for game, players, rules, custom in [(*v, False) for v in VARIANTS] + [
        (g, 2, "", True) for g in SETS
    ]:
        new = {"game": game, "players": players, "seed": len(rows), "rules": rules}
        opening = solver.new(**new, components=SETS[game] if custom else None)
        kept = [opening]
        for number, position in enumerate(course(opening)):
            marks = {
                *re.findall(r"\w+=|phase=\w+|\bx+\b|\bh\d\b", str(position)),
                position.winners is None,
            }
            marks |= (
                {*re.findall(r"[a-z]{4,}", " ".join(map(str, position.moves())))}
                if position.turn
                else set()
            )
            marks = {(game, mark) for mark in marks | {*re.findall(r"phase=\w+", str(position))}}
            if number == 40 or marks - seen:
                kept.append(position)
                seen |= marks
        for position in kept:
            row = probes.object_facts(position) | ({"set": game} if custom else {})
            rows.append(row | ({"new": new} if position is opening else {}))
    return rows


def links():
    texts = [str(list(course(solver.new(game, 3, 1), 30))[-1]) for game in GAMES]
    texts += [str(p) for p in course(solver.new("lydia", seed=1)) if "+" in str(p)][:1]
    return {f"#analyse/{quote_plus(text, ',/:=')}": text for text in texts}


def pickles():
    out, openings = folder("pickles"), [solver.new(game, seed=1) for game in GAMES]
    waiting = [next(p for p in course(opening) if p.chances()) for opening in openings]
    custom = [solver.new(game, seed=1, components=path) for game, path in SETS.items()]
    errors = [solver.InputError("a message of the caller's")]
    for fail in lambda: solver.parse("splendor L3=9z"), lambda: openings[0].play("buy 3u"):
        try:
            fail()
        except solver.InputError as error:
            errors.append(error)
    things = {
        "positions": openings + waiting,
        "moves": [position.moves()[-1] for position in openings],
        "outcomes": [position.chances()[0][0] for position in waiting],
        "custom": [*custom, custom[1].moves()[0]],
        "analysis": solver.analyse(openings[1], nodes=200, seed=1),
        "errors": errors,
    }
    for name, thing in things.items():
        for protocol in (0, 2, 5) if name != "custom" else (2, 5):
            (out / f"{name}-{protocol}.pickle").write_bytes(pickle.dumps(thing, protocol))
    return {name: probes.object_facts(thing) for name, thing in things.items()}


def sit(*arguments, typed=()):
    output(command, *arguments, *BRIEF, input="".join(f"{line}\n" for line in typed))


def play():
    out = folder("play")
    for game in GAMES:
        sit("play", game, "--seats", "2,3", "--save", out / f"{game}-finished.txt", typed=["no"])
        for state in "open", "resigned", *(["custom"] if game in SETS else []):
            path = out / f"{game}-{state}.txt"
            custom = probes.set_flags(path, HERE)
            sit("play", game, "--seats", "1,human,2", "--save", path, *custom)
            for _ in range(5):
                move = output(command, "moves", path, *custom).splitlines()[0]
                sit("play", "--resume", path, *custom, typed=[move])
            if state == "resigned":
                sit("play", "--resume", path, typed=["resign", "no"])


def table():
    out = folder("table")
    splendor, lydia, glass = (str(solver.new(game, seed=1)) for game in GAMES)
    late = splendor.replace("p2=-/-/0/-", "p2=-/4k/0/-")
    sittings = {
        "splendor-fixed": [
            splendor,
            "r 3.1",
            "7k",
            "fix 3.1 7u",
            "wug",
            "fix 4u4g 4w4u",
            "fix p2=2w1y/1u/0/-",
            "wu",
            "yes",
        ],
        "splendor-hidden": [late, "L2", "5r", "L1", "L3", "?", "buy 4k", "wug", "L2"],
        "splendor-waiting": [late, "wug", "r 1.1 draw -", "r 2.1"],
        "lydia-turns": [lydia, "g r", "b r g", "fix p1=rrbg/2g1c/0/bbb", "r b y"],
        "glass-turns": [
            glass.replace("p2=-/-", "p2=-/2R"),
            "1 4 8, rrs, t, 8",
            "-",
            "fix 1 2r1g",
            "3 5 6, eep, r, ee, t, p",
        ],
    }
    for name, (position, *typed) in sittings.items():
        sit("table", position, "--seat", 1, "--save", out / f"{name}.txt", typed=typed)


def page():
    """Games as the page saves them: one unfinished, one resigned and one finished of each game."""
    store, facts = solver.GameStore(folder("page")), {}
    for game in GAMES:
        for players, moves, resign in (3, 20, False), (2, 8, True), (2, 1000, False):
            seats = [2, "human", 2][:players]
            name = store.add(solver.Session(solver.new(game, players), seats))
            session = store.open(name)
            while not session.over and (session.turn != 2 or session.record.end.ply < moves):
                person = session.turn == 2
                session.play(
                    solver.analyse(session.view(), nodes=50).best if person else session.bot_move()
                )
            if resign:
                session.resign()
            facts[name] = probes.saved_game(session) | {"result": session.over}
    return facts


def encodings():
    out, western = folder("encoded"), (HERE / "typed/splendor.txt").read_text("utf-8")
    wide = western + "# Хорошая партия. いい勝負でした。\n"
    files = {"cp1252": (western, "\r\n", "cp1252", ""), "utf-8-cr": (wide, "\r", "utf-8", "")}
    files["cp1252-ctrl-z"] = western, "\r\n", "cp1252", "\x1a"
    files["utf-8-ctrl-z"] = wide, "\r\n", "utf-8", "\x1a"
    for codec in "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be":
        files[f"{codec}-marked"] = "\ufeff" + wide, "\r\n", codec, ""
        if "32" not in codec:
            files[codec] = wide, "\n", codec, ""
    for name, (text, line_end, codec, end) in files.items():
        (out / f"{name}.txt").write_bytes((text.replace("\n", line_end) + end).encode(codec))


def matches():
    out, results = folder("matches"), {}
    for name, arguments in MATCHES.items():
        arguments = [
            "--games",
            "4" if name in ("splendor", "forfeit") else "2",
            "--seed",
            "7",
            *arguments,
        ]
        real = [word.replace(probes.SET_FOLDER, str(HERE / "sets")) for word in arguments]
        results[name] = {
            "arguments": arguments,
            "result": probes.match_result(command, real, out / name),
        }
        settings = out / name / "match.json"
        settings.write_text(settings.read_text().replace(str(HERE / "sets"), probes.SET_FOLDER))
    return results


def training():
    """It starts from a network with most rows blank, and barely learns, so the files pack small."""
    shipped = next(Path(solver.__file__).parent.rglob("glass-1.npz"))
    with zipfile.ZipFile(shipped) as source, zipfile.ZipFile("thin.npz", "w") as thin:
        for name in source.namelist():
            data = source.read(name)
            if name in ("rows.npy", "policy.npy"):
                rows, buffer = np.load(io.BytesIO(data)), io.BytesIO()
                rows[np.arange(len(rows)) % 23 > 0] = 0
                np.save(buffer, rows)
                data = buffer.getvalue()
            thin.writestr(name, data)
    settings = "--players 1 --games 2 --round 1 --nodes 8 --quick 2 --rate 1e-9 --jobs 1"
    output(command, "train", "glass", "--out", "run", "--from", "thin.npz", *settings.split())
    for unread in "run/strength.png", "run/.lock":
        Path(unread).unlink(missing_ok=True)
    shutil.move("run/best.npz", HERE / "network.npz")
    shutil.make_archive(HERE / "training", "zip", "run")
    places = [p for p in course(solver.new("glass", 1, 1)) if p.turn][::12]
    return {str(p): probes.network_opinion(p, HERE / "network.npz") for p in places}


def main():
    expected = {"positions": positions(), "links": links(), "pickles": pickles()}
    play(), table(), encodings()
    expected |= {"page": page(), "matches": matches(), "network": training()}
    expected["records"] = {
        path.relative_to(HERE).as_posix(): probes.in_brief(
            probes.reading(command, path, *probes.set_flags(path, HERE))
        )
        for kind in ("play", "table", "page", "typed")
        for path in sorted((HERE / kind).glob("*.txt"))
    }
    names = re.findall(r"^  ([a-z]+)  ", output(command, "--help"), re.M)
    expected["flags"] = {name: probes.flags(command, name) for name in names}
    expected["command keys"] = probes.command_json(command, HERE)
    expected["names"] = probes.api_names()
    expected["signatures"] = {name: probes.parameters(name) for name in SIGNED}
    rows = ",\n".join(map(json.dumps, expected.pop("positions")))
    (HERE / "positions.json").write_text(f"[\n{rows}\n]\n")
    (HERE / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
