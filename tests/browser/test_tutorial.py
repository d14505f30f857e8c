"""Follows docs/tutorial.md, with a stand-in for Prolific. TUTORIAL_PICTURES=docs/images renews its pictures."""

import asyncio
import io
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.socket_client import Participant, reply_to
from tests.browser.acts import (
    button,
    download,
    download_rows,
    give_clue,
    go,
    guess_all,
    kind,
    press,
    settled,
    start_guessing,
)
from tests.helpers import ROOT
from tests.prolific_stand_in import Prolific

pytestmark = [pytest.mark.browser, pytest.mark.deploy, pytest.mark.model]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
ADDRESS = "https://lab.example.org"
HEADLINE = re.compile(r"(\d+) boards, (\d+) clue-givers and (\d+) guessers find a difference of 0.3 \w+ times in ten")


class Reader:
    """Keeps what each page said, to be compared with the labels that the tutorial has in bold."""

    def __init__(self, page, folder):
        self.page, self.folder, self.read, self.pictures = page, folder, "", []

    def look(self, picture="", at=None):
        self.read += self.page.locator("body").inner_text()
        if picture:
            expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
            if at:
                at.evaluate("element => element.scrollIntoView({block: 'end'})")
            self.page.mouse.move(0, 0)
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=self.folder / f"tutorial-{picture}.png")
            self.pictures.append(picture)

    def press(self, label):
        expect(button(self.page, label)).to_be_visible()
        self.look()
        button(self.page, label).click()

    def fill(self, label, value):
        self.page.get_by_label(label).fill(value)
        self.page.get_by_label(label).blur()
        settled(self.page)

    def sees(self, text, seconds=60):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=seconds * 1000)
        settled(self.page)


class Crowd:
    """Scripted people from Prolific. The first in each role uses a browser, and the others the page's own channel."""

    def __init__(self, prolific, app, new_page):
        self.prolific, self.app, self.new_page = prolific, app, new_page
        self.targets, self.rng, self.people = {}, Random(1), 0

    def fill(self, draft, in_browser):
        for place in range(draft["total_available_places"]):
            self.people += 1
            person = f"{0x5F00 + self.people:024x}"
            query = draft["external_study_url"].partition("?")[2]
            for name, value in {"PROLIFIC_PID": person, "STUDY_ID": draft["id"], "SESSION_ID": "s"}.items():
                query = query.replace(f"{{{{%{name}%}}}}", value)
            if place == 0:
                page = self.new_page(f"{self.app.url}?{query}")
                in_browser(page)
                code = page.locator(".code").text_content()
                page.close()
            else:
                with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
                    code = thread.submit(asyncio.run, self._on_the_channel(query)).result()
            assert code == draft["completion_codes"][0]["code"]
            self.prolific.submit(draft["id"], person, code)

    def give_clues(self, page):
        press(page, "I agree")
        press(page, "Continue")
        while kind(page) == "clue":
            clue = "Bitch" if not self.targets else f"zz{len(self.targets)}"  # the first must wait for review
            self.targets[clue.upper()] = give_clue(page, clue, 2, "Submit")

    def guess(self, page):
        start_guessing(page)
        guess_all(page, self._picks)

    def _picks(self, clue, words):
        """People's clues are mostly understood, and the model's are not."""
        is_understood = clue.upper() in self.targets and self.rng.random() < 0.6
        return self.targets[clue.upper()] if is_understood else self.rng.sample(words, 2)

    async def _on_the_channel(self, query):
        person = Participant(self.app.port, query)
        screen = await person.arrive()
        while screen["kind"] != "exit":
            reply = reply_to(screen, self._picks(screen["clue"], screen["words"]) if screen["kind"] == "pick" else [])
            if screen["kind"] == "clue":
                clue = f"ZZ{len(self.targets)}"
                team = [word for word, owner in zip(screen["words"], screen["owners"], strict=True) if owner == "team"]
                self.targets[clue] = team[:2]
                reply = {**reply_to(screen, team[:2]), "clue": clue}
            screen = await person.send(reply)
            assert not screen.get("trouble"), screen
        await person.leave()
        return screen["code"]


