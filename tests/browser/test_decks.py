import sys

import pytest
from hearthstone.deckstrings import parse_deckstring
from playwright.sync_api import expect

from codenames_core.decks import model_files
from tests.browser.acts import button, choose, download, go, settled, upload
from tests.deck_corpus import CARDS, HEROES, ID, MARKUP, codes, trained

pytestmark = pytest.mark.browser


def attach(page, label, data):
    upload(page, "<i>mine.txt", data, label)


def find(page, label, card):
    page.get_by_role("combobox", name=label).fill(card)
    page.get_by_role("option", name=card, exact=True).click()
    settled(page)


def deck_shown(page):
    cards, (hero,), _, _ = parse_deckstring(page.get_by_test_id("stCode").inner_text().strip())
    assert sum(copies for _, copies in cards) == 30
    return dict(cards), hero


def test_from_upload_to_map_to_a_built_deck(serve, new_page):
    page = new_page(serve().link)
    go(page, "Decks")
    button(page, "Train a model").click()
    expect(page.get_by_role("alert")).to_have_text("Choose a file first.")
    attach(page, "Decks", codes() + b"\n<b>broken</b>")
    attach(page, "Card facts", CARDS)
    button(page, "Train a model").click()
    expect(page.locator(".notice.warning")).to_contain_text("line 121 ('<b>broken</b>'", timeout=180_000)
    assert len(model_files.load(download(page, "Download the model")[1]).decks) == 120

    button(page, "See the map").click()
    expect(page.locator(".legendtext")).to_have_text(["Neutral", "Druid", "Mage", "Rogue"], timeout=180_000)
    find(page, "Find a card", "Oak A")
    expect(page.locator(".table tbody tr").filter(has_text="Oak")).to_have_count(10)
    point = page.locator(".scatterlayer .trace").nth(2).locator(".point").first
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Mage")
    before = point.get_attribute("transform")
    page.get_by_role("slider", name="Perplexity").press("ArrowLeft")
    expect(point).not_to_have_attribute("transform", before, timeout=180_000)
    find(page, "Find a card", MARKUP)
    expect(page.locator("caption")).to_have_text(f"Nearest to {MARKUP}")
    expect(page.locator(".annotation-text")).to_contain_text("=<b>Dr. *Bööm*,")

    button(page, "Build a deck with this card").click()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    choose(page, "Class", "Rogue")
    expect(page.get_by_text("Rogue · 30 cards · Wild")).to_be_visible()
    expect(page.locator(".barlayer .point")).to_have_count(8)
    settled(page)
    cards, hero = deck_shown(page)
    assert hero == HEROES["ROGUE"] and cards[ID[MARKUP]] == 1
    assert dict(parse_deckstring(download(page, "Download the deck")[1].split()[-1])[0]) == cards

    page.reload()
    expect(page.locator(".legendtext")).to_have_count(4)


def test_a_saved_model_completes_a_deck_and_replaces_a_card_on_a_phone(serve, new_page):
    app = serve()
    page = new_page(app.link, viewport={"width": 390, "height": 844})
    page.goto(f"{app.url}decks")
    page.get_by_role("tab", name="Open a saved model").click()
    upload(page, "model.zip", model_files.zipped(trained()))
    page.get_by_role("button", name="Open", exact=True).click()
    expect(button(page, "See the map")).to_be_visible(timeout=180_000)
    page.get_by_role("radio", name="Complete").click()
    page.get_by_role("textbox").fill("2x Fire A\n2x Fire B\n1x Frie C")
    button(page, "Suggest cards").click()
    expect(page.locator(".notice.warning")).to_contain_text("'Frie C'")
    expect(page.get_by_role("heading", name="Completed with 26 cards")).to_be_visible()
    choose(page, "Cards that you lack", "Fire B")
    page.keyboard.press("Escape")
    expect(page.locator("caption")).to_have_text("In place of Fire B")
    expect(page.get_by_role("heading", name="Completed with 28 cards")).to_be_visible()
    settled(page)
    cards, hero = deck_shown(page)
    assert hero == HEROES["MAGE"] and ID["Fire A"] in cards and ID["Fire B"] not in cards
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_without_the_extra_the_page_says_how_to_install_it(serve, new_page):
    hide = "import sys; sys.modules.update(dict.fromkeys(['gensim', 'hearthstone', 'sklearn']))"
    page = new_page(serve(command=[sys.executable, "-c", f"{hide}; from codenames_core.cli import main; main()"]).link)
    go(page, "Decks")
    expect(page.get_by_test_id("stCode").first).to_contain_text('pip install "codenames-lab[decks]"')
