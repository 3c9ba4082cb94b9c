"""Measures whether a component set plays well: python tests/lydia/balance.py [--components FILE]

A trick narrows a player's moves, and the same search as its rival's chooses among those left.
"""

from statistics import mean, stdev

import click

import solver
from solver._games.chance import Deal
from solver._model.position import deal


def prefer(wanted):
    return lambda moves: [move for move in moves if wanted(move.parts)] or moves


def shun(unwanted):
    return prefer(lambda parts: not unwanted(parts))


def both(first, second):
    return lambda moves: second(first(moves))


def buys(*words):
    """Whether a move buys a card of one of these kinds, or one whose text has such a phrase."""
    return lambda parts: (
        parts.action == "buy"
        and any(word == parts.card.kind or word in parts.card.shorthand for word in words)
    )


def says(action):
    return lambda parts: parts.action == action


def most_coins(moves):
    return moves[-1:] if moves[0].parts.action == "convert" else moves


def lydians(parts):
    return parts.action == "take" and parts.merchant == "lydian"


TRICKS = {
    "rush: silver cards only, develop at every chance": both(
        shun(buys("gold", "purple")), prefer(says("develop"))
    ),
    "every bonus goes on influence": prefer(says("influence")),
    "take every Lydian, convert everything": both(prefer(lydians), most_coins),
    "purple cards only": both(shun(buys("silver", "gold")), prefer(buys("purple"))),
    "purple cards first": prefer(buys("purple")),
    "gold cards first": prefer(buys("gold")),
    "cards that count the bag first": prefer(buys("in bag")),
    "cards that count goods first": prefer(buys("held")),
    "cards that count cards of a colour first": prefer(buys(" card")),
}


def play(players, rules, components, seed, nodes, tricks):
    """The last position of a game in which some seats keep to a trick."""
    luck = Deal(seed)
    position = deal("lydia", players, rules, components, luck)
    engine = solver.Engine(seed=seed, searcher="expectimax", evaluator="heuristic")
    while position.turn:
        moves = position.moves()
        if position.turn in tricks and len(moves) > 1:
            moves = tricks[position.turn](moves)
        if len(moves) > 1:
            moves = [engine.analyse(position, nodes=nodes, moves=moves, thorough=False).best]
        position = position.play(moves[0], luck)
    return position


def share(position, seat):
    return (seat in position.winners) / len(position.winners)


@click.command()
@click.option("--components", type=click.Path(exists=True))
@click.option("--games", default=100)
@click.option("--nodes", default=600)
def main(components, games, nodes):
    for players, rules in ((2, ""), (3, ""), (4, ""), (2, "croesus,courtyards,guild")):
        ends = [play(players, rules, components, seed, nodes, {}) for seed in range(games)]
        boards = [end.board for end in ends]
        rounds = [board.round - (board.trigger == 1) for board in boards]
        click.echo(
            f"{players} players {rules}: {sum(bool(b.trigger) for b in boards)} of {games} "
            f"triggered; rounds {mean(rounds):.1f}, at most {max(rounds)}; "
            f"best score {mean(max(end.scores) for end in ends):.0f}; "
            f"trigger wins {mean(map(share, ends, (b.trigger for b in boards))):.0%}; "
            f"p1 wins {mean(share(end, 1) for end in ends):.0%}"
        )
    for name, trick in TRICKS.items():
        shares = [
            share(play(2, "", components, game // 2, nodes, {seat: trick}), seat)
            for game in range(games)
            for seat in [1 + game % 2]
        ]
        click.echo(f"{name}: {mean(shares):.0%} ± {196 * stdev(shares) / games**0.5:.0f}")


if __name__ == "__main__":
    main()
