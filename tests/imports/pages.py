"""Writes seeded games as Board Game Arena and Spendee store them."""

import json
import random
from email.message import EmailMessage
from functools import cache
from html import escape

import solver
from solver._formats.imports import spendee
from solver._games.splendor.cards import CARD_NUMBERS, CARDS
from solver._games.splendor.gems import COLOURS, read_gems

NAMES = ("Ann", "Борис", "Chen Li", "Dee")
ACCOUNTS = (90417, 80233, 70951, 60389)  # by seat
TOKEN = "s3cr3tt0k3n"
SITE = "CSEROG"
NOBLES = [*spendee.NOBLES, "3u3g3k", "4w4r"]


@cache
def _game(players, seed, rules, style):
    rng = random.Random(seed)
    record = solver.Record(solver.new("splendor", players, seed, rules=rules))
    while not record.over and record.end.ply < 400:
        moves = record.position.moves()
        buys = [move for move in moves if move.parts.action == "buy"]
        if style == "cheap":  # empties the first deck, and draws nobles
            buys = [move for move in buys if move.parts.level == 1] or buys
        if style == "hoard":  # buys only when it must, so that the bank runs dry
            moves, buys = [move for move in moves if move not in buys] or moves, []
            moves = [move for move in moves if not move.parts.returned] or moves
        record.play(rng.choice(buys or moves), rng)
    return str(record)


def game(players=2, seed=1, rules="", style="", turns=None):
    record = solver.loads(_game(players, seed, rules, style))
    if turns is not None:
        record.remove(record.mainline()[turns])
    return record


def letters(name):
    return "".join(c * n for c, n in zip(SITE, read_gems(name, "").values(), strict=True))


def piece(name, location, owner=0):
    number = NOBLES.index(name) + 1 if location == "nobles" else CARD_NUMBERS[name] + 1
    return {"id": str(number), "type": str(number), "location": location, "location_arg": owner}


def by_id(pieces):
    return {one["id"]: one for one in pieces} or []


def coins(gems, sign=1):
    return {colour: sign * n for colour, n in zip(SITE, gems.values(), strict=True)}


def won(record, seat):
    """The cards and the nobles."""
    parts = [node.move.parts for node in record.mainline() if node.seat == seat]
    cards = [part.card.name for part in parts if part.action == "buy"]
    return cards, [part.noble.name for part in parts if part.noble]


def setup(record, viewer=1, old=False):
    """The table at the end of the record."""
    board, players = record.position.board, {}
    accounts = ACCOUNTS[: len(board.players)]
    for player, account in zip(board.players, accounts, strict=True):
        cards, nobles = won(record, player.seat)
        players[str(account)] = {
            "name": NAMES[player.seat - 1],
            "score": str(player.points),
            "coins": {colour: str(n) for colour, n in coins(player.tokens).items()},
            "cards_played": by_id(piece(card, "table") for card in cards),
            "nobles_played": by_id(piece(noble, "nobles") for noble in nobles),
            "nb_cards_hidden": {n: sum(r.level == n for r in player.reserved) for n in (1, 2, 3)},
        }
    market = {
        f"row_{n}": {
            "cards": by_id(piece(card.name, f"market_{n}") for card in row if card),
            "count": str(board.decks[n - 1]),
        }
        for n, row in enumerate(board.market, 1)
    }
    market["nobles"] = by_id(piece(noble.name, "nobles") for noble in board.nobles)
    market["pool"] = coins(board.bank)
    hand = [held.card.name for held in board.players[viewer - 1].reserved]
    faces = {
        n + 1: {"lvl": card.level, "type": COLOURS.index(card.bonus), "points": card.points}
        | {"cost": letters(card.name)}
        for n, card in enumerate(CARDS)
    }
    expansions = () if old else ("cities", "tradings_post", "orient", "strongholds")
    return {
        "players": dict(sorted(players.items())),
        "cards_hidden": by_id(piece(card, "hand", str(-accounts[viewer - 1])) for card in hand),
        "market": market,
        "first_player": str(accounts[0]),
        "playerorder": [*accounts[viewer - 1 :], *map(str, accounts[: viewer - 1])],
        "carddb": faces | ({} if old else {201: {"lvl": 11, "type": 5, "cost": ""}}),
        "nobledb": {n: {"cost": letters(name)} for n, name in enumerate(NOBLES, 1)},
        "gamestate": {
            "id": 99 if record.over else 25,
            "active_player": str(accounts[board.mover - 1]),
        },
        **{f"expansion_{name}": "2" for name in expansions},
    }


def event(kind, seat=None, **args):
    return {"type": kind, "args": args | ({"player_id": str(ACCOUNTS[seat - 1])} if seat else {})}


def state(number, seat, args=()):
    return event("gameStateChange", id=number, active_player=ACCOUNTS[seat - 1], args=args)


def packet(*events, channel="/table/t1"):
    return {"channel": channel, "time": "1700000000", "data": list(events)}


