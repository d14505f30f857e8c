"""A researcher who double-clicks, reloads and leaves tabs open gets exactly what they meant."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from codenames_core.resources import shipped_words
from codenames_core.store.backups.making import described
from tests.browser.acts import (
    button,
    choose,
    download,
    go,
    guess_all,
    say_who_gave,
    screen,
    settled,
    start_guessing,
    tab,
    unfold,
    upload,
)
from tests.helpers import Bot, draft, files_holding, opened

pytestmark = pytest.mark.browser
PERSON, OTHER = "5f3c0ffee5f3c0ffee5f3c0f", "60a1b2c3d4e5f60718293a4b"


def by_hand(control):
    """The second click comes late enough for the page to have been drawn again under the pointer."""
    control.click()
    control.page.wait_for_timeout(400)
    control.page.mouse.down(click_count=2)
    control.page.mouse.up(click_count=2)


def past_the_browsers_guard(control):
    """Both clicks reach the server, as two slow ones do when it is busy."""
    expect(control).to_be_enabled()
    control.focus()
    control.evaluate("async control => { control.click(); await new Promise(r => setTimeout(r, 5)); control.click() }")


def notice(page):
    return page.locator(".st-key-notice .notice")


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("h1")).to_be_visible()
    settled(other)
    return other


@pytest.mark.parametrize("twice", [by_hand, past_the_browsers_guard])
def test_the_whole_job_with_every_button_double_clicked_and_a_stale_tab(serve, new_page, twice, tmp_path):
    def press(name, said):
        twice(button(page, name))
        expect(notice(page)).to_contain_text(said)
        settled(page)

    def pop_up(name):
        button(page, name).click()

    with Lab() as lab:
        opened(lab, 1, name="bystander")
    app = serve()
    page = new_page(app.link)
    press("Create study", "Created 'hutson'.")
    pop_up("Upload")
    upload(page, "pool.json", json.dumps([f"my{word}" for word in shipped_words("everyday")[:90]]).encode())
    expect(page.get_by_text("Read 90 words.")).to_be_visible()
    press("Replace the boards", "Replaced the boards of 'hutson'")
    page.keyboard.press("Escape")
    pop_up("Deal new boards")
    page.get_by_label("Boards", exact=True).fill("2")
    press("Generate boards", "Dealt 2 boards for 'hutson'")
    page.keyboard.press("Escape")
    press("Redeal", "Redealt board 1 of 'hutson' from your pool of 90 words.")

    go(page, "Design")
    stale = second_tab(page)
    page.get_by_label("New condition").fill("theirs")
    choose(page, "Its clues", "Uploaded")
    press("Add condition", "Added the condition 'theirs' to 'hutson'.")
    twice(page.get_by_role("button", name="Remove").nth(1))
    expect(notice(page)).to_contain_text("Removed the condition 'model' from 'hutson'.")
    stale.get_by_role("button", name="Remove").nth(1).click()
    expect(notice(stale)).to_contain_text("out of date")
    tab(page, "Texts")
    page.get_by_label("Consent").fill("Our consent")
    press("Save texts", "Saved. 'hutson' has these texts.")
    tab(stale, "Texts")
    stale.get_by_label("Debrief").fill("Our debrief")
    button(stale, "Save texts").click()
    expect(notice(stale)).to_contain_text("Saved.")

    pop_up("Clone")
    press("Create the copy", "Created 'hutson copy'")
    go(page, "Design")
    of_copy = second_tab(page)
    pop_up("Delete")
    press("Delete this study", "'hutson copy' is in the bin.")
    button(of_copy, "Delete").click()
    button(of_copy, "Delete this study").click()
    expect(of_copy.get_by_text("'hutson copy' has been deleted, and is in the bin.")).to_be_visible()

    go(page, "Clues")
    unfold(page, "Upload a table of clues")
    rows = [f"{board},{name},zz{name}{board}" for board in "12" for name in ("human", "theirs")]
    upload(page, "clues.csv", "\n".join(["board_id,condition,clue", *rows]).encode())
    expect(page.get_by_text("Read 2 clues for 'human', 2 clues for 'theirs'")).to_be_visible()
    say_who_gave(page, "I don't know")
    press("Store these clues", "Stored 4 clues in 'hutson'")
    go(page, "Launch")
    unfold(page, "Recruiter and pay")
    page.get_by_label("Bonus for each correct guess").fill("0.1")
    press("Save recruiter", "Saved.")
    press("Open study", "'hutson' is now open.")
    link = page.locator("pre code").text_content()
    go(stale, "Boards")
    team = {cell.partition(",")[0] for cell in stale.locator(".key .team").all_text_contents()}
    for person in (PERSON, OTHER):
        guesser = new_page(f"{link}&pid={person}")
        start_guessing(guesser)
        guess_all(guesser, lambda _, shown: [word for word in shown if word in team][:2])
    go(stale, "Launch")
    press("Pause study", "'hutson' is now paused.")
    button(stale, "Pause study").click()
    expect(notice(stale)).to_contain_text("out of date")
    pop_up("Close study")
    press("Close it now", "'hutson' is now closed.")

    go(page, "Settings")
    page.get_by_label("Backup folder").fill(str(tmp_path / "typed"))
    press("Back up now", f"Backed up to {tmp_path / 'typed'}")
    go(page, "People")
    tab(page, "Exclusions")
    page.get_by_label("Pseudonym or recruiter's id").fill(PERSON)
    page.get_by_label("Reason").fill("a colleague")
    press("Exclude", "Their answers: 2 left out (a colleague).")
    tab(page, "Pay")
    assert download(page, "Bonus file 1 of 1")[1] == f"{PERSON},0.40\n{OTHER},0.40\n".encode()
    press("Mark as paid", "0.80 GBP for 2 people in 'hutson' is marked as paid.")
    tab(page, "Erase")
    page.get_by_label("Their pseudonym").fill(OTHER)
    page.get_by_text("I understand").click()
    press("Erase this person", "with 2 answers, is gone from 'hutson'.")
    guesser.reload()
    expect(screen(guesser)).to_contain_text("Your data have been erased")
    assert list((tmp_path / "typed").glob("*.duckdb"))
    assert files_holding(OTHER) == []

    go(page, "Studies")
    tab(page, "Import answers")
    upload(page, "old.csv", b"words,team,clue,guesses\na|b|c,a,zz,a\n")
    press("Import", "Imported 1 answer as 'old'.")
    go(page, "Studies")
    unfold(page, "Bin: 1 study")
    pop_up("Empty the bin")
    press("Delete for good", "Deleted 'hutson copy' for good.")

    assert "Traceback" not in app.output
    app.kill()
    with Lab() as lab:
        states = [(study.name, study.status) for study in lab.studies()]
        assert (states, lab.bin()) == ([("old", "closed"), ("hutson", "closed"), ("bystander", "open")], [])
        study = lab.study("hutson")
        protocol = study.load().protocol
        assert [condition.name for condition in protocol.conditions] == ["human", "theirs"]
        assert (protocol.texts.consent, protocol.texts.debrief) == ("Our consent", "Our debrief")
        assert (len(study.clues()), list(study.answers()["excluded"])) == (4, ["a colleague"] * 2)
        assert study.bonuses()[["paid", "owed"]].astype(str).values.tolist() == [["0.40", "0.00"]] * 2


def test_each_tab_keeps_its_study_through_a_reload_a_restart_and_back(serve, new_page):
    with Lab() as lab:
        first, second = draft(lab, 1, name="first").id, draft(lab, 1, name="second").id
    app = serve()
    page = new_page(app.link)
    go(page, "Boards")
    expect(page).to_have_url(f"{app.url}boards?id={second}")
    other = second_tab(page)
    choose(page, "Study", "first")
    go(page, "Design")
    expect(page).to_have_url(f"{app.url}design?id={first}")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Boards")
    app.kill()
    app.start()
    for each, name, key in ((other, "second", second), (page, "first", first)):
        each.reload()
        expect(each.locator(".named").first).to_contain_text(name)
        expect(each).to_have_url(f"{app.url}boards?id={key}")
    page.goto(f"{app.url}launch?id=12345")
    expect(page.get_by_text("no longer exists")).to_be_visible()


@pytest.mark.parametrize("is_told", [True, False], ids=["the tab hears of it", "it does not"])
def test_signing_out_reaches_another_open_tab(serve, new_page, is_told):
    with Lab() as lab:
        before = draft(lab, 1).boards()
    app = serve()
    page = new_page(app.link)
    go(page, "Boards")
    other = second_tab(page)
    expect(other.locator(".key")).to_have_count(1)
    if not is_told:
        other.evaluate("window.codenamesTabs.close()")
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    if not is_told:
        button(other, "Redeal").click()
    expect(other.get_by_label("Token")).to_be_visible()
    expect(other.locator(".key")).to_have_count(0)
    app.kill()
    with Lab() as lab:
        assert lab.study("study").boards().equals(before)


def test_unsaved_text_outlasts_another_page_and_a_reload_and_faults_are_told_plainly(serve, new_page):
    with Lab() as lab:
        draft(lab, 1, seed=5)
    page = new_page(serve().link)
    go(page, "Design")
    tab(page, "Texts")
    page.get_by_label("Consent").fill("Half a thought")
    go(page, "Launch")
    expect(page.get_by_text("changes that you have not saved under Design, Texts")).to_be_visible()
    page.reload()
    go(page, "Design")
    tab(page, "Texts")
    expect(page.get_by_label("Consent")).to_have_value("Half a thought")
    button(page, "Discard").click()
    expect(page.get_by_label("Consent")).not_to_have_value("Half a thought")

    tab(page, "Rules")
    page.get_by_label("Minutes idle").fill("0")
    button(page, "Save rules").click()
    expect(page.get_by_role("alert")).to_have_text("Minutes idle before a place is released: must be more than 0.")
    tab(page, "Checks")
    page.get_by_label("Attention checks").fill("1")
    button(page, "Save checks").click()
    expect(page.get_by_text("nobody can fail the 2 that end the study")).to_be_visible()

    go(page, "Boards")
    button(page, "Deal new boards").click()
    page.get_by_label("Seed").fill("5")
    button(page, "Generate boards").click()
    expect(notice(page)).to_contain_text("nothing changed")
    page.keyboard.press("Escape")
    go(page, "Settings")
    page.get_by_label("Backup folder").fill("~nobody-here/b")
    button(page, "Back up now").click()
    expect(page.get_by_role("alert")).to_contain_text("is not a folder on this computer")


def test_an_import_is_shown_first_keeps_its_skipped_rows_and_comes_back_from_the_bin_and_a_backup(serve, new_page):
    with Lab() as lab:
        Bot(opened(lab, 1, name="running")).finish()
    page = new_page(serve().link)
    tab(page, "Import answers")
    upload(page, "old.csv", b"words,team,clue,guesses,age\na|b|c,a,zz,a,30\na|b|c,a,zz,fox,40\n")
    expect(page.get_by_text("Columns kept as they are: age.")).to_be_visible()
    expect(page.get_by_role("cell", name="not on the board: FOX")).to_be_visible()
    button(page, "Import").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing was stored")
    page.get_by_text("Skip rows that cannot be used").click()
    button(page, "Import").click()
    expect(notice(page)).to_contain_text("Imported 1 answer as 'old'.")
    page.reload()
    expect(page.get_by_role("cell", name="not on the board: FOX")).to_be_visible()

    go(page, "Settings")
    button(page, "Back up now").click()
    expect(notice(page)).to_contain_text("Backed up")
    (backup,) = Path("codenames.duckdb.backups").glob("*manual.duckdb")
    for last in ("Take out of the bin", "Empty the bin"):
        go(page, "Design")
        button(page, "Delete").click()
        button(page, "Delete this study").click()
        unfold(page, "Bin: 1 study")
        button(page, last).click()
        if last == "Take out of the bin":
            expect(notice(page)).to_have_text("'old' is back.")
    button(page, "Delete for good").click()
    expect(notice(page)).to_contain_text("for good")
    go(page, "Settings")
    unfold(page, "Restore from a backup")
    choose(page, "Backup", described(backup))
    choose(page, "Study in it", "old")
    button(page, "Restore this study").click()
    expect(notice(page)).to_contain_text("Restored 1 study: 'old'.")
