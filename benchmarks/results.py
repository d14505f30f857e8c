"""How long the results take, on simulated answers.

    python benchmarks/results.py

"Page" is all that the results page computes from the database, with a tenth of the guessers excluded, so that
the headline is worked out twice. Each time is the median of five runs.
"""

import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from app_process import COMMAND
from simulation import Design, simulate

from codenames_core import Lab
from codenames_core.reporting import figures, prose
from codenames_core.reporting.overview import current_overview


def page_seconds(lab: Lab, answers: int, rng: np.random.Generator) -> float:
    design = Design("", boards=200, guessers=answers // 20, subset=20, givers=8)
    study = lab.import_answers(simulate(design, 0.5, rng).csv(), name=str(answers)).study
    with lab.db.transaction():
        for person in range(0, design.guessers, 10):
            study.exclude(f"s{person}", "for the benchmark")
    times = []
    for _ in range(5):
        started = time.perf_counter()
        found = current_overview(lab.db, study.load(), "correct")
        figures.against_chance(found.results).to_json()
        prose.as_text(found.results)
        times.append(time.perf_counter() - started)
    return median(times)


def main() -> None:
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder, Lab(Path(folder) / "lab.duckdb") as lab:
        small, large = (page_seconds(lab, answers, rng) for answers in (10_000, 100_000))
        print(f"Page, 10,000 answers: {small:.2f} s\nPage, 100,000 answers: {large:.2f} s ({large / small:.1f} times)")
        files = [Path(folder) / f"{number}.csv" for number in range(300)]
        for file in files:
            file.write_bytes(simulate(Design(""), 0.5, rng).csv())
        started = time.perf_counter()
        done = subprocess.run([*COMMAND, "results", "--json", *files], capture_output=True, check=True)
        print(f"`results`, {len(done.stdout.splitlines())} files of 400 answers: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
