"""Setting up published designs through the pages."""

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from tests.browser.acts import (
    button,
    choose,
    fill,
    go,
    open_list,
    press,
    say_who_gave,
    screen,
    settled,
    tab,
    unfold,
    upload,
)
from tests.flow.test_designs import table_of_clues
from tests.helpers import SHARED, cli, draft, rows_of

pytestmark = pytest.mark.browser


def says(page, words):
    expect(page.get_by_text(words).filter(visible=True).first).to_be_visible()
    settled(page)


def open_from_table(page, data, counts, *origins):
    tab(page, "Table of clues")
    upload(page, "design.csv", data)
    says(page, counts)
    say_who_gave(page, *origins)
    button(page, "Create from clues").click()
    expect(page.get_by_role("heading", name="Launch", exact=True)).to_be_visible()
    settled(page)
    button(page, "Open study").click()
    says(page, "is now open")


def test_a_table_of_clues_becomes_an_open_study(serve, new_page):
    page = new_page(serve().link)
    open_from_table(page, table_of_clues(), "36 clues, 22 of them distinct, 6 conditions, 6 boards", "A model")
    says(page, "guessers get 22 distinct clues")


@pytest.mark.reference
def test_the_published_design_becomes_an_open_study_of_32_conditions_and_643_clues(serve, new_page):
    app = serve()
    page = new_page(app.link)
    data = (SHARED / "human/model-clues-en-design.csv").read_bytes()
    open_from_table(page, data, "1,600 clues, 643 of them distinct, 32 conditions, 50 boards")
    says(page, "guessers get 643 distinct clues")
    for name in ("Design", "Clues", "Monitor"):
        go(page, name)
    assert "Traceback" not in app.output
    assert len({row["relatedness"] for row in rows_of(cli("export", "design", "--table", "clues").stdout)}) == 4


def test_factors_a_rule_statements_and_a_question_are_set_on_the_design_page_and_previewed(serve, new_page):
    with Lab() as lab:
        study = draft(lab, 2).id
    app = serve()
    page = new_page(app.link)
    go(page, "Design")
    unfold(page, "Cross factors")
    fill(page, "Factors and their levels", "number: 2, 3\nsource_label: From a person, From an AI")
    open_list(page, "Clues, unless a factor")
    page.keyboard.type("random")
    page.get_by_role("option", name="random").click()
    settled(page)
    button(page, "Make the conditions").click()
    says(page, "now has 4 conditions")

    tab(page, "Rules")
    unfold(page, "More rules")
    choose(page, "Guessing rule", "Reveal each pick, and stop at a miss")
    button(page, "Save rules").click()
    says(page, "has these rules")
    tab(page, "Texts")
    unfold(page, "Statements to tick, and formatting")
    fill(page, "Statements that must be ticked, one on each line", "I am 18.")
    button(page, "Save texts").click()
    says(page, "has these texts")
    tab(page, "Questions")
    fill(page, "Question", "How old are you?")
    choose(page, "Asked", "Before the task")
    choose(page, "Kind", "A number")
    fill(page, "Screen out replies under", "18")
    button(page, "Add question").click()
    says(page, "Added the question")
    expect(page.get_by_role("cell", name="screens")).to_be_visible()

    go(page, "Clues")
    for _ in range(2):
        waiting = page.get_by_role("button", name="Generate model clues")
        before = waiting.count()
        waiting.first.click()
        expect(page.get_by_text("✓ 2 of 2")).to_have_count(2 * (3 - before))
        settled(page)
    page.goto(f"{app.url}?preview={study}&as=guesser")
    page.get_by_label("I am 18.").check()
    press(page, "I agree")
    page.get_by_label("How old are you?").fill("30")
    press(page, "Continue")
    expect(screen(page)).to_contain_text("A revealed pick cannot be undone")
    press(page, "Withdraw")
    press(page, "Withdraw and erase my data")
    expect(screen(page)).to_contain_text("have erased your answers")
