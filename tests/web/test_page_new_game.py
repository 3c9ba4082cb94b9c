"""A game that has no folder of scripts is played, studied and reviewed from its diagram."""

import subprocess

import pytest
from playwright.sync_api import expect
from tiny_game.build import COMMAND, environment

from web.clicks import alert, button, press, prompt, visit
from web.games import link

MUST_THROW = "pig p1=0 p2=19 pot=18 turn=1"  # holding lets p2 win with almost any roll


@pytest.fixture
def page(tab, folder):
    """The page of a server that knows Pig, which only a child process may register."""
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", "--folder", str(folder)]
    errors = []
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment()) as server,
        tab.context.browser.new_context() as context,
    ):
        try:
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.goto(server.stdout.readline().strip())
            yield page
        finally:
            server.terminate()
    assert errors == []


def test_it_is_played_against_a_bot(page):
    page.get_by_text("Pig", exact=True).click()
    press(page, "Start the game")
    expect(page.locator(".diagram")).to_contain_text("Pot: 0")
    press(page, "Hint")
    expect(page.locator(".ranking")).to_contain_text("Throw the die")
    button(prompt(page), "Throw the die").click()
    expect(page.locator(".log li").last).to_contain_text("Throw the die Roll a ")
    expect(prompt(page)).to_contain_text("Your move")
    expect(alert(page)).to_be_empty()


def test_it_is_studied_and_reviewed(page):
    visit(page, link(MUST_THROW))
    expect(page.locator(".ranking li").first).to_contain_text("Throw the die")
    for answer in ["Hold, and score 18", "Throw the die", "Roll a 5", "Hold, and score 5"]:
        button(prompt(page), answer).click()
    expect(prompt(page)).to_contain_text("Player 2 wins")
    press(page, "Export…")
    page.get_by_role("link", name="Review it").click()
    expect(page.locator(".turns li")).to_have_count(3)
    expect(page.locator(".diagram")).to_contain_text("Pot: 18")
    press(page, "Show the answer")
    expect(prompt(page)).to_contain_text("Better: Throw the die")
