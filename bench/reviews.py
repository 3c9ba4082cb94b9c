"""How far default reviews can be trusted: their cost, their residue, and how seeds agree."""

from itertools import permutations
from time import process_time

import click

import solver


def costliest(review):
    seats = range(1, review.final.players + 1)
    return [[turn.number for turn in review.costliest(seat)] for seat in seats]


def agreement(first, second):
    named = [number for own in costliest(first) for number in own]
    again = sum(number in own for own in costliest(second) for number in named)
    still = sum(second.turns[number - 1].mistake for number in named)
    pairs = [(a, b) for a, b in zip(first.turns, second.turns, strict=True) if a.loss]
    close = sum(abs(a.loss - b.loss) <= a.margin for a, b in pairs)
    return (
        f"of {len(named)} costliest, {again} are named again and {still} are mistakes again; "
        f"{close} of {len(pairs)} losses are within their margin"
    )


@click.command()
@click.argument("records", nargs=-1, required=True)
@click.option("--seeds", default=2, show_default=True)
@click.option("--depth", default=1, show_default=True)
@click.option("--threads", default=1, show_default=True)
def main(records, seeds, depth, threads):
    for path in records:
        record, reviews = solver.load(path), []
        for seed in range(seeds):
            began = process_time()
            reviews.append(review := solver.review(record, depth=depth, seed=seed, threads=threads))
            click.echo(
                f"{path}, seed {seed}: {len(review.turns)} moves, "
                f"{process_time() - began:.1f} s of CPU, "
                f"residue {max(map(abs, review.ledger.residue)):.1%}, costliest {costliest(review)}"
            )
        for a, b in permutations(range(seeds), 2):
            click.echo(f"  seed {a} against {b}: {agreement(reviews[a], reviews[b])}")


if __name__ == "__main__":
    main()
