"""Records for the tests to review."""

import random

import solver
from solver._engine.levels import level_move
from solver._formats.records import Record
from solver._games.chance import RandomChance


def self_play(game, seed, levels=(1, 1), moves=1000, **limits):
    rng = random.Random(seed)
    record = Record(solver.new(game, len(levels), seed))
    while (seat := record.position.turn) and len(record.entries) < moves:
        record.play(level_move(record.position, levels[seat - 1], rng, **limits), RandomChance(rng))
    return record


def lines(record):
    return [entry.played.line for entry in record.entries if entry.played]