def plan(reader):
    """Returns the planned boards, clue-givers and guessers."""
    page = reader.page
    reader.sees("Which model gives the better clues?")
    reader.look("questions")
    reader.press("Plan people against a model")
    reader.fill("Budget in GBP, with fees", "25")
    reader.sees("This budget cannot answer the question")
    reader.fill("Budget in GBP, with fees", "40")
    reader.sees("for about 40 GBP with fees")
    size = [int(number) for number in HEADLINE.search(page.locator(".lead").inner_text()).groups()]
    page.get_by_text("Approve legal, inoffensive clues automatically").click()
    expect(page.get_by_role("checkbox")).to_be_checked()
    settled(page)
    reader.look("plan", at=page.get_by_test_id("stPlotlyChart"))
    button(page, "Create this study").dblclick()
    reader.sees("Next: generate the model's clues")
    reader.press("Generate model clues")
    reader.sees("Next: start collecting clues", seconds=240)
    go(page, "Design")
    page.get_by_role("tab", name="Texts").click()
    reader.fill("Consent", "The form that our ethics board approved.")
    reader.press("Save texts")
    reader.sees("has these texts")
    go(page, "Settings")
    reader.fill("Address in participants' links", ADDRESS)
    reader.press("Save address")
    reader.sees("Saved.")
    return size


def first_stage(reader, crowd, boards, givers):
    page = reader.page
    go(page, "Launch")
    page.get_by_text("Draft on Prolific").first.click()
    reader.press("Connect to Prolific")
    expect(page.get_by_label("Places").first).to_have_value(str(givers))
    reader.sees("It will cost about")
    reader.look("draft", at=button(page, "Create the draft"))
    button(page, "Create the draft").dblclick()
    reader.sees("As drafted, it costs")
    reader.press("Start collecting clues")
    reader.sees(f"0 of {boards} clues are in")
    (draft,) = crowd.prolific.studies.values()
    crowd.fill(draft, crowd.give_clues)
    go(page, "Clues")
    reader.sees("1 clue to review")
    reader.press("Approve all waiting")
    reader.sees("0 clues to review")


def second_stage(reader, crowd, guessers):
    page = reader.page
    go(page, "Launch")
    page.get_by_text("Draft on Prolific").last.click()
    expect(page.get_by_label("Places")).to_have_value(str(guessers))
    reader.press("Create the draft")
    reader.sees("Open the study here, and then publish")
    reader.sees(HEADLINE)
    reader.press("Dismiss")
    reader.look("launch", at=page.get_by_text("Link for guessers"))
    reader.press("Open study")
    reader.sees("Next: send out its link")
    drafts = list(crowd.prolific.studies.values())
    assert sum(draft["reward"] * draft["total_available_places"] for draft in drafts) * 1.4 <= 40_00
    crowd.fill(drafts[1], crowd.guess)
    crowd.prolific.submit(drafts[1]["id"], f"{0xBAD:024x}", drafts[1]["completion_codes"][0]["code"])
    go(page, "People")
    page.get_by_role("tab", name="Pay").click()
    reader.press("Fetch submissions from Prolific")
    reader.sees("1 mismatch")
    expect(page.get_by_role("row", name="bad")).to_contain_text("did not finish here")
    reader.sees("record agrees with ours")  # the clue-givers', from the same press
    for draft in drafts:
        finished, pay = draft["total_available_places"], draft["reward"] / 100
        reader.sees(f"{finished} people have finished. The pay for each is {pay:.2f} GBP.")
    go(page, "Launch")
    reader.press("Close study")
    reader.press("Close it now")
    reader.sees("is now closed")


def test_the_tutorial_leads_from_a_question_and_a_budget_to_a_figure_and_a_zip_that_reproduces(
    serve, new_page, tmp_path
):
    with Prolific() as prolific:
        app = serve(env=prolific.env)
        page = new_page(app.link, viewport={"width": 1200, "height": 780})
        reader = Reader(page, ROOT / os.environ.get("TUTORIAL_PICTURES", tmp_path))
        crowd = Crowd(prolific, app, new_page)
        boards, givers, guessers = plan(reader)
        first_stage(reader, crowd, boards, givers)
        second_stage(reader, crowd, guessers)
    go(page, "Results")
    reader.sees(f"from {guessers} people on {boards} boards")
    reader.look("results")
    answers = download_rows(page, "Download answers")
    assert len({row["clue_giver"] for row in answers if row["condition"] == "people"}) == givers
    assert len({(row["condition"], row["board_id"]) for row in answers}) == 2 * boards

    go(page, "Export")
    reader.look()
    assert download(page, "Figure (PDF)")[1].startswith(b"%PDF")
    zipfile.ZipFile(io.BytesIO(download(page, "Download .zip")[1])).extractall(tmp_path / "for-reviewers")
    rerun = subprocess.run([sys.executable, "reproduce.py"], cwd="for-reviewers", capture_output=True, text=True)
    assert rerun.returncode == 0 and "Reproduced: all" in rerun.stdout, rerun

    assert [label for label in re.findall(r"\*\*(.+?)\*\*", TUTORIAL) if label not in reader.read] == []
    assert re.findall(r"\]\(images/tutorial-(\w+)\.png", TUTORIAL) == reader.pictures
    assert "Traceback" not in app.output
