"""The rules and modules of Lions of Lydia in words."""

from solver._core.rules import ROUNDS
from solver._games.lydia.board import Board, Stage
from solver._games.presentation import Option, Rulebook, in_force, section
from solver._text import listing, plural

OPTIONS = (
    Option(
        "croesus",
        "King Croesus",
        "The king's gate offers one more resource, and whoever goes there moves him on.",
    ),
    Option(
        "courtyards",
        "Courtyards",
        "You keep a spare merchant, and may swap it for the one that you draw.",
    ),
    Option(
        "guild",
        "Craftsmen's Guild",
        "Craftsmen join the merchants. At a gate, one acts as any merchant that is there.",
    ),
    Option(
        "pairs-first",
        "Pairs first",
        "A pair reaches the fountain before you take a merchant, so you can take one of them.",
    ),
)


def rulebook(title: str, board: Board, custom_set: str | None) -> Rulebook:
    rules, most = board.rules, board.resource_limit
    pairs = "Two like merchants at a gate both go to the fountain."
    take = "Take a merchant from the fountain into your bag. If it is empty, take one from a gate."
    sections = (
        section(
            "The aim",
            "Send merchants to the city's gates for resources, and spend those on cards. When "
            f"someone has developed {board.target} cards the game ends, and the most points win.",
        ),
        section(
            "On your turn",
            "Draw one of the four merchants in your bag.",
            "You may swap it for the one in your courtyard." * ("courtyards" in rules),
            "Place it at a gate to earn, or at the fountain to shop.",
            *((pairs, take) if "pairs-first" in rules else (take, f"Last of all: {pairs.lower()}")),
        ),
        section(
            "At a gate",
            "Gain one resource of the gate's colour, and one in the colour of each merchant there, "
            "yours included. The golden Lydian merchants give none.",
            "Each of your cards that shows the merchant you placed and this gate pays as well.",
            (
                "A craftsman needs a gate where someone stands. It copies a merchant there, earns "
                "as that merchant would, and leaves with it as a pair."
            )
            * ("guild" in rules),
            (
                "If the king is there, you may take one more resource of the gate's colour. "
                "Either way, move him to another gate."
            )
            * ("croesus" in rules),
            f"Each resource that rises to {most} earns a bonus: move up the influence track, or "
            "develop one of your cards free.",
            "If a Lydian is there, you may turn resources of the gate's colour into coins, "
            "one for one.",
            f"You can hold {most} of each resource and {board.coin_limit} coins. More is lost.",
        ),
        section(
            "At the fountain",
            "Buy any number of cards, all from one side of the market, up to the limit that your "
            "influence sets. Your start card counts towards it. The market is never refilled.",
            "Develop your cards by paying their cost again. That doubles what they pay and score.",
            "A coin stands for any resource, but nothing stands for a coin.",
            "Buying a gold card frees the Lydian on it, who goes to the fountain. Purple cards "
            "score for what you have at the end; some count your cards of one colour.",
        ),
        section("The influence track", *map(_step, range(len(board.track)), board.track)),
        section(
            "The end",
            f"The first player with {board.target} developed cards finishes the turn, and each "
            "rival has one more.",
            "You score your cards and your step of the influence track. The player who ended the "
            "game also scores a point for each coin.",
            "A tie goes to the most influence, then to the most resources and coins, and after "
            f"that the win is shared. A game that lasts {ROUNDS} rounds is scored without coins.",
        ),
        section(
            "About these rules",
            "They come from a published summary and from reviews, with our own rulings where "
            "those are silent, so the printed rules may differ.",
            "The cards and the track are a stand-in, not the published ones." * board.stand_in,
        ),
    )
    return Rulebook(title, in_force(OPTIONS, rules), custom_set, sections)


def _step(number: int, stage: Stage) -> str:
    facts = [f"own up to {plural(stage.limit, 'card')}" if stage.limit else "no limit on cards"]
    gifts = [plural(stage.coins, "coin")] * bool(stage.coins)
    if gifts := gifts + ["a Lydian for the fountain"] * stage.lydian:
        facts.append(f"{listing(gifts)} on arrival")
    if stage.points:
        facts.append(f"{plural(stage.points, 'point')} if you end there")
    return f"{f'Step {number}' if number else 'At the start'}: {'; '.join(facts)}."
