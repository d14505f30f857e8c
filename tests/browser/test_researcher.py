import tomllib

import pytest
from playwright.sync_api import expect

from codenames_core import Lab
from codenames_core.resources import shipped_words
from tests.browser.acts import (
    button,
    choose,
    download,
    download_rows,
    frames_received,
    give_clue,
    go,
    guess_all,
    pick,
    say_who_gave,
    screen,
    settled,
    start_guessing,
    upload,
)
from tests.helpers import ROOT, SHARED, TYPED, cli, clue_everything, draft, rows_of

pytestmark = pytest.mark.browser
PAGES = [path.stem for path in (ROOT / "pages").glob("[a-z]*.py")]


def test_no_url_shows_a_stranger_a_researcher_page_even_on_a_fresh_server(serve, new_page):
    with Lab() as lab:
        study = clue_everything(draft(lab, name="secret-name"))
    app, page = serve(), new_page()
    received = frames_received(page)
    for path in ["boards", *PAGES, "", "app", "pages/boards.py", "boards?embed=true"]:
        page.goto(app.url + path)
        if path != "pages/boards.py":
            expect(page.get_by_label("Token")).to_be_visible()
    for path in (f"?preview={study.id}", f"?preview={study.id}&as=giver", "boards?study=x"):
        page.goto(app.url + path)
        expect(screen(page)).to_contain_text("does not lead to a study")
    assert received and not any(b"secret-name" in frame or b"zz0x1" in frame for frame in received)


