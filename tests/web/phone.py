"""Run on the other host of test_lan.py: opens an address as a phone would, and enters a turn."""

import json
import sys

from playwright.sync_api import sync_playwright


def main(address, chromium, *flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        size = {"width": 390, "height": 700}
        page = browser.new_page(viewport=size, is_mobile=True, has_touch=True)
        page.set_default_timeout(60_000)
        page.on("requestfailed", lambda request: print(request.failure, file=sys.stderr))
        page.on("pageerror", lambda error: print(error, file=sys.stderr))
        seen = {"without key": page.goto(address.partition("?")[0]).status}
        seen["told"] = page.inner_text("body")
        page.goto(address + "#study")
        for gem in "wug":
            page.tap(f'[data-spot="gem:{gem}"]')
        page.get_by_role("button", name="Take", exact=True).tap()
        page.get_by_text("Player 2 to move").wait_for()
        page.reload()
        page.get_by_role("button", name="Copy link").tap()
        seen["link"] = page.get_by_label("Text to copy").input_value()
        print(json.dumps(seen))


if __name__ == "__main__":
    main(*sys.argv[1:])
