"""Records for the tests to review."""

import random

import solver


def self_play(game, seed, levels=(1, 1), moves=1000, **limits):
    rng, engine = random.Random(seed), solver.Engine()
    record = solver.Record(solver.new(game, len(levels), seed))
    while (seat := record.position.turn) and record.end.ply < moves:
        record.play(engine.choose(record.position, level=levels[seat - 1], rng=rng, **limits), rng)
    return record


def lines(record):
    return [str(node) for node in record.mainline() if node.moves]
