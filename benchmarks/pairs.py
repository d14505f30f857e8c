"""Scripted pairs who play whole games of `solo` against the real server. load.py runs them with `--pairs`."""

import asyncio
import random
import time
from collections import Counter

from crowd import milliseconds
from socket_client import Participant, reply_to

from codenames_core import Lab

GAMES_EACH = 2


def prepare(database):
    """An open study of games between people. Returns its link's query."""
    games = {"rules": "solo", "roles": "swap", "turn_seconds": 3600, "wait_seconds": 3600}
    fields = {"name": "load", "seed": 1, "games": games, "guessing": {"boards_per_person": GAMES_EACH}}
    with Lab(database) as lab:
        study = lab.create({**fields, "conditions": [{"name": "person", "source": "person"}]})
        study.set_status("open")
        return study.link().partition("?")[2]


class Pairs:
    """Has the same methods as `Crowd`. Each clue is a word of its own, by which a move is known on both sides."""

    def __init__(self, port, query, cpu, options):
        self._port, self._query, self._cpu = port, query, cpu
        self._think = options.think
        self._arrival_span = options.arrive_within or 3 * options.think
        self._sent_at, self._targets = {}, {}
        self.to_partner_seconds, self.first_screen_seconds = [], []
        self.acknowledged = Counter()
        self.cpu = 0

    async def take_part(self, names):
        at_start = self._cpu()
        async with asyncio.TaskGroup() as group:
            for name in names:
                group.create_task(self._play(name))
        self.cpu += self._cpu() - at_start

    async def _play(self, name):
        rng, line = random.Random(name), Participant(self._port, f"{self._query}&pid={name}")
        await asyncio.sleep(rng.uniform(0, self._arrival_span))
        started = time.perf_counter()
        latest = await line.arrive()
        self.first_screen_seconds.append(time.perf_counter() - started)
        has_changed = asyncio.Event()

        async def listen():
            nonlocal latest
            while True:
                screen = await line.receive()
                if "trouble" in screen:
                    raise RuntimeError(f"A reply was not accepted: {screen}")
                self._note_seen(name, screen)
                if screen["step"] != latest["step"]:
                    latest = screen
                    has_changed.set()

        async with asyncio.TaskGroup() as group:
            beside = [group.create_task(listen()), group.create_task(line.think(10**6))]
            while latest["kind"] != "exit":
                has_changed.clear()
                screen = latest
                if screen["kind"] == "consent" or screen.get("submit") or screen.get("leave"):
                    await asyncio.sleep(self._think * rng.uniform(*(0.5, 1.5) if screen.get("open") else (0.2, 0.6)))
                    await line.post(self._reply(name, screen, rng))
                await has_changed.wait()
            for task in beside:
                task.cancel()
        if latest["step"] != "exit:completed":
            raise RuntimeError(f"{name} did not finish: {latest['step']}")
        await line.leave()

    def _reply(self, name, screen, rng):
        """Guessers find each target nine times in ten, and then stop."""
        if "entry" in screen:
            clue = f"zz{len(self._targets)}"
            self._targets[clue] = screen["open"][:3]
            self._sent_at[clue, ""] = name, time.perf_counter()
            return {**reply_to(screen, self._targets[clue]), "clue": clue}
        if not screen.get("open"):
            return reply_to(screen, [])
        clue = screen["clue"].lower()
        left = [word for word in self._targets[clue] if word in screen["open"]]
        if not left:
            return reply_to(screen, [])
        word = left[0] if rng.random() < 0.9 else rng.choice(screen["open"])
        self._sent_at[clue, word] = name, time.perf_counter()
        return reply_to(screen, [word])

    def _note_seen(self, name, screen):
        """The latest turn is the first of the history: its clue, and then its guesses."""
        told = [part["word"].lower() for part in next(iter(screen.get("history", ())), ()) if isinstance(part, dict)]
        move = (told[0], told[-1] if told[1:] else "") if told else None
        if move in self._sent_at and self._sent_at[move][0] != name:
            self.to_partner_seconds.append(time.perf_counter() - self._sent_at.pop(move)[1])
            self.acknowledged[move] += 1

    def figures(self, stored):
        moves = self.acknowledged.total()
        return {
            "moves": moves,
            "p50_ms": milliseconds(self.to_partner_seconds, 50),
            "p95_ms": milliseconds(self.to_partner_seconds, 95),
            "cpu_ms_per_move": round(1000 * self.cpu / moves, 2),
            "lost": (self.acknowledged - stored).total() + len(self._sent_at),
            "duplicated": (stored - self.acknowledged).total(),
            "first_screen_p95_ms": milliseconds(self.first_screen_seconds, 95),
        }


def stored_moves(database):
    with Lab(database) as lab:
        rows = lab.study("load").answers()
    turns = zip(rows["clue"], rows["guesses"], strict=True)
    return Counter((clue, word) for clue, guesses in turns for word in ["", *filter(None, guesses.split("|"))])
