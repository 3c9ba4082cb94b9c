"""Checks the advice: a gap's margin, plans against stronger games, rollouts, and reasons.

python bench/advice.py gaps --games 100 --nodes 2000
python bench/advice.py plans --games 200
python bench/advice.py rollouts --games 10
python bench/advice.py reasons --games 20 --game lydia --seed 1

`reasons` prints a sheet of mistakes for a reader to judge: the board, both moves, the reason and
both lines. Its counts of causes and its CPU time go to stderr.
"""

import random
import time
from collections import Counter
from itertools import count, islice
from statistics import fmean, variance

import click
from honesty import DEEPER, varied_position

import solver
from solver._coach.reasons import explain
from solver._engine.engine import InternalEngine
from solver._engine.playouts import FULL_EFFORT_NODES
from solver._games.registry import explainer_for
from solver._model.position import unpack_move, unpack_position

MISTAKE = 0.08
DEALS = 100
MIDDLE_LEVELS = 3, 4
LINE_TURNS = 8


def analyses(game, players, seeds, nodes):
    for seed in seeds:
        position = varied_position(game, players, seed, late=False)
        found = solver.analyse(position, nodes=nodes, seed=seed)
        if len(found.choices) > 1 and not found.moves[0].proven:
            yield seed, found


def playouts_of(analysis, seed):
    return InternalEngine(seed=seed).playouts(analysis.best.position, FULL_EFFORT_NODES)


def share(hits):
    return f"{fmean(hits):.0%} of {len(hits)}" if hits else "none"


def gaps(found, nodes):
    within, kept = [], []
    for seed, analysis in found:
        moves = [analysis.best, random.Random(seed).choice(analysis.choices[1:5])[0].move]
        first, deeper = (
            solver.compare(analysis.position, moves, nodes=n, seed=seed + n)
            for n in (nodes, DEEPER * nodes)
        )
        within.append(abs(first.gap - deeper.gap) <= first.margin)
        if not first.outlook.too_close:
            kept.append(first.gap * deeper.gap > 0)
    print(f"within the margin: {share(within)}; a clear verdict stood: {share(kept)}")


