"""What a person does on the page."""

from urllib.parse import urljoin


def visit(page, path):
    """A path is from the page's own folder, which in the static build is not the host's root."""
    page.goto(urljoin(page.url, f".{path}" if path.startswith("/") else path))


def press(page, name):
    button(page, name).click()


def spot(page, name):
    return page.locator(f'[data-spot="{name}"]')


def prompt(page):
    return page.locator(".prompt")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def text_box(page):
    return page.get_by_label("Position text")


def alert(page):
    return page.locator("#alert")


def copy_link(page):
    """The link reaches the clipboard only after a request."""
    page.evaluate("navigator.clipboard.writeText('')")
    press(page, "Copy link")
    while not (link := page.evaluate("navigator.clipboard.readText()")):
        assert not alert(page).inner_text()
    return link


def click_splendor_move(page, move):
    verb, target, *rest = [*move.split(), ""]
    clauses = dict(zip(rest[::2], rest[1::2], strict=False))
    kind = "deck" if target.startswith("L") else "card"
    for name in [f"gem:{gem}" for gem in target] if verb == "take" else [f"{kind}:{target}"]:
        if verb != "pass":
            spot(page, name).click()
    if not (verb == "take" and page.get_by_text("Too many tokens").count()):
        press(page, verb.capitalize())
    if page.get_by_text("How will you pay?").count():
        page.click(f'[data-answer="pay {clauses.get("pay", "least")}"]')
    for gem in clauses.get("return", ""):
        page.click(f'[data-answer="return {gem}"]')
    if "noble" in clauses:
        spot(page, f"noble:{clauses['noble']}").click()
