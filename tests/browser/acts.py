"""What people do in the browser."""

import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.runs import runs_of, wait_until
from tests.helpers import rows_of


def button(page, name):
    """A researcher's page is first left to finish drawing, since a click on a page that still moves can miss."""
    if page.get_by_test_id("stApp").count():
        settled(page)
    return page.get_by_role("button", name=name).filter(visible=True).first


def settled(page):
    """Waits until the app has answered all that was done on the page."""
    # A field sends its value from a timer, after the event that changed it.
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    wait_until(page, lambda: not runs_of(page).is_due, "the page's run to finish")
    expect(page.locator('[data-testid="stApp"]')).to_have_attribute("data-test-script-state", "notRunning")


def go(page, name):
    settled(page)
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    settled(page)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    settled(page)


def fill(page, label, value):
    box = page.get_by_label(label, exact=True).filter(visible=True).first
    box.fill(value)
    box.blur()
    settled(page)


def open_list(page, label):
    settled(page)
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    # A scroll is announced with the next frame, and would close the open list.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()


def choose(page, label, option):
    open_list(page, label)
    page.get_by_role("option", name=option, exact=True).click()
    settled(page)


def unfold(page, title):
    """A list or a pop-over closes if the page moves under it, so wait for the expander to come to rest."""
    page.get_by_text(title).click()
    page.wait_for_function("document.getAnimations().every(animation => animation.playState !== 'running')")
    page.wait_for_timeout(300)


def upload(page, name, data, label=None):
    settled(page)
    area = page.get_by_test_id("stFileUploader").filter(has_text=label, visible=True)
    asked_before = runs_of(page).asked
    with page.expect_response(lambda response: "upload_file" in response.url and response.request.method == "PUT"):
        area.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    wait_until(page, lambda: runs_of(page).asked > asked_before, "the page to send the file's name")
    settled(page)


def say_who_gave(page, *answers):
    """Answers each question about the origin of an uploaded file's clues."""
    for place, answer in enumerate(answers):
        page.get_by_role("radiogroup", name="Who gave these clues?").nth(place).get_by_text(answer).click()
        settled(page)


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def download_rows(page, name):
    return rows_of(download(page, name)[1].decode())


def screen(page):
    return page.locator(".screen")


def kind(page):
    return screen(page).get_attribute("data-kind")


def press(page, name):
    """Press a button on a participant's screen, and wait for the next screen."""
    step = screen(page).get_attribute("data-step")
    page.get_by_role("button", name=name, exact=True).click()
    expect(screen(page)).not_to_have_attribute("data-step", step)


def words(page):
    page.locator(".board button").first.wait_for()
    return page.locator(".board button").all_text_contents()


def pick(page, chosen):
    on_board = words(page)
    for word in chosen:
        page.locator(".board button").nth(on_board.index(word)).click()


def clue_shown(page):
    return page.locator("h1.clue").text_content().removeprefix("Clue: ").rpartition(" ")[0]


def start_guessing(page, picks=2):
    press(page, "I agree")
    press(page, "Continue")
    pick(page, words(page)[:picks])
    press(page, "Submit")
    press(page, "Start")


def guess_all(page, choose=lambda clue, shown: shown[:2]):
    """Answer every remaining board. Returns (clue, words shown, picks) for each."""
    clicked = []
    while kind(page) == "pick":
        clue, shown = clue_shown(page), words(page)
        clicked.append((clue, shown, choose(clue, shown)))
        pick(page, clicked[-1][2])
        press(page, "Submit")
    return clicked


def give_clue(page, word, targets, submit):
    chosen = page.locator(".board button.team").all_text_contents()[:targets] if words(page) else []
    pick(page, chosen)
    page.get_by_label("Your clue").fill(word)
    press(page, submit)
    return chosen


def frames_received(page):
    """A list that fills with what the page's WebSockets receive, as bytes."""
    frames = []

    def keep(frame):
        frames.append(frame.encode() if isinstance(frame, str) else frame)

    page.on("websocket", lambda socket: socket.on("framereceived", keep))
    return frames


def assert_accessible(page):
    found = [v for v in Axe().run(page).response["violations"] if v["impact"] in ("serious", "critical")]
    assert not found, (kind(page), [(v["id"], v["nodes"][0]["html"]) for v in found])


def starting_with(text):
    return re.compile(f"^{re.escape(text)}")
