"""The same guessing task on oTree's live pages and on our channel, one after the other, and a bare commit.

    python benchmarks/against_otree.py --participants 300 --researchers 0

oTree is installed into an environment of its own, `--environment`, unless it is there already. It runs under
`otree prodserver` with SQLite on disk. The other flags are those of load.py, and researchers watch only our
server. The last line is JSON.
"""

import asyncio
import html
import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb
import load
import psutil
from crowd import Crowd
from socket_client import connect, fetch

OTREE = "otree>=6,<7"


class OtreeParticipant:
    def __init__(self, port, code):
        self._port, self._code = port, code

    async def arrive(self):
        response = await fetch(self._port, f"/InitializeParticipant/{self._code}")
        while redirect := re.search(r"^location: (\S+)", response, re.IGNORECASE | re.MULTILINE):
            response = await fetch(self._port, redirect[1])
        path = html.unescape(re.search(r'id="otree-live" data-socket-url="([^"]+)"', response)[1])
        self._socket = await connect(self._port, path)
        return await self.send({})

    async def send(self, reply):
        await self._socket.send(json.dumps(reply))
        return json.loads(await self._socket.recv())["live_method_payload"]

    async def think(self, seconds):
        await asyncio.sleep(seconds)

    async def leave(self):
        await self._socket.close()


def install(environment):
    """Returns oTree's version."""
    if not (environment / "bin/otree").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "-q", OTREE], check=True)
    asking = [environment / "bin/python", "-c", "import otree; print(otree.__version__)"]
    return subprocess.check_output(asking, text=True).strip()


@contextmanager
def otree_server(environment, project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {
        **os.environ,
        "PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "OTREE_PRODUCTION": "1",
    }
    variables.pop("DATABASE_URL", None)
    command = [environment / "bin/otree", "prodserver", f"127.0.0.1:{port}"]
    with (project / "log").open("w") as log:
        server = psutil.Popen(command, cwd=project, env=variables, stdout=log, stderr=log)
    try:
        while not _is_listening(port):
            if server.poll() is not None:
                raise RuntimeError((project / "log").read_text())
            time.sleep(0.2)
        yield server, port
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in (*server.children(recursive=True), server):
                process.kill()
        server.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def create_session(port, options):
    """Returns the participants' codes."""

    def call(path, fields):
        request = urllib.request.Request(f"http://127.0.0.1:{port}/api/{path}", json.dumps(fields).encode())
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    session = {"session_config_name": "guessing", "num_participants": options.participants}
    code = call("sessions", {**session, "modified_session_config_fields": {"boards": options.boards}})["code"]
    return [participant["code"] for participant in call(f"get_session/{code}", {})["participants"]]


def measure_otree(options):
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(Path(__file__).with_name("otree_project"), Path(folder) / "project")
        with otree_server(options.environment, project) as (server, port):
            crowd = Crowd(lambda code: OtreeParticipant(port, code), lambda: sum(server.cpu_times()[:2]), options)
            asyncio.run(crowd.take_part(create_session(port, options)))
        with closing(sqlite3.connect(project / "db.sqlite3")) as db:
            stored = db.execute(
                """SELECT who.code, a.trial, a.guesses FROM guessing_answer a
                   JOIN guessing_player p ON p.id = a.player_id
                   JOIN otree_participant who ON who.id = p.participant_id"""
            )
            return crowd.figures(Counter(stored))


def bare_commit_ms(options, commits=300):
    """The CPU time of committing one row to DuckDB, at the pace of the crowd's answers."""
    with (
        tempfile.TemporaryDirectory() as folder,
        duckdb.connect(Path(folder) / "bare.duckdb", config={"threads": 1}) as db,
    ):
        db.execute("CREATE TABLE answers (id BIGINT, shown VARCHAR)")
        (insert,) = db.extract_statements("INSERT INTO answers VALUES (?, ?)")
        started = time.process_time()
        for number in range(commits):
            db.execute(insert, [number, "word|" * 25])
            time.sleep(options.think / options.participants)
        return 1000 * (time.process_time() - started) / commits


def main():
    flags = load.parser(__doc__)
    default = Path(tempfile.gettempdir()) / "codenames-lab-otree"
    flags.add_argument("--environment", type=lambda text: Path(text).resolve(), default=default)
    flags.set_defaults(researchers=0)
    options = flags.parse_args()
    version = install(options.environment)
    ours = load.measure(options)
    bare = bare_commit_ms(options)
    otree = measure_otree(options)
    figures = {
        "ours": ours,
        "otree": {"version": version, **otree},
        "bare_commit_cpu_ms": round(bare, 2),
        "cpu_against_otree": round(ours["cpu_ms_per_answer"] / otree["cpu_ms_per_answer"], 2),
        "cpu_against_bare_commit": round(ours["cpu_ms_per_answer"] / bare, 2),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
