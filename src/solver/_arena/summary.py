"""A match result in words."""

from solver._arena.ratings import BOUND, Estimate, verdict
from solver._arena.results import MatchResult, Side
from solver._arena.terms import SIDES
from solver.text import plural


def summary(result: MatchResult) -> str:
    terms, elo = result.terms, result.elo
    rows = [(name, str(entrant)) for name, entrant in zip(SIDES, terms.entrants, strict=True)]
    rows += [("Game", _variant(result)), ("Games", _games(result))]
    score = f"{_percent(result.score)} for A"
    if terms.players == 1:
        for name, side in zip(SIDES, result.sides, strict=True):
            rows.append((f"{name} wins", _percent(side.solo.estimate())))
        score += ", paired by deal"
    elif terms.players > 2:
        score += f" against {terms.rivals} copies of B; an equal share is {1 / terms.players:.1%}"
    rows.append(("Score", score))
    rows.append(("Elo", "{:+} (95%: {:+} to {:+})".format(*map(round, elo))))
    if terms.sprt:
        accepted = {"H0": "accepts H0", "H1": "accepts H1", None: "undecided"}[verdict(result.llr)]
        hypotheses = f"H0 is {terms.sprt.elo0:+g} Elo, H1 is {terms.sprt.elo1:+g}"
        rows.append(("SPRT", f"{accepted} ({hypotheses}; {_llr(result)})"))
    for name, side in zip(SIDES, result.sides, strict=True):
        rows.append((f"{name} used", _effort(side)))
    a, b = (side.forfeits for side in result.sides)
    rows.append(("Forfeits", f"{a:,} by A, {b:,} by B" if result.forfeits else "none"))
    return "\n".join(f"{label:<9} {text}" for label, text in rows)


def standing(result: MatchResult) -> str:
    """A few words to go beside a progress bar."""
    if not result.deals:
        return ""
    return (
        f"{result.score.value:.1%} {_llr(result)}" if result.terms.sprt else _percent(result.score)
    )


def _percent(estimate: Estimate) -> str:
    return "{:.1%} (95%: {:.1%} to {:.1%})".format(*estimate)


def _llr(result: MatchResult) -> str:
    return f"LLR {result.llr:+.2f}, decided at +/-{BOUND:.2f}"


def _variant(result: MatchResult) -> str:
    terms = result.terms
    rules = f"rules={terms.rules}" if terms.rules else "standard rules"
    components = f", components from {terms.components}" if terms.components else ""
    return f"{terms.game}, {plural(terms.players, 'player')}, {rules}{components}"


def _games(result: MatchResult) -> str:
    how = "by both" if result.terms.players == 1 else "from every seat"
    text = (
        f"{result.games:,}: {plural(result.deals, 'deal')} played {how}, seed {result.terms.seed}"
    )
    if result.round_limits:
        text += f"; {result.round_limits:,} scored at the round limit"
    return text


def _effort(side: Side) -> str:
    seconds, nodes = side.effort.seconds_per_move, side.effort.nodes_per_move
    if seconds is None:
        return "no timed moves"
    return f"{seconds * 1000:,.3f} ms{'' if nodes is None else f' and {nodes:,.0f} nodes'} a move"
