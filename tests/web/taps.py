"""The moves of Lions of Lydia and City of Glass, as a person makes them on the board."""

from web.clicks import prompt, spot


def _answer(page, move):
    prompt(page).locator(f'[data-move="{move}"]').click()


def tap_lydia(page, move):
    parts, board = move.parts, move.position.board
    if parts.card:
        spot(page, f"card:{parts.card.name}").click()
        for name in parts.card.cost:
            plain = page.locator(f'.pay.{name}[aria-pressed="false"]')
            while board.phase == "shop" and name != "coin" and plain.count() > parts.payment[name]:
                plain.first.click()
        _answer(page, move)
    elif parts.action == "take" and parts.place == "fountain":
        spot(page, f"merchant:{parts.merchant}").click()
    elif parts.action in ("place", "king", "take"):
        spot(page, f"place:{parts.place}").click()
        if sum(other.parts.place == parts.place for other in move.position.moves()) > 1:
            _answer(page, move)
    else:
        _answer(page, move)


def tap_glass(page, move):
    parts = move.parts
    kind = "noble" if parts.row == "nobles" else "contract"
    for slot in filter(None, (parts.from_slot, parts.slot)):
        spot(page, f"{kind}:{slot}").click()
    if parts.action not in ("bid", "move"):
        _answer(page, move)
