"""How soon a participant with a cold cache sees something, on a 10 Mbit/s line with 40 ms of latency.

    python benchmarks/first_board.py [--runs 7]

Times a newcomer's consent form, and the first board of someone who has just read the instructions elsewhere.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import tempfile
import time

from app_process import App
from load import prepare
from playwright.sync_api import sync_playwright
from socket_client import Participant, reply_to

LINE = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}


async def reach_first_board(port, query):
    participant = Participant(port, query)
    screen = await participant.arrive()
    while "progress" not in screen:
        screen = await participant.send(reply_to(screen, screen.get("words", [])[:2]))
    await participant.leave()


def cold_load(browser, url, selector):
    with browser.new_context() as context:
        page = context.new_page()
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", LINE)
        started = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_function(
            "wanted => [...document.querySelectorAll('.stBidiComponent *')]"
            ".some(e => e.shadowRoot?.querySelector(wanted))",
            arg=selector,
        )
        return round(time.perf_counter() - started, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = range(parser.parse_args().runs)
    with tempfile.TemporaryDirectory() as folder:
        app = App(folder)
        query = prepare(app.database, 10, 0)
        with app:
            asyncio.run(reach_first_board(app.port, f"{query}&PROLIFIC_PID=back"))
            with sync_playwright() as playwright:
                path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
                browser = playwright.chromium.launch(
                    executable_path=path, args=["--disable-gpu", "--disable-background-networking"]
                )
                times = {
                    "consent": [cold_load(browser, f"{app.url}?{query}", "button") for _ in runs],
                    "board": [cold_load(browser, f"{app.url}?{query}&PROLIFIC_PID=back", ".board") for _ in runs],
                }
    print(
        json.dumps(
            {f"{name}_s": {"median": statistics.median(loads), "slowest": max(loads)} for name, loads in times.items()}
        )
    )


if __name__ == "__main__":
    main()
