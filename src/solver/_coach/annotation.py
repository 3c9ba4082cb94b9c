"""Writes a review into its record: a comment on each notable move, and the better lines."""

import random
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy

from solver._coach.grades import Turn
from solver._engine.engine import analyse
from solver._errors import InputError
from solver._games.chance import RandomChance
from solver._model.nodes import Node, new_nodes
from solver._model.record import Record
from solver._model.record_text import ABOVE, OWN_LINE, CommentPlace, PlacedComment

BETTER_LINE = "The better line. Its draws are examples."
REPLACEMENT_NODES = 2000  # for a move of a better line that has to be found again


def annotate(record: Record, turns: Sequence[Turn], opening: Sequence[str]) -> Record:
    """A copy of the record, with `opening` as comments above it. Nothing is added twice."""
    annotated = deepcopy(record)
    _add_comment(annotated.root, opening)
    nodes = [node for node in annotated.mainline() if node.move and node.seat]
    for node, turn in zip(nodes, turns, strict=False):  # a cancelled review has fewer turns
        _add_comment(node, _comment(turn))
        if turn.mistake and node.parent:
            _add_variation(node.parent, turn)
    return annotated


def _comment(turn: Turn) -> list[str]:
    if turn.mistake:
        verdict = f"{turn.grade_words}: it gives up {turn.loss:.0%} of win chance."
        return [f"{verdict} Better was {turn.best}.", *filter(None, [turn.reason])]
    if turn.uncertain:
        return [turn.verdict_words]
    return [f"{turn.grade_words}."] if turn.hard_find else []


def _add_comment(node: Node, lines: Sequence[str]) -> None:
    """The lines of the node's own comment keep their places."""
    own = node.comment.split("\n") if node.comment else []
    usual = CommentPlace(OWN_LINE, inline=True) if node.parent else CommentPlace(ABOVE)
    places = node.comment.places if isinstance(node.comment, PlacedComment) else [usual] * len(own)
    if added := [(line, usual) for line in lines if line not in own]:
        node.comment = PlacedComment.of([*zip(own, places, strict=True), *added])


def _add_variation(parent: Node, turn: Turn) -> None:
    lines = turn.better_line.lines if turn.better_line else [str(turn.best)]
    chance = RandomChance(random.Random(turn.number))
    first = _play_step(parent, lines[0], str(turn.best), chance)
    if any(node.move == first.move and BETTER_LINE in node.comment for node in parent.variations):
        return
    first.comment = BETTER_LINE
    parent.children.append(node := first)
    for line in lines[1:]:
        if node.position.turn is None:
            break
        node.children.append(node := _play_step(node, line, None, chance))


def _play_step(parent: Node, line: str, move: str | None, chance: RandomChance) -> Node:
    """Plays a line of a continuation, or else `move` or the engine's choice, with other draws.

    A continuation is made in the mover's view, and the record may know more. Its example draw may
    be a card that a rival holds unseen, or it may guess wrongly what that card is.
    """
    with suppress(InputError):
        return new_nodes(parent, line, chance)[0]
    best = move or analyse(parent.position, nodes=REPLACEMENT_NODES, seed=0).moves[0].move
    return new_nodes(parent, best, chance)[0]