def plans(found, nodes):
    """The engine plays each position on, with a quarter of the nodes for each move."""
    said, lengths = [], []
    for seed, analysis in found:
        plan, (game, view, _) = solver.outlook(analysis).plan, unpack_move(analysis.best)
        explainer, rng, engine = explainer_for(game), random.Random(seed), solver.Engine(seed=1)
        position, move, trail, turns = analysis.position, analysis.best, [], Counter()
        while move:
            seat = move.seat - 1
            turns[seat] += not trail or trail[-1][0] != seat
            trail.append((seat, turns[seat], unpack_move(move).steps[0], unpack_move(move).state))
            position = position.play(move, rng=rng)
            going = position.turn and turns[seat] < 100
            move = going and engine.choose(position, nodes=nodes // 4)
        claims, prizes = (
            explainer.claims(trail, unpack_position(position)[1]),
            explainer.prizes(view),
        )
        got = {(prizes.get(prize), decision[0] + 1) for prize, decision in claims}
        said += [(p.chance, (p.prize, p.seat) in got) for own in plan.prospects for p in own]
        lengths.append((plan, turns[plan.mover - 1]))
    for low, high in (0.1, 0.3), (0.3, 0.6), (0.6, 0.9), (0.9, 1.01):
        chances, came = zip(*(pair for pair in said if low <= pair[0] < high), strict=True)
        print(f"said {fmean(chances):.0%}, came true in {share(came)}")
    inside = [plan.low <= turns <= plan.high for plan, turns in lengths]
    off = fmean(abs(plan.turns - turns) for plan, turns in lengths)
    print(f"the end came within the range in {share(inside)}, {off:.1f} turns from the median")


def mistake_in_game(game, players, seed, nodes):
    """(better, played) for a random mistake of a game between middle levels; None if it has none.

    A scan picks the better move. Both are then searched alone, for ten times the scan's nodes.
    """
    rng, engine, moves = random.Random(seed), solver.Engine(seed=seed), []
    position = solver.new(game, players or 2, seed)
    levels = [rng.choice(MIDDLE_LEVELS) for _ in range(position.players)]
    while position.turn and len(moves) < 1000:
        view = position.view(position.turn)
        moves.append(engine.choose(view, level=levels[position.turn - 1], rng=rng))
        position = position.play(moves[-1], rng=rng)
    for move in rng.sample(moves, len(moves)):
        scan = engine.analyse(move.position, nodes=nodes)
        if scan.moves[0].win - next(r.win for r in scan.moves if r.move == move) >= MISTAKE:
            better, played = (
                engine.analyse(move.position, nodes=10 * nodes, moves=[each]).moves[0]
                for each in (scan.best, move)
            )
            if better.win - played.win >= MISTAKE:
                return better, played
    return None


def line_words(ranked):
    return "".join(
        f"\n    p{step.move.seat}: {step.move.words}"
        + "".join(f" ({draw.words})" for draw in step.draws)
        + f" [{'-'.join(map(str, step.scores))}]"
        for turn in ranked.continuation.turns[:LINE_TURNS]
        for step in turn
    )


def reasons(game, players, mistakes, nodes, first_seed):
    """Prints the sheet, with one mistake from each game."""
    found = ((seed, mistake_in_game(game, players, seed, nodes)) for seed in count(first_seed))
    kinds, seconds = Counter(), []
    for seed, (better, played) in islice((each for each in found if each[1]), mistakes):
        began = time.process_time()
        cause = explain(better, played)[0]
        seconds.append(time.process_time() - began)
        kinds[cause.kind] += 1
        position = better.move.position
        print(f"## {game} {seed}: p{position.turn} to move\n\n{position}\n")
        print("\n".join("".join(text for text, _ in line) for line in position.diagram()))
        print(f"\nPlayed ({played.win:.0%} to win): {played.move.words} `{played.move}`")
        print(f"Better ({better.win:.0%} to win): {better.move.words} `{better.move}`")
        print(f"Reason: {cause.sentence.words}")
        print(f"Better line, with example draws: {line_words(better)}")
        print(f"Line played, with example draws: {line_words(played)}\n")
    click.echo(f"causes: {dict(kinds.most_common())}", err=True)
    click.echo(
        f"CPU seconds to explain: {fmean(seconds):.2f}, at most {max(seconds):.2f}", err=True
    )


def rollouts(found, nodes):
    """The variance of one deal's gap, against that of plain games on separate decks."""
    plain, paired, luckless = 0, 0, 0
    for seed, analysis in found:
        moves = [ways[0].move for ways in analysis.choices[:2]]
        deals = playouts_of(analysis, seed).rollouts(moves, DEALS)
        plain += sum(variance(one.share for one in side) for side in zip(*deals, strict=True))
        paired += variance(a.share - b.share for a, b in deals)
        luckless += variance(a.share - a.luck - b.share + b.luck for a, b in deals)
    print(f"same decks: {paired / plain:.0%}; with the luck off too: {luckless / plain:.0%}")


CHECKS = {check.__name__: check for check in (gaps, plans, rollouts)}


@click.command(help=__doc__)
@click.argument("check", type=click.Choice([*CHECKS, "reasons"]))
@click.option("--game", default="splendor")
@click.option("--players", type=int, help="[default: a mix of 2 to 4; for reasons, 2]")
@click.option("--games", default=100, help="One position is taken from each.")
@click.option("--nodes", default=2000)
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, game, players, games, nodes, seed):
    if check == "reasons":
        reasons(game, players, games, nodes, seed)
    else:
        CHECKS[check](analyses(game, players, range(seed, seed + games), nodes), nodes)


if __name__ == "__main__":
    main()
