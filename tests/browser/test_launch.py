"""The Launch page against a stand-in for Prolific, and the prompt for an id."""

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from tests.browser.acts import button, fill, go, settled, unfold
from tests.helpers import clue_everything, draft, opened
from tests.prolific_stand_in import Prolific, error
from tests.recruiting.test_readiness import CLUEING_MODEL, Server, play
from tests.scripted_players import Room, of_games

pytestmark = pytest.mark.browser
SCREENING = {"text": "Fluent?", "options": ["Yes", "No"], "accept": ["Yes"], "when": "before"}


def test_a_study_opens_only_once_its_draft_is_made(serve, new_page):
    with Lab() as lab:
        lab.configure(public_address="https://lab.example.org")
        clue_everything(draft(lab, 2, questions=[SCREENING], recruiting={"recruiter": "prolific"}))
    with Prolific() as prolific:
        page = new_page(serve(env=prolific.env).link)
        go(page, "Launch")
        button(page, "Open study").click()
        expect(page.get_by_text("The study cannot open yet. Prolific's completion code is missing")).to_be_visible()
        unfold(page, "Draft on Prolific")
        button(page, "Connect to Prolific").click()
        expect(page.get_by_label("Minutes it takes")).to_have_value("3")
        settled(page)
        fill(page, "Reward for each person", "0.50")
        expect(page.get_by_text("screens out gets 0.10 GBP")).to_be_visible()
        prolific.script["POST /studies/"] = [error(400, "No.")] * 2
        button(page, "Create the draft").click()
        expect(page.get_by_text("No draft was made, and the study here is unchanged")).to_be_visible()
        settled(page)
        button(page, "Create the draft").dblclick()
        expect(page.get_by_text("Prolific pays 0.10 to each person who is screened out")).to_be_visible()
        settled(page)
        button(page, "Open study").click()
        expect(page.get_by_text("this study would probably miss a difference of 0.3")).to_be_visible()
        button(page, "Open it anyway").click()
        expect(button(page, "Pause study")).to_be_visible()
        assert len(prolific.studies) == 1

    unfold(page, "Recruiter and pay: Prolific")
    fill(page, "Completed: code", "")
    button(page, "Save recruiter").click()
    expect(page.get_by_text("Nothing was saved, because the study is running")).to_be_visible()


def test_a_weak_paid_study_is_offered_the_better_design_and_plan_resizes_it(serve, new_page):
    with Lab() as lab:
        clue_everything(draft(lab, 10, recruiting={"recruiter": "prolific", "codes": {"completed": "DONE"}}))
    page = new_page(serve().link)
    go(page, "Launch")
    expect(page.get_by_text("10 boards and 40 guessers find a difference of 0.3 three times in ten")).to_be_visible()
    button(page, "Open study").click()
    expect(page.get_by_text("The better design: 60 boards")).to_be_visible()
    button(page, "Use the better design").dblclick()
    expect(page.get_by_text("with their quota and pay. The new boards need their clues.")).to_be_visible()
    expect(page.get_by_text("'mine' has no clue on 50 boards.")).to_be_visible()
    expect(page.locator(".state")).to_have_text("draft")
    go(page, "Plan")
    fill(page, "Budget in GBP, with fees", "200")
    expect(page.get_by_text("of the budget is left")).to_be_visible()
    button(page, "Use this size").click()
    expect(button(page, "Use this size")).to_be_disabled()


def test_the_id_prompt_says_why_an_entry_will_not_do(serve, new_page):
    with Lab() as lab:
        study = opened(lab, 1, recruiting={"recruiter": "prolific", "codes": {"completed": "DONE"}})
        query = study.link().partition("/?")[2]
    page = new_page(f"{serve().url}?{query}")
    box, alert = page.get_by_label("Your Prolific ID"), page.locator(".alert")
    expect(alert).to_be_empty()
    box.fill("my id is abc")
    box.press("Enter")
    expect(alert).to_contain_text("That does not look like an ID")
    expect(box).to_have_value("my id is abc")
    box.fill("abc")
    box.press("Enter")
    expect(alert).to_contain_text("usually has 24 letters and digits")
    box.press("Enter")
    expect(button(page, "I agree")).to_be_visible()


def test_the_prolific_panel_stays_open_on_connect_after_the_address_was_checked(serve, new_page):
    with Lab() as lab:
        draft(lab, 1)
    with Prolific() as prolific:
        page = new_page(serve(env=prolific.env).link)
        go(page, "Launch")
        button(page, "Check the address").click()
        expect(page.get_by_text("as seen from the app's own machine")).to_be_visible()
        settled(page)
        unfold(page, "Draft on Prolific")
        button(page, "Connect to Prolific").click()
        expect(page.get_by_label("Minutes it takes")).to_be_attached()
        settled(page)
        expect(page.locator("details[open]", has_text="Minutes it takes")).to_be_visible()


def test_monitor_resumes_a_paused_condition_and_closing_counts_those_who_came_since(serve, new_page):
    with Lab() as lab:
        study = of_games(lab, conditions=[CLUEING_MODEL])
        play(Room(study, Server()), "a", "b", "c")
        query = study.link().partition("/?")[2]
    app = serve()
    page = new_page(app.link)
    go(page, "Monitor")
    expect(page.get_by_text("'model' is paused")).to_contain_text("the server refused the key")
    button(page, "Resume this condition").dblclick()
    expect(page.get_by_text("'model' is no longer paused")).to_be_visible()
    expect(page.get_by_text("The model failed in 3 games")).to_be_visible()

    go(page, "Launch")
    player = new_page(f"{app.url}?{query}")
    button(player, "I agree").click()
    expect(button(player, "I agree")).to_be_hidden()
    button(page, "Close study").click()
    expect(page.get_by_text("1 person is part-way through")).to_be_visible()
    button(page, "Close it now").click()
    expect(button(page, "Reopen study")).to_be_visible()
