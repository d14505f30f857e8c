"""The cluer's aid, Play, and a model's parameters on the Design page."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from codenames_core.game.board import Board
from codenames_core.players import registry
from codenames_core.players.base import Context
from codenames_core.players.moves import give_clues
from codenames_core.reporting.figures import word_map
from codenames_core.vectors.space import load_space
from pages.panels.board_sources import dealt
from tests.browser.acts import button, choose, download, download_rows, go, settled
from tests.helpers import draft
from tests.small_vectors import write_vectors
from tests.stand_in import StandIn

pytestmark = pytest.mark.browser
PAID = """
from typing import Literal
from codenames_core.players import Proposal, Spymaster

class Paid(Spymaster):
    name = "paid"
    uses_vectors = False
    costly = True
    word: str = "zebra"
    ending: Literal["", "fish"] = ""
    loud: bool = False
    tries: int = 1
    heat: float | None = None

    def propose(self, board, number, context):
        with open("calls", "a") as calls:
            calls.write("x")
        yield Proposal(self.word + self.ending, board.targets or board.team[: number or 1])
"""


def card(page, word):
    return page.locator(".cards").get_by_text(word, exact=True)


def enter(page, label, value):
    page.get_by_label(label, exact=True).filter(visible=True).fill(value)
    page.keyboard.press("Enter")


def use_vectors(page, label, name):
    box = page.get_by_test_id("stMultiSelect").filter(has_text=label).filter(visible=True)
    expect(box).to_be_visible()
    for clear in box.get_by_role("button", name="Clear all").all():
        clear.click()
    settled(page)
    box.get_by_role("combobox").fill(name)
    page.get_by_role("option", name=name).first.click()
    page.keyboard.press("Escape")
    settled(page)


def unfold(page, title):
    """Open an expander and let it come to rest, because a list of options closes when the page moves."""
    expander = page.get_by_test_id("stExpander").filter(has_text=title)
    expander.get_by_text(title).click()
    expect(expander.get_by_test_id("stExpanderDetails")).to_be_visible()
    page.wait_for_function("box => !box.getAnimations({subtree: true}).length", arg=expander.element_handle())
    expander.scroll_into_view_if_needed()
    settled(page)


def listed(page, place):
    return page.locator("ol.advice").nth(place).locator("b")


def test_the_aid_follows_a_typed_board_and_sends_a_clue_to_a_study(tmp_path, serve, new_page):
    vectors = write_vectors(tmp_path / "v.txt")
    with Lab() as lab:
        draft(lab, 2)
    page = new_page(serve(env={"HF_HOME": str(tmp_path / "hub")}).link)
    go(page, "Cluer's aid")
    expect(page.get_by_text("The first use downloads minilm (90 MB).")).to_be_visible()
    use_vectors(page, "Vectors", "v.txt")
    expect(page.locator("ol.advice")).to_have_count(3, timeout=240_000)  # read by a child process of low priority

    button(page, "Type or paste").click()
    typed = {"Blue words": "acorn, alarm", "Red words": "album\nalmond\nangle\nankle", "Assassin": "antenna"}
    for label, words in (typed | {"Neutral words, or the whole board": "<b>*zq*</b>"}).items():
        page.get_by_label(label, exact=True).fill(words)
    button(page, "Use these words").click()
    expect(page.locator(".cards button")).to_have_count(8)
    expect(page.get_by_text("The vectors do not know <B>*ZQ*</B>.")).to_be_visible()
    page.get_by_role("radio", name="Red").click()
    expect(card(page, "album")).to_be_enabled()
    page.get_by_label("ankle is in play").click()
    expect(page.locator(".heat thead .cell")).to_have_count(7)
    for count, word in enumerate(("album", "almond"), start=1):
        card(page, word).click()
        expect(page.locator(".cards .target")).to_have_count(count)

    red = ("album", "almond", "angle")
    board = Board("", ("acorn", "alarm", *red, "antenna"), red, ("acorn", "alarm"), ("antenna",), red[:2])

    def expected(name, **parameters):
        clues = give_clues(registry.spymaster(name, parameters), board, None, Context(["v.txt"]), pytest.fail, 5)
        return [clue.word for clue in clues]

    for place, name in enumerate(("pragmatic", "somers", "utility")):
        expect(listed(page, place)).to_have_text(expected(name))
    closeness = round(100 * vectors[expected("pragmatic")[0]] @ vectors["album"])
    expect(page.locator(".heat td").first).to_have_text(str(closeness))
    page.get_by_role("tab", name="Send to a study").click()
    offered = page.get_by_test_id("stSelectbox").filter(has=page.get_by_role("combobox", name="Clue", exact=True))
    expect(offered.get_by_role("combobox")).to_have_value(
        re.compile(rf"{expected('pragmatic')[0].upper()} 2 \(pragmatic")
    )
    page.get_by_text("Tune somers").click()
    page.get_by_role("slider", name="Weight of ALBUM").press("End")
    assert expected("somers", weights={"album": 2}) != expected("somers")
    expect(listed(page, 1)).to_have_text(expected("somers", weights={"album": 2}))
    page.get_by_text("Tune utility").click()
    expect(page.get_by_text("Chance of a pick")).to_be_visible()
    page.get_by_role("slider", name="Assassin penalty").press("Home")
    expect(listed(page, 2)).to_have_text(expected("utility", assassin_penalty=0))

    enter(page, "Your clue", "albums")
    expect(page.get_by_text("ALBUMS is a form of ALBUM")).to_be_visible()
    enter(page, "Your clue", mine := expected("pragmatic")[2])
    expect(page.get_by_role("row", name="pragmatic 3 ")).to_be_visible()
    picks = sorted(board.words, key=lambda word: -vectors[word] @ vectors[mine])[:2]
    expect(page.locator(".chips .chip")).to_contain_text(picks)

    page.get_by_role("tab", name="Look up").click()
    enter(page, "Word", "acorn")
    expect(page.get_by_role("columnheader", name="Neighbour")).to_be_visible()
    enter(page, "Its distance to", "alarm")
    expect(page.locator(".figures dd").first).to_have_text(f"{1 - vectors['acorn'] @ vectors['alarm']:.3f}")
    if word_map.is_available():
        page.get_by_role("tab", name="Map").click()
        button(page, "Draw the map").click()
        expect(page.locator(".js-plotly-plot").get_by_text("ANTENNA")).to_be_visible()
    page.get_by_role("tab", name="Send to a study").click()
    button(page, "Send to the study").click()
    expect(page.get_by_text(f"Stored {mine.upper()} in 'study': condition 'mine', board 3.")).to_be_visible()

    button(page, "From a study").click()
    button(page, "Use this board").click()
    expect(page.locator(".cards button")).to_have_count(25)
    go(page, "Clues")
    page.get_by_text("Show these clues now").click()
    (row,) = download_rows(page, "Download these clues")
    assert (row["clue"], row["targets"], row["clue_origin"]) == (mine, "album|almond", "human")


def test_a_plug_in_gets_its_own_controls_and_a_costly_one_waits_to_be_asked(tmp_path, serve, new_page):
    write_vectors(tmp_path / "v.txt")
    load_space(["v.txt"])
    (tmp_path / "paid.py").write_text(PAID)
    with Lab() as lab:
        draft(lab, 2)
    page = new_page(serve(env={"CODENAMES_LAB_PLUGINS": "paid.py"}).link)
    go(page, "Cluer's aid")
    use_vectors(page, "Vectors", "v.txt")
    expect(page.locator("ol.advice")).to_have_count(3)
    use_vectors(page, "Methods", "paid")
    unfold(page, "Tune paid")
    choose(page, "Ending", "fish")
    assert not (tmp_path / "calls").exists()
    button(page, "Ask paid for clues").click()
    expect(page.get_by_text("The method paid may cost money")).to_be_visible()
    assert not (tmp_path / "calls").exists()
    button(page, "Go ahead").dblclick()
    expect(listed(page, 0)).to_have_text(["zebrafish"])
    enter(page, "Your clue", "time")
    expect(page.get_by_text("would pick")).to_be_visible()
    assert (tmp_path / "calls").read_text() == "x"

    go(page, "Design")
    choose(page, "Its clues", "Model: somers")
    button(page, "Add condition").click()
    unfold(page, "Parameters and vectors")
    page.get_by_role("group", name="c", exact=True).get_by_role("slider").press("End")
    page.get_by_label("Weights (JSON)", exact=True).fill('{"acorn": 2}')
    use_vectors(page, "Vectors", "glove-6b")
    button(page, "Save parameters").click()
    expect(page.get_by_text("The first use downloads glove-6b (862 MB).")).to_be_visible()
    saved = tomllib.loads(download(page, "Download protocol")[1].decode())["conditions"][-1]
    assert (saved["parameters"], saved["vectors"]) == ({"c": 20, "weights": {"acorn": 2}}, ["glove-6b"])


def test_a_person_guesses_a_models_clues_to_the_end_of_a_game(tmp_path, serve, new_page):
    write_vectors(tmp_path / "v.txt")
    load_space(["v.txt"])
    page, board = new_page(serve().link), dealt(7)
    go(page, "Play")
    use_vectors(page, "Spymasters' vectors", "v.txt")
    use_vectors(page, "Guessers' vectors", "v.txt")
    choose(page, "Red spymaster", "Model: kim")
    enter(page, "Seed", "7")
    settled(page)
    button(page, "Start the game").click()
    banner, turns = page.locator(".banner"), page.locator("ol.log li")
    expect(banner).to_contain_text("Blue guesser: a person")
    expect(page.locator(".cards .hidden")).to_have_count(25)
    expect(button(page, "End the turn")).to_be_disabled()
    card(page, board.team[0]).click()
    expect(banner).to_contain_text("blue: 8 left")
    page.reload()
    button(page, "End the turn").click()
    expect(turns).to_have_count(3)
    expect(turns.nth(1)).to_contain_text("From the model kim, to the model nearest.")
    assert "Meant for" not in page.locator("ol.log").inner_text()
    for place, word in enumerate(board.team[1:], start=2):
        card(page, word).click()
        expect(page.locator(".cards .team.played")).to_have_count(place)
        if "wins" in banner.inner_text():
            break
    expect(banner).to_contain_text("Blue wins")
    expect(page.locator(".cards .hidden")).to_have_count(0)
    expect(turns.first).to_contain_text("Meant for")


def test_four_people_play_with_a_hidden_key_until_one_picks_the_assassin(serve, new_page):
    page, board = new_page(serve().link), dealt(7)
    go(page, "Play")
    for seat in ("Blue spymaster", "Red spymaster", "Red guesser"):
        choose(page, seat, "A person")
    enter(page, "Seed", "7")
    settled(page)
    button(page, "Start the game").click()
    expect(page.locator(".cards .hidden")).to_have_count(25)
    page.get_by_text("Show the key").click()
    expect(page.locator(".cards .team")).to_have_count(9)
    enter(page, "Your clue", board.words[0])
    expect(page.get_by_role("alert")).to_contain_text("is on the board")
    enter(page, "Your clue", "zzz")
    expect(page.locator(".banner")).to_contain_text("up to 3 guesses left")
    expect(page.locator(".cards .hidden")).to_have_count(25)
    for place, word in enumerate(board.team[:3], start=1):
        card(page, word).click()
        expect(page.locator(".cards .played")).to_have_count(place)
    expect(page.locator(".banner")).to_contain_text("Red spymaster: a person")
    settled(page)
    enter(page, "Your clue", "yyy")
    card(page, board.assassin[0]).click()
    expect(page.locator(".banner")).to_contain_text("Blue winsRed picked the assassin.")
    button(page, "New game").click()
    expect(button(page, "Start the game")).to_be_visible()


def test_the_clues_page_says_what_a_language_model_would_cost_and_asks(serve, new_page):
    with StandIn() as server:
        parameters = {"base_url": server.url, "model": "dear-model"}
        with Lab() as lab:
            draft(lab, 2, conditions=[{"name": "ai", "source": "model", "spymaster": "llm", "parameters": parameters}])
        page = new_page(serve().link)
        go(page, "Clues")
        button(page, "Generate model clues").click()
        expect(page.get_by_text(f"'dear-model' at {server.url}")).to_contain_text("at most 6 requests")
        assert server.requests == []
        button(page, "Go ahead").click()
        expect(page.get_by_text("2 of 2 boards clued")).to_be_visible(timeout=120_000)
        assert len(server.requests) == 2
