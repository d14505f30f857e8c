"""What the pages say of an action is true, and typed work is never lost unasked."""

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from tests.browser.acts import button, choose, fill, go, screen, settled, tab, unfold, upload
from tests.browser.test_careless import notice, second_tab
from tests.helpers import ROOT, Bot, clue_everything, collecting, draft, opened

pytestmark = pytest.mark.browser
BACKUPS_WAIT_FOR_A_FILE = """
import os, time
from codenames_core.store.backups.manager import Backups

def back_up_to(*arguments, at_once=Backups.set_folder_and_make):
    while not os.path.exists("go"):
        time.sleep(0.1)
    return at_once(*arguments)

Backups.set_folder_and_make = back_up_to
"""


def test_design_saves_all_or_nothing_and_asks_or_can_undo(serve, new_page, tmp_path):
    with Lab() as lab:
        clue_everything(draft(lab, 2, questions=[{"id": "why", "text": "Why so?"}]))
    app = serve()
    page = new_page(app.link)
    expect(button(page, "Create a demo study")).to_be_visible()
    go(page, "Design")
    tab(page, "Checks")
    fill(page, "Flag answers under (seconds)", "3")
    page.get_by_label("Attention checks", exact=True).fill("12")
    button(page, "Save checks").click()
    expect(page.get_by_text("Attention checks: must be at most 10.\nNothing was saved.")).to_be_visible()
    expect(notice(page)).to_have_count(0)
    page.screenshot(path=tmp_path / "refused.png")
    fill(page, "Attention checks", "2")
    button(page, "Save checks").click()
    expect(notice(page)).to_contain_text("Saved.")
    tab(page, "Rules")
    fill(page, "Answers wanted for each clue", "0")
    fill(page, "Boards for each guesser", "50")
    button(page, "Save rules").click()
    expect(page.get_by_text("must be at most 2.\nAnswers wanted for each clue: must be at least 1.")).to_be_visible()

    tab(page, "Questions")
    choose(page, "Edit", "why: Why so?")
    button(page, "Remove question").click()
    expect(notice(page)).to_contain_text("Removed 'why'")
    page.screenshot(path=tmp_path / "undo.png")
    button(page, "Undo").click()
    expect(notice(page)).to_contain_text("was undone")

    tab(page, "Analysis")
    margin = page.get_by_label("Margin for equivalence", exact=True)
    margin.fill("-1")
    button(page, "Add the comparison").click()
    expect(margin).to_be_focused()
    page.screenshot(path=tmp_path / "margin.png")

    go(page, "Clues")
    unfold(page, "Upload a table of clues")
    upload(page, "clues.csv", b"board_id,condition,clue\n1,mine,zzfile\n1,theirs,zzfile")
    expect(page.get_by_label("Fill the other conditions")).not_to_be_checked()
    button(page, "Store these clues").click()
    expect(page.get_by_role("dialog")).to_contain_text("the place of 1 stored clue of 'mine'.")
    button(page, "Delete them and go on").click()
    expect(notice(page)).to_contain_text("Stored 1 clue")
    app.kill()
    with Lab() as lab:
        study = lab.study("study")
        protocol = study.load().protocol
        assert (protocol.quality.attention_checks, protocol.quality.fast_seconds) == (2, 3)
        assert (protocol.guessing.quota, protocol.questions[0].text) == (None, "Why so?")
        assert sorted(study.clues()["clue"]) == ["zz0x2", "zz1x1", "zz1x2", "zzfile"]