def turn(node, viewer, old):
    seat, parts, packets = node.seat, node.move.parts, []
    drawn = [draw.parts.card.name for draw in node.draws]
    reveal = [event("revealCard", card=piece(card, f"market_{parts.level}")) for card in drawn]
    events, late = [state(42 if parts.action == "pass" else 25, seat)], []
    place = "hand" if parts.source == "reserved" else f"market_{parts.level}"
    if parts.source == "deck":
        events.append(event("reserveCard", seat, drawpile=str(parts.level)))
        if seat == viewer:
            secret = event("reserveCard", card=piece(drawn[0], f"draw_{parts.level}"))
            packets.append(packet(secret, channel=f"/player/p{ACCOUNTS[seat - 1]}"))
    elif parts.action == "reserve":
        events += [event("reserveCard", seat, card=piece(parts.card.name, place)), *reveal]
    elif parts.action == "buy":
        events.append(event("buyCard", seat, card=piece(parts.card.name, place)))
        events.append(event("coins", seat, gap=coins(parts.payment, -1)))
        (events if old else late).extend(reveal)
    if parts.gems:
        events.append(event("coins", seat, gap=coins(parts.gems)))
    if parts.returned:
        events += [state(40, seat), event("coins", seat, gap=coins(parts.returned, -1))]
    if parts.noble:
        events += [state(50, seat)] * ("noble" in str(node.move))
        events.append(event("claimNoble", seat, card=piece(parts.noble.name, "nobles")))
    if (score := node.position.scores[seat - 1]) != node.parent.position.scores[seat - 1]:
        events.append(event("updateScore", seat, score=score))
    return [packet(*events, state(75, seat), *late), *packets]


def ending(scores, table=(), **flags):
    """A flag, such as `concede`, names its seat."""
    result = [
        {"player": str(ACCOUNTS[n - 1]), "score": str(score)}
        | {flag: str(int(flags.get(flag) == n)) for flag in ("concede", "zombie")}
        for n, score in enumerate(scores, 1)
    ]
    return packet(state(99, 1, {"result": result, "table": dict(table) or []}))


def log(record, viewer=1, old=False):
    packets = [one for node in record.mainline() for one in turn(node, viewer, old)]
    return packets + [ending(record.position.scores)] * record.over


def opening(record, viewer=1, old=False):
    return setup(solver.Record(record.start), viewer, old)


def page(table, packets=None, name="splendor"):
    logs = json.dumps({"status": 1, "data": {"valid": 1, "data": packets}})
    return (
        '<!DOCTYPE html>\n<html><body><div id="game_play_area">Zoë</div>\n<script>\n'
        + ("g_archive_mode = false;" if packets is None else "g_archive_mode = true;")
        + ("" if packets is None else f"\ng_gamelogs = {logs};")
        + f'\ngameui.completesetup( "{name}", "Game", 1, {ACCOUNTS[0]}, 0, "{TOKEN}", '
        + f"{json.dumps(table)}, {{}} );\n</script></body></html>\n"
    )


def replay(record, viewer=1, old=False):
    return page(opening(record, viewer, old), log(record, viewer, old))


def frame(record):
    """A replay as the site writes it inside a frame."""
    text = replay(record).replace("g_archive_mode = true", "bgaGameData = {isArchiveMode: true}")
    for name in "bgaGameData", "g_gamelogs", "gameui":
        text = text.replace(f"\n{name}", f"\nglobalThis.{name}")
    return text


def outer_page(*frames, size=0):
    """The page around a game's frame. A real one has about 1.9 MB."""
    filler = "<p>Tournaments, news and friends</p>\n" * (size // 36)
    tags = "".join(f'<iframe id="game" src="{escape(address)}"></iframe>' for address in frames)
    link = '<a href="https://boardgamearena.com/">Home</a>'
    return f"<!DOCTYPE html>\n<html><body>{link}{filler}{tags}</body></html>\n"


def save_complete(folder, record, name="Replay"):
    """Writes a page as "Webpage, Complete" does, and gives the outer file."""
    (inner := folder / f"{name}_files").mkdir(parents=True)
    (inner / "advert.html").write_text("<html>Play more</html>")
    (inner / "frame.html").write_text(frame(record), "utf-8")
    (inner / "site.js").write_text("var site = 1;")
    (inner / "card.png").write_bytes(b"\x89PNG\0\0")
    frames = (f"./{name}_files/{file}" for file in ("advert.html", "card.png", "frame.html"))
    (path := folder / f"{name}.html").write_text(outer_page(*frames, size=1_900_000), "utf-8")
    return path


def single_file(record):
    """An MHTML save of the outer page, a picture and the frame."""
    message = EmailMessage()
    outer = outer_page("cid:frame@mhtml", size=1_900_000)
    message.add_related(outer, subtype="html", cte="quoted-printable")
    message.add_related(random.Random(1).randbytes(1_000_000), "image", "png")
    message.add_related(frame(record), subtype="html", cte="quoted-printable")
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n"))


def document(record):
    """Spendee's, for the end of the record."""
    board, number = record.position.board, spendee.CARDS.index

    def holder(gems, nobles):
        *chips, gold = gems.values()
        return {"chips": chips, "goldChips": gold, "nobles": [NOBLES.index(n) for n in nobles]}

    players = []
    for player in board.players:
        cards, nobles = won(record, player.seat)
        held = [number(one.card.name) for one in player.reserved]
        players.append(
            holder(player.tokens, nobles)
            | {"purchasedCards": [*map(number, cards)], "reservedCards": held}
        )
    bank = holder(board.bank, [noble.name for noble in board.nobles])
    bank["showedCards"] = [[card and number(card.name) for card in row] for row in board.market]
    bank["hiddenCards"] = [[3, 1, 2], [41, 40], [70]]
    now = {"currentPlayerIndex": board.mover - 1, "currentJob": "SPENDEE_REGULAR"}
    return {
        "settings": {"targetScore": str(board.target)},
        "players": [{"name": name, "userId": TOKEN} for name in NAMES[: len(players)]],
        "data": {"bank": bank, "players": players, "state": now},
    }
