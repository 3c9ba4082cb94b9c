"""A match result in words."""

from solver._arena.config import SIDES
from solver._arena.origins import Origin
from solver._arena.ratings import BOUND, Estimate, verdict
from solver._arena.results import MatchResult, Side
from solver.text import listing, plural


def summary(result: MatchResult) -> str:
    config = result.config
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
    caveat = ", decided by forfeits" * result.decided_by_forfeits
    rows.append(("Elo", _elo(result.elo) + caveat))
    adjusted = f"{_percent(result.adjusted_score)}, Elo {_elo(result.adjusted_elo)}"
    rows.append(("Less luck", adjusted))
    if config.sprt and (llr := result.llr) is not None:
        accepted = {"H0": "accepts H0", "H1": "accepts H1", None: "undecided"}[verdict(llr)]
        hypotheses = f"H0 is {config.sprt.elo0:+g} Elo, H1 is {config.sprt.elo1:+g}"
        bounds = f"LLR {llr:+.2f}, decided at +/-{BOUND:.2f}"
        rows.append(("SPRT", f"{accepted} ({hypotheses}; {bounds}){caveat}"))
    for name, side in zip(SIDES, result.sides, strict=True):
        rows.append((f"{name} used", _effort(side)))
    rows.append(("Forfeits", _forfeits(result)))
    rows.append(("Networks", _networks(result)))
    rows += [("Played by", _origin(origin)) for origin in result.origins]
    return "\n".join(f"{label:<9} {text}" for label, text in rows)


def _percent(estimate: Estimate) -> str:
    return "{:.1%} (95%: {:.1%} to {:.1%})".format(*estimate)


def _elo(estimate: Estimate) -> str:
    return "{:+} (95%: {:+} to {:+})".format(*map(round, estimate))


def _forfeits(result: MatchResult) -> str:
    counts = []
    for name, side in zip(SIDES, result.sides, strict=True):
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in side.causes.most_common())
        counts.append(f"{side.forfeits:,} by {name}{causes and f' ({causes})'}")
    return ", ".join(counts) if result.forfeits else "none"


def _networks(result: MatchResult) -> str:
    known = next((origin.networks for origin in result.origins if origin.networks), {})
    uses = {side.upper(): network for side, network in known.items() if network}
    users: dict[str, list[str]] = {}
    for user, network in {**uses, "luck": result.luck_network}.items():
        users.setdefault(str(network), []).append(user)
    return "; ".join(f"{network} for {listing(names)}" for network, names in users.items())


def _origin(origin: Origin) -> str:
    if origin.version is None:
        return "an earlier release, which kept no note of its networks or machine"
    return f"solver {origin.version} on {origin.machine}"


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
    if given := len(result.config.starts):
        some = f"the first {result.deals:,} of " if result.deals < given else ""
        text += f"; from {some}{plural(given, 'given position')}"
    if result.resumed:
        text += f"; {result.resumed:,} read from the folder"
    if result.round_limits:
        text += f"; {result.round_limits:,} scored at the round limit"
    return text


def _effort(side: Side) -> str:
    seconds, nodes = side.effort.seconds_per_move, side.effort.nodes_per_move
    if seconds is None:
        return "no timed moves"
    return f"{seconds * 1000:,.3f} ms{'' if nodes is None else f' and {nodes:,.0f} nodes'} a move"