def test_a_slow_action_shows_that_it_is_under_way_and_pages_give_reasons(serve, new_page, tmp_path):
    with Lab() as lab:
        lab.import_answers(b"words,team,clue,number,guesses\nant|bee|cat,bee,sting,1,bee\n", name="untargeted")
        Bot(collecting(lab, 2), role="giver").finish()
    (tmp_path / "slow").mkdir()
    (tmp_path / "slow/sitecustomize.py").write_text(BACKUPS_WAIT_FOR_A_FILE)
    page = new_page(serve(env={"PYTHONPATH": f"{tmp_path / 'slow'}:{ROOT}"}).link)
    go(page, "Settings")
    button(page, "Back up now").click()
    expect(page.get_by_text("Working on it")).to_be_visible()
    page.screenshot(path=tmp_path / "working.png")
    (tmp_path / "go").touch()
    expect(page.get_by_role("cell", name="UTC, made by you")).to_be_visible()
    choose(page, "Study", "study")
    go(page, "Design")
    button(page, "Clone").click()
    button(page, "Create the copy").click()
    expect(notice(page)).to_contain_text("2 clues await your review")
    choose(page, "Study", "untargeted")
    go(page, "Explore")
    page.get_by_role("radio", name="Clues").click()
    choose(page, "Measure", "Targets found")
    expect(page.get_by_text("'Targets found' is undefined for these answers")).to_be_visible()


def test_the_aid_keeps_typed_boxes_and_goes_back_after_a_deal(serve, new_page, tmp_path):
    page = new_page(serve(env={"HF_HOME": str(tmp_path / "hub")}).link)
    go(page, "Cluer's aid")
    cards = page.locator(".cards button")
    button(page, "Type or paste").click()
    fill(page, "Blue words", "thumb, kettle")
    page.reload()
    button(page, "Type or paste").click()
    expect(page.get_by_label("Blue words")).to_have_value("thumb, kettle")
    page.get_by_label("Red words").fill("acorn")
    button(page, "Use these words").click()
    expect(cards).to_have_count(3)
    for _ in range(2):
        button(page, "Deal").click()
        expect(cards).to_have_count(25)
        settled(page)
    page.reload()
    expect(cards).to_have_count(25)
    page.screenshot(path=tmp_path / "aid.png")
    button(page, "Back to the earlier board").click()
    expect(cards).to_have_count(3)


def test_a_reader_of_the_consent_form_is_told_that_it_was_corrected(serve, new_page):
    with Lab() as lab:
        link = opened(lab, 1, texts={"consent": "We pay 1."}).load().link_for("guesser")
    app = serve()
    reader = new_page(f"{app.url}?study={link}&pid=someone")
    expect(screen(reader)).to_contain_text("We pay 1.")
    expect(screen(reader)).not_to_contain_text("corrected")
    page = new_page(app.link)
    go(page, "Design")
    tab(page, "Texts")
    fill(page, "Consent", "We pay 2.")
    button(page, "Save texts").click()
    expect(screen(reader)).to_contain_text("We pay 2.")
    expect(screen(reader)).to_contain_text("has just corrected this form")


def test_a_stale_tab_undoes_nothing_and_saves_no_half_of_a_form(serve, new_page):
    with Lab() as lab:
        clue_everything(draft(lab, 1))
    page = new_page(serve().link)
    go(page, "Design")
    tab(page, "Texts")
    fill(page, "Debrief, shown at the end", "Thank you.")
    button(page, "Save texts").click()
    expect(button(page, "Undo")).to_be_visible()
    other = second_tab(page)
    tab(other, "Texts")
    fill(other, "Debrief, shown at the end", "Many thanks.")
    button(other, "Save texts").click()
    expect(notice(other)).to_contain_text("Saved.")
    button(page, "Undo").click()
    expect(notice(page)).to_contain_text("nothing was undone")

    fill(page, "Instructions for guessers", "Guess well.")
    fill(page, "Consent", "We pay 1.")
    go(other, "Launch")
    button(other, "Open study").click()
    expect(notice(other)).to_contain_text("is now open")
    button(page, "Save texts").click()
    expect(page.get_by_text("Nothing was saved. Press Save texts again")).to_be_visible()
    expect(page.get_by_text("You had put: Guess well.")).to_be_visible()
    button(page, "Save texts").click()
    expect(notice(page)).to_contain_text("Saved.")
    expect(page.get_by_label("Consent", exact=True)).to_have_value("We pay 1.")