def test_signing_in_with_a_password_and_out_again(serve, new_page):
    page = new_page(serve(env={"CODENAMES_LAB_PASSWORD": "right"}).url)
    page.get_by_label("Password").fill("wrong")
    button(page, "Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("not right")
    page.get_by_label("Password").fill("right")
    button(page, "Sign in").click()
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_a_study_from_the_form_is_redealt_given_a_pool_downloaded_cloned_and_uploaded(serve, new_page):
    page = new_page(serve().link)
    page.get_by_role("tab", name="Form").click()
    page.get_by_label("Boards", exact=True).fill("3")
    button(page, "Create from form").click()
    expect(page.locator(".key")).to_have_count(3)
    first, second, _ = page.locator(".key").all_text_contents()
    button(page, "Redeal").click()
    expect(page.locator(".key").first).not_to_have_text(first)
    expect(page.locator(".key").nth(1)).to_have_text(second)

    button(page, "Upload").click()
    upload(page, "pool.txt", "\n".join(f"my{word}" for word in shipped_words("everyday")[:40]).encode())
    button(page, "Replace the boards").click()
    expect(page.locator(".key li").first).to_contain_text("my")
    page.keyboard.press("Escape")
    settled(page)
    boards = page.locator(".key").all_text_contents()

    go(page, "Design")
    _, protocol = download(page, "Download protocol")
    assert len(tomllib.loads(protocol.decode())["board"]) == 3
    button(page, "Clone").click()
    button(page, "Create the copy").click()
    expect(page.get_by_text("Created 'study copy'")).to_be_visible()
    expect(page.locator(".key")).to_have_text(boards)

    go(page, "Studies")
    page.get_by_role("tab", name="Protocol file").click()
    upload(page, "study.toml", protocol)
    button(page, "Create from protocol").click()
    expect(page.locator(".key")).to_have_text(boards)
    expect(page.locator(".named").first).to_contain_text("study-2")


def test_typing_clues_explains_an_illegal_one_and_hides_the_other_conditions(serve, new_page):
    with Lab() as lab:
        draft(lab, 2, conditions=[TYPED[0], {"name": "theirs", "source": "file"}])
    page = new_page(serve().link)
    go(page, "Clues")
    choose(page, "Condition", "theirs")
    upload(page, "wrong.csv", b"a,b\n1,2\n")
    expect(page.get_by_text("There is no column 'clue'")).to_be_visible()
    expect(button(page, "Store these clues")).to_be_disabled()
    upload(page, "clues.csv", b"Board ID;Clue\n1;spoiler\n2;giveaway\n")
    expect(page.get_by_text("2 clues are of unknown origin")).to_be_visible()
    expect(button(page, "Store these clues")).to_be_disabled()
    say_who_gave(page, "A model")
    expect(page.get_by_text("2 clues are recorded as a model's")).to_be_visible()
    button(page, "Store these clues").click()
    expect(page.get_by_text("Stored 2 clues")).to_be_visible()
    expect(page.get_by_text("stay hidden until you have typed yours")).to_be_visible()
    assert "SPOILER" not in page.content().upper()

    choose(page, "Condition", "mine")
    expect(page.locator(".board button.team")).to_have_count(9)
    team = page.locator(".board button.team").all_text_contents()
    pick(page, team[:2])
    page.get_by_label("Your clue").fill(team[4])
    button(page, "Save clue").click()
    expect(screen(page).get_by_role("alert")).to_contain_text(f"{team[4].upper()} is on the board")
    give_clue(page, "zzone", 0, "Save clue")
    give_clue(page, "zztwo", 2, "Save clue")
    choose(page, "Condition", "theirs")
    expect(page.get_by_role("cell", name="SPOILER 2")).to_be_visible()

    go(page, "Boards")
    button(page, "Redeal").click()
    expect(page.get_by_role("dialog")).to_contain_text("would delete 2 clues")
    button(page, "Delete them and go on").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    go(page, "Clues")
    expect(page.get_by_text("1 of 2 boards clued")).to_have_count(2)


def test_previewing_opening_pausing_and_closing(serve, new_page):
    with Lab() as lab:
        clue_everything(draft(lab, 2))
    page = new_page(serve().link)
    go(page, "Launch")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Preview as a guesser").click()
    start_guessing(opened.value)
    assert len(guess_all(opened.value)) == 2
    expect(screen(opened.value)).to_contain_text("PREVIEW")
    assert rows_of(cli("export", "study").stdout) == []

    guesser = new_page(page.locator("pre code").text_content())
    expect(screen(guesser)).to_contain_text("not open yet")
    for buttons, state, message in [
        (["Open study"], "open", "I agree"),
        (["Pause study"], "paused", "is paused"),
        (["Close study", "Close it now"], "closed", "is closed"),
    ]:
        for name in buttons:
            button(page, name).click()
        expect(page.locator(".state")).to_have_text(state)
        guesser.reload()
        expect(screen(guesser)).to_contain_text(message)


@pytest.mark.model
def test_the_demo_is_labelled_as_simulated_on_its_chart_and_export(serve, new_page):
    page = new_page(serve().link)
    button(page, "Create a demo study").click()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("SIMULATED guessers, not people", timeout=240_000)
    name, data = download(page, "Download answers")
    assert "simulated" in name and {row["origin"] for row in rows_of(data.decode())} == {"simulated"}


def test_without_a_network_the_page_says_what_to_do(serve, new_page, tmp_path):
    page = new_page(serve(env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}).link)
    button(page, "Create study").click()
    expect(page.locator(".key")).to_have_count(10)
    go(page, "Clues")
    button(page, "Generate model clues").click()
    expect(page.get_by_text("Check the connection and the free disk space and try again")).to_be_visible()
    give_clue(page, "zzz", 2, "Save clue")
    expect(page.get_by_text("1 of 10 boards clued")).to_be_visible()


@pytest.mark.reference
def test_imported_connector_data_shows_its_reference_means_and_chance(serve, new_page):
    page = new_page(serve().link)
    page.get_by_role("tab", name="Import answers").click()
    upload(page, "connector.csv", (SHARED / "human/connector.csv").read_bytes())
    button(page, "Import").click()
    expect(page.get_by_text("1,525 answers from 75 people on 14 boards")).to_be_visible()
    expect(page.locator(".legendtext").get_by_text("Chance (0.20)")).to_be_visible()
    assert page.locator(".js-plotly-plot").first.evaluate("plot => plot.data[0].y") == pytest.approx(
        [1.68, 1.1392, 1.2738], abs=5e-5
    )
    assert len(download_rows(page, "Download answers")) == 1525
