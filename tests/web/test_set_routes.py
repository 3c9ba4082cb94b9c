"""What the routes for sets refuse, and that a refusal changes nothing."""

from base64 import b64encode
from pathlib import Path

import pytest

import solver
from web.client import Refused

SAMPLE = Path(__file__).parents[1] / "samples" / "lydia-set-2.toml"


def upload(client, data, file="box.toml"):
    return client.ask("set_import", data=b64encode(data).decode(), file=file)


@pytest.fixture
def opened(client):
    return client.ask("set_open", name=upload(client, SAMPLE.read_bytes()))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"partial": False}, "a whole box has more cards under “start”"),
        ({"gold": [{"cost": "13c"}]}, "13 goods, and the limit is 12"),
        ({"gold": [{"cost": ["1c", None]}]}, "not a TOML file"),
        ({"gold": 3}, "expected a list"),
        ({"game": "glass"}, "the file is for 'glass'"),
        ({'a = 1\n"b"': 1}, "unknown key"),
        ({"self": 1}, "unknown key"),
        ({"title": "x" * 61}, "the limit is 60"),
        ({"title": "\ud800"}, "cannot be printed"),
    ],
)
def test_an_impossible_edit_is_refused(client, opened, changes, message):
    with pytest.raises(Refused, match=message):
        client.ask("set_edit", name="lydia-1", revision=opened["revision"], changes=changes)
    assert client.ask("set_open", name="lydia-1") == opened


def test_an_edit_from_a_stale_tab_is_refused(client, opened):
    stale = {"name": "lydia-1", "revision": opened["revision"]}
    saved = client.ask("set_edit", **stale, changes={"gold": []})
    with pytest.raises(Refused, match="changed elsewhere"):
        client.ask("set_edit", **stale, changes={"silver": []})
    assert client.ask("set_open", name="lydia-1") == saved


def test_a_set_is_imported_once_and_a_differing_one_gets_another_title(client, opened):
    assert upload(client, SAMPLE.read_bytes()) == "lydia-1"
    other = upload(client, SAMPLE.read_bytes().replace(b"points = 12", b"points = 13"))
    assert client.ask("set_open", name=other)["title"] == "Kitchen table 2"
    with pytest.raises(Refused, match=r"game\.txt: not a TOML file"):
        upload(client, str(solver.new()).encode(), "game.txt")


def test_only_a_kept_set_can_be_dealt_from(client):
    with pytest.raises(Refused, match="no set is called"):
        client.ask("deal", game="lydia", set=str(SAMPLE))


def test_a_damaged_set_is_listed_with_its_fault_and_its_games_still_open(client, opened):
    position = client.ask("deal", game="lydia", set="lydia-1")["text"]
    solver.SetStore().find("lydia-1").path.write_text("game = ")
    assert "Not a TOML file" in client.ask("sets")[0]["problem"]
    assert client.ask("study", start=position)["view"]["text"] == position


def test_a_card_added_to_the_set_of_a_file_makes_a_kept_set(serve):
    client = serve(components=[SAMPLE])
    position = client.ask("deal", game="lydia")["text"]
    added = client.ask("set_add_card", position=position, key="gold", entry={"cost": "4c"})
    assert (added["card"]["name"], client.ask("sets")[0]["cards"]) == ("gold5", 23)
    assert client.ask("study", start=position)["corrected_set"] == "Kitchen table"
