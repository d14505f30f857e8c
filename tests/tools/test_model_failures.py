"""In games, nobody moves for a model that fails, and no model repeats a clue that failed."""

import json
from pathlib import Path

import pandas as pd
import pytest

from codenames_core import LabError
from codenames_core.flow.referee.model_partner import work_out
from codenames_core.game.board import Clue
from codenames_core.game.rules.teams import Teams
from codenames_core.players import registry
from codenames_core.players.base import Context
from codenames_core.players.seats import Team, model_clue
from codenames_core.protocol.conditions import Clues, Condition
from codenames_core.tools.local_game import LocalGame
from codenames_core.tools.tournament import playing, standings, turn_table
from tests.helpers import cli, rows_of
from tests.players.test_llm import reply
from tests.small_vectors import write_vectors
from tests.stand_in import StandIn
from tests.tools.test_games import BOARD, after

FILTERED = 400, {}, "content_filter"


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


def llm(kind, server, **parameters):
    return kind("llm", {"base_url": server.url, "model": "m", **parameters})


def by_chance():
    return Team(registry.spymaster("random"), registry.guesser("random"), Context(), Context())


@pytest.mark.parametrize(("seat", "other_seat"), [("spymaster", "guesser"), ("guesser", "spymaster")])
def test_a_failed_game_is_counted_apart_by_the_tournament_and_by_results(server, seat, other_seat):
    server.script = [FILTERED]
    seats = [f"--{seat}=llm", f"--{other_seat}=random", f"--set=llm.base_url={server.url}", "--set=llm.model=m"]
    standing = json.loads(cli("tournament", *seats, "--games=3", "--out=turns.csv", "--json", "--yes").stdout)
    assert (standing["games"], standing["model_failed"], standing["stuck"]) == (2, 1, 1)
    (failed,) = [row for row in rows_of(Path("turns.csv").read_text(encoding="utf-8")) if row["board_id"] == "1"]
    assert (failed["ended"], failed["guesses"]) == ("model_failed", "") and "content_filter" in failed["note"]
    (games,) = json.loads(cli("results", "turns.csv", "--json").stdout)["games"].values()
    assert (games["games"], games["model_failed"], games["abandoned"]) == (2, 1, 0)
    assert games["measures"]["assassin"]["mean"] == standing["assassin_rate"]["mean"]


@pytest.mark.parametrize("rules", ["solo", "connector", "duet", "teams"])
def test_a_model_that_always_fails_has_no_figures(server, rules):
    server.script = ["no"] * 2
    team = Team(llm(registry.spymaster, server, attempts=1), registry.guesser("random"), Context(), Context())
    form = playing.Format(rules, opponent=by_chance() if rules == "teams" else None)
    (played,) = playing.run([team], 1, 0, form=form)
    standing = standings.standing(team, played)
    assert (standing.games, standing.win_rate.mean, standing.assassin_rate.mean) == (0, None, None)
    assert [row["ended"] for row in turn_table.turn_rows(played)] == ["model_failed"]
    assert "a model failed in 1 game" in standings.as_text([standing])


def test_an_opponents_failure_is_no_win(server):
    server.script = [FILTERED]
    opponent = Team(llm(registry.spymaster, server), registry.guesser("random"), Context(), Context())
    played = playing.play(by_chance(), Teams(BOARD), opponent, "red")
    standing = standings.standing(by_chance(), [played])
    assert (standing.games, standing.model_failed, standing.stuck) == (0, 1, 0)


def test_a_game_ends_though_the_guesser_knows_no_clue(tmp_path):
    (tmp_path / "v.txt").write_text("".join(f"{word} 1 {place}\n" for place, word in enumerate(BOARD.words)))
    team = Team(registry.spymaster("random"), registry.guesser("nearest"), Context(), Context(["v.txt"]))
    played = playing.play(team, Teams(BOARD), team)
    assert "too few of the clues" in played.failure and not played.game.played


def test_in_play_a_failure_ends_the_game_without_a_move(server):
    server.script = [FILTERED]
    local_game = LocalGame(
        Teams(BOARD), {("blue", "spymaster"): llm(registry.spymaster, server)}, {"spymaster": Context()}
    )
    local_game.step(local_game.game)
    assert local_game.is_over and not (local_game.game.turns or local_game.waits_for_model)
    with pytest.raises(LabError, match="over"):
        local_game.give("space", 1)


@pytest.mark.parametrize("name", registry.SPYMASTERS.free())
def test_no_method_repeats_a_failed_clue_in_play_or_in_a_live_game(tmp_path, name):
    write_vectors(tmp_path / "v.txt", extra=BOARD.words)
    method, context = registry.spymaster(name), Context(["v.txt"])
    first = model_clue(Teams(BOARD), method, context)
    # Both turns are lost, so the board is as it was, and the same clue would be the best again.
    game = first.forfeit("timeout").give(Clue("zzz", 1)).forfeit("timeout")
    partner = Condition(name="model", source="model", spymaster=name, vectors=("v.txt",))
    assert model_clue(game, method, context).clue.word != first.clue.word
    assert work_out(partner, Clues(number="any"), "en", game, 0).clue.word != first.clue.word


@pytest.mark.parametrize(
    ("guesses", "is_banned"), [(["cup"], True), (["moon", None], True), (["moon", "fall", None], False)]
)
def test_a_language_model_is_told_of_failed_clues_and_asked_again_if_it_repeats_one(server, guesses, is_banned):
    game = after(("planet", 2), *guesses, ("tree", 1), "priest")
    server.script = [reply("planets", "devil")]
    clue = model_clue(game, llm(registry.spymaster, server), Context()).clue
    assert clue.word == ("zeppelin" if is_banned else "planets")
    assert ("PLANET" in server.requests[0]["messages"][0]["content"]) == is_banned


def test_a_tournament_writes_the_format_that_its_file_is_named_for_or_plays_nothing(server):
    seats = ["--spymaster=llm", "--guesser=random", f"--set=llm.base_url={server.url}", "--set=llm.model=m"]
    refused = cli("tournament", *seats, "--games=1", "--yes", "--out=turns.pdf", check=False)
    assert ".pdf file cannot be written" in refused.stderr and not server.requests
    for name in ("turns.xlsx", "turns.parquet"):
        cli("tournament", *seats, "--games=1", "--yes", f"--out={name}")
    assert pd.read_excel("turns.xlsx")["clue"].tolist() == pd.read_parquet("turns.parquet")["clue"].tolist()
