"""Games for the coach whose mistakes are known."""

from base64 import b64encode

from web.games import splendor

WIN, OTHER_WIN = "buy 3w7k", "buy 7g3r"


def last_chance(bonuses="7w"):
    """Seat 2 wins by buying 3w7k. After anything else, seat 1 buys 7w and wins."""
    return splendor(p1=f"-/{bonuses}/14/-", p2="3w4k/3k/11/-", turn=2)


def game(number=1, move="take ugr", rival="Bob", player="Ann"):
    """The player, in seat 2, makes one move. Each number gives another position and day."""
    tags = f"p1: {rival}\np2: {player}\ndate: 2030-01-{number:02}"
    return f"{last_chance(f'7w{number}r')}\n{tags}\n{move}\n"


def other_game():
    """Ann misses OTHER_WIN, so that this is no repeat of the puzzle in `game`."""
    position = splendor(p1="-/7w/14/-", p2="4g3r/3g/10/-", turn=2)
    return f"{position}\np1: Bob\np2: Ann\ntake wuk\n"


def keep(client, text, file="game.txt"):
    return client.ask("import_file", file=file, data=b64encode(text.encode()).decode())


def reviewed(client, text, depth="normal"):
    return client.ask("review", name=keep(client, text)["name"], depth=depth)
