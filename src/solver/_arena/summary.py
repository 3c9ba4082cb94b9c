"""A match result in words."""

from solver._arena.config import SIDES
from solver._arena.ratings import BOUND, Estimate, verdict
from solver._arena.results import MatchResult, Side
from solver.text import plural


def summary(result: MatchResult) -> str:
    config, elo = result.config, result.elo
    rows = [(name, str(player)) for name, player in zip(SIDES, config.sides, strict=True)]
    rows += [("Game", _variant(result)), ("Games", _games(result))]
    score = f"{_percent(result.score)} for A"
    if config.players == 1 and result.deals:
        for name, side in zip(SIDES, result.sides, strict=True):
            rows.append((f"{name} wins", _percent(side.solo.estimate())))
        score += ", paired by deal"
    elif config.players > 2:
        score += f" against {config.rivals} copies of B; an equal share is {1 / config.players:.1%}"
    rows.append(("Score", score))
    rows.append(("Elo", "{:+} (95%: {:+} to {:+})".format(*map(round, elo))))
    if config.sprt and (llr := result.llr) is not None:
        accepted = {"H0": "accepts H0", "H1": "accepts H1", None: "undecided"}[verdict(llr)]
        hypotheses = f"H0 is {config.sprt.elo0:+g} Elo, H1 is {config.sprt.elo1:+g}"
        bounds = f"LLR {llr:+.2f}, decided at +/-{BOUND:.2f}"
        rows.append(("SPRT", f"{accepted} ({hypotheses}; {bounds})"))
    for name, side in zip(SIDES, result.sides, strict=True):
        rows.append((f"{name} used", _effort(side)))
    a, b = (side.forfeits for side in result.sides)
    rows.append(("Forfeits", f"{a:,} by A, {b:,} by B" if result.forfeits else "none"))
    return "\n".join(f"{label:<9} {text}" for label, text in rows)


def _percent(estimate: Estimate) -> str:
    return "{:.1%} (95%: {:.1%} to {:.1%})".format(*estimate)


def _variant(result: MatchResult) -> str:
    config = result.config
    rules = f"rules={config.rules}" if config.rules else "standard rules"
    components = f", components from {config.components}" if config.components else ""
    return f"{config.game}, {plural(config.players, 'player')}, {rules}{components}"


def _games(result: MatchResult) -> str:
    how = "by both" if result.config.players == 1 else "from every seat"
    text = (
        f"{result.games:,}: {plural(result.deals, 'deal')} played {how}, seed {result.config.seed}"
    )
    if result.round_limits:
        text += f"; {result.round_limits:,} scored at the round limit"
    return text


def _effort(side: Side) -> str:
    seconds, nodes = side.effort.seconds_per_move, side.effort.nodes_per_move
    if seconds is None:
        return "no timed moves"
    return f"{seconds * 1000:,.3f} ms{'' if nodes is None else f' and {nodes:,.0f} nodes'} a move"
