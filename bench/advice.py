"""Checks the advice: a gap's margin, plans against stronger games, reasons, and rollouts.

python bench/advice.py gaps --games 100 --nodes 2000
python bench/advice.py plans --games 200
python bench/advice.py reasons --games 100
python bench/advice.py rollouts --games 10
"""

import random
from collections import Counter
from statistics import fmean, variance

import click
from honesty import DEEPER, varied_position

import solver
from solver._coach.reasons import DECISIONS, PairedGames, PairedMeans, facts
from solver._engine.engine import InternalEngine
from solver._engine.playouts import FULL_EFFORT_NODES
from solver._games.registry import explainer_for
from solver._model.position import event_of, unpacked

MISTAKE = 0.08
DEALS = 100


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
        plan, (game, view, _) = solver.outlook(analysis).plan, event_of(analysis.best)
        explainer, rng, engine = explainer_for(game), random.Random(seed), solver.Engine(seed=1)
        position, move, trail, turns = analysis.position, analysis.best, [], Counter()
        while move:
            seat = move.seat - 1
            turns[seat] += not trail or trail[-1][0] != seat
            trail.append((seat, turns[seat], event_of(move).steps[0], event_of(move).state))
            position = position.play(move, rng=rng)
            going = position.turn and turns[seat] < 100
            move = going and engine.choose(position, nodes=nodes // 4)
        claims, prizes = explainer.claims(trail, unpacked(position)[1]), explainer.prizes(view)
        got = {(prizes.get(prize), decision[0] + 1) for prize, decision in claims}
        said += [(p.chance, (p.prize, p.seat) in got) for own in plan.prospects for p in own]
        lengths.append((plan, turns[plan.mover - 1]))
    for low, high in (0.1, 0.3), (0.3, 0.6), (0.6, 0.9), (0.9, 1.01):
        chances, came = zip(*(pair for pair in said if low <= pair[0] < high), strict=True)
        print(f"said {fmean(chances):.0%}, came true in {share(came)}")
    inside = [plan.low <= turns <= plan.high for plan, turns in lengths]
    off = fmean(abs(plan.turns - turns) for plan, turns in lengths)
    print(f"the end came within the range in {share(inside)}, {off:.1f} turns from the median")


def reasons(found, nodes):
    """For a random mistake: what the reason holds, and whether games on other decks bear it out."""
    named, borne = [], []
    for seed, analysis in found:
        better = analysis.moves[0]
        worse = [one for one in analysis.moves if 0 < one.win < better.win - MISTAKE]
        if not worse:
            continue
        moves = [better.move, random.Random(seed).choice(worse[:5]).move]
        comparison = solver.compare(analysis.position, moves, nodes=2 * nodes, seed=seed)
        if comparison.gap < MISTAKE:
            continue
        told = facts(*comparison.moves, seed=seed)
        named.append(any(fact.prize or fact.kind in ("wins", "loses") for fact in told))
        playouts = playouts_of(analysis, seed + 1)
        pairs = PairedGames(
            *(playouts.play(one, DECISIONS) for one in comparison.moves), playouts.seat
        )
        numbers = {prize: number for number, prize in playouts.prizes.items()}
        for fact in (fact for fact in told if fact.kind == "chance"):
            turns = pairs.turns(numbers[fact.prize], fact.seat - 1)
            again = PairedMeans.of((ours > 0, theirs > 0) for ours, theirs in turns)
            borne.append(again.gap / (fact.values[0] - fact.values[1]) >= 0.5)
    print(f"names a card or a proof: {share(named)}; at least half as large again: {share(borne)}")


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


CHECKS = {check.__name__: check for check in (gaps, plans, reasons, rollouts)}


@click.command(help=__doc__)
@click.argument("check", type=click.Choice(CHECKS))
@click.option("--game", default="splendor")
@click.option("--players", type=int, help="[default: a mix of 2 to 4]")
@click.option("--games", default=100, help="One position is taken from each.")
@click.option("--nodes", default=2000)
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, game, players, games, nodes, seed):
    CHECKS[check](analyses(game, players, range(seed, seed + games), nodes), nodes)


if __name__ == "__main__":
    main()
