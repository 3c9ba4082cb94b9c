"""Writes a review into its record: a comment on each notable move, and the better lines."""

from collections.abc import Sequence
from copy import deepcopy

from solver._coach.grades import Turn
from solver._model.nodes import Node, attach, new_nodes
from solver._model.record import Record
from solver._model.record_text import ABOVE, OWN_LINE, CommentPlace, PlacedComment

BETTER_LINE = "The better line. Its draws are examples."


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
    """A review of format 1 has no line, so its variation is the better move alone."""
    if any(node.move == turn.best and BETTER_LINE in node.comment for node in parent.variations):
        return
    # The record may know a rival's hidden card, which an example draw must then avoid.
    lines = turn.better_line.playable_from(parent.position).lines if turn.better_line else ()
    for index, line in enumerate(lines or [str(turn.best)]):
        parent = attach(parent, new_nodes(parent, line, None))
        parent.comment = "" if index else BETTER_LINE
