"""Measures whether a component set plays well: python tests/lydia/balance.py [--components FILE]

A trick narrows a player's moves, and the same search as its rival's chooses among those left.
"""

from statistics import mean, stdev

import click

from solver import Engine
from solver._games.chance import Deal
from solver._model.position import advance, deal
from solver._web.views import view_of


def prefer(wanted):
    return lambda choices, scene: [c for c in choices if wanted(c, scene)] or choices


def shun(unwanted):
    return prefer(lambda choice, scene: not unwanted(choice, scene))


def both(first, second):
    return lambda choices, scene: second(first(choices, scene), scene)


def buys(*words):
    """Whether a choice buys a card of one of these kinds, or one whose text has such a phrase."""

    def test(choice, scene):
        cards = [card for side in scene["sides"] for card in side]
        card = next((card for card in cards if card["name"] == choice.get("card")), None)
        return card is not None and any(w == card["kind"] or w in card["short"] for w in words)

    return test


def says(*verbs):
    return lambda choice, scene: choice["verb"] in verbs


def most_coins(choices, scene):
    return choices[-1:] if scene["phase"] == "convert" else choices


def lydians(choice, scene):
    return choice["verb"] == "take" and choice["merchant"] == "lydian"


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
    engine = Engine(seed=seed, searcher="expectimax", evaluator="heuristic")
    while position.turn:
        moves = position.moves()
        if position.turn in tricks and len(moves) > 1:
            scene = view_of(position)["scene"]
            allowed = {choice["move"] for choice in tricks[position.turn](scene["choices"], scene)}
            moves = [move for move in moves if str(move) in allowed]
        if len(moves) > 1:
            moves = [engine.analyse(position, nodes=nodes, moves=moves, thorough=False).best]
        position = advance(position, moves[0], luck)[0]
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
        scenes = [view_of(end)["scene"] for end in ends]
        rounds = [scene["round"] - (scene["trigger"] == 1) for scene in scenes]
        click.echo(
            f"{players} players {rules}: {sum(bool(s['trigger']) for s in scenes)} of {games} "
            f"triggered; rounds {mean(rounds):.1f}, at most {max(rounds)}; "
            f"best score {mean(max(x['score'] for x in s['seats']) for s in scenes):.0f}; "
            f"trigger wins {mean(map(share, ends, (s['trigger'] for s in scenes))):.0%}; "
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
