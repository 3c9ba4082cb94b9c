"""Why one move is better than another, in a sentence."""

from solver._engine.report import RankedMove
from solver._games.explainer import explainer_for
from solver._model.position import event_of


def reason(better: RankedMove, played: RankedMove) -> str:
    game, view, steps = event_of(better.move)
    facts = explainer_for(game).reasons(view, steps, event_of(played.move).steps)
    if better.proven == "win":
        facts.insert(0, "it wins by force")
    elif played.proven == "loss":
        facts.insert(0, "the move played loses by force")
    if not facts and len(better.line) > 1:
        facts = [f"it leads to {', '.join(str(move) for move in better.line[1:4])}"]
    if not facts:
        facts = [f"search gives it {better.win:.0%} against {played.win:.0%}"]
    sentence = "; ".join(facts[:2])
    return f"{sentence[0].upper()}{sentence[1:]}."
