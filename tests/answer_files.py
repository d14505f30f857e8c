"""Tables of answers whose true differences are known."""

import numpy as np
import pandas as pd


def answers(conditions="ab", boards=10, people=24, chance=lambda row: 0.6, seed=0, first_board=0, **columns):
    """Everyone answers each board once, in conditions by turns. `columns` and `chance` are functions of a row."""
    rng = np.random.default_rng(seed)
    rows = []
    for person in range(people):
        for trial, board in enumerate(rng.permutation(boards), start=1):
            words = [f"b{first_board + board}w{place}" for place in range(12)]
            condition = conditions[(person + board) % len(conditions)]
            row = {"participant": str(person + 1), "condition": condition, "board_id": str(board + 1), "trial": trial}
            row |= {name: of(row) for name, of in columns.items()}
            correct = rng.binomial(2, chance(row))
            listed = {
                "words": words,
                "team": words[:4],
                "assassin": words[-1:],
                "guesses": [*words[:correct], *words[4:6]][:2],
            }
            lists = {name: "|".join(chosen) for name, chosen in listed.items()}
            rows.append({"clue": f"clue{board}", "number": 2, **row, **lists, "score": correct})
    return pd.DataFrame(rows)


def csv(table):
    return table.drop(columns="score").to_csv(index=False).encode()


def played(row):
    return "yes" if int(row["participant"]) % 4 < 2 else "no"


def crossed(**options):
    """Two sources by two moods."""
    factors = {"source": lambda row: row["condition"].split()[0], "mood": lambda row: row["condition"].split()[1]}
    return answers(["human calm", "human rushed", "model calm", "model rushed"], **factors, **options)
