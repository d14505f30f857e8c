"""Tables of turns: importing, exporting, analysing and erasing them; tournaments and rehearsals that write them."""

import json
import os
import time
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from scipy.stats import binomtest

from codenames_core import Lab, LabError, results_of_file
from codenames_core.reporting import replays
from codenames_core.runtime.worker import ModelPartners, _LastingChild
from tests.helpers import SHARED, cli, rows_of
from tests.scripted_players import MODEL, PERSON, Room, of_games, play_out
from tests.small_vectors import write_vectors

pytestmark = pytest.mark.games
HEADER = "rules,game,turn,participant,clue_giver,words,team,opponent,assassin,clue,number,guesses"
WON = ["solo,g1,1,ann,bob,a|b|c|o|p|n|x,a|b|c,o|p,x,zip,2,a|n", "solo,g1,2,ann,bob,b|c|o|x,b|c,o,x,zap,2,b|c"]
LOST = ["solo,g2,1,ann,bob,a|b|c|o|p|n|x,a|b|c,o|p,x,zip,1,x"]


def table(*rows, header=HEADER):
    return "\n".join([header, *rows]).encode()


def test_games_from_elsewhere_are_played_again_in_any_order_of_rows(lab):
    unfinished = "solo,g3,1,cat,dan,a|b|c|o|p|n|x,a|b|c,o|p,x,zip,2,a"
    imported = lab.import_answers(table(WON[1], *LOST, unfinished, WON[0], header=HEADER.title()), name="games")
    games = imported.study.table("games").set_index("game")
    assert games["outcome"].to_dict() == {"g1": "won", "g2": "assassin", "g3": "abandoned"}
    found = imported.study.results().games["all"]
    assert (found.games, found.abandoned, found.pairs, found.measures["turns"].mean) == (2, 1, 1, 1.5)
    assert "3 games" in str(imported.reading) and set(imported.study.answers()["rule"]) == {"stop_at_miss"}
    turn = replays.listed(imported.study.answers())["g1"].turn(2)
    assert (turn.marks, turn.guesses) == (
        {"a": "out", "p": "out", "n": "out", "b": "1", "c": "2"},
        "ann picked B (team), C (team).",
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([WON[1]], "turn 1 is missing"),
        ([*WON, LOST[0].replace("g2", "g1")], "turn 1 is there twice"),
        ([LOST[0].replace("g2", "g1"), WON[1]], "over after turn 1"),
        ([WON[0], WON[1].replace("b|c,o", "b,o").replace(",2,b|c", ",2,b")], "differs from the game so far in C"),
        ([WON[0], WON[1].replace("zap,2", "zap,x")], "not a whole number"),
        ([WON[0].replace("solo,g1,1", "solo,g1,")], "its number from 1"),
        ([WON[0].replace("solo", "sollo")], "Did you mean 'solo'"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused_or_skipped_whole(lab, rows, cause):
    other = LOST[0].replace("g2", "g9")
    with pytest.raises(LabError, match=cause):
        lab.import_answers(table(other, *rows), name="refused")
    imported = lab.import_answers(table(other, *rows), name="skipped", skip_bad_rows=True)
    assert imported.study.table("games")["game"].tolist() == ["g9"] and len(imported.skipped) == len(rows)


def test_columns_of_the_same_names_that_mean_something_else_pass_through(lab):
    imported = lab.import_answers(table(LOST[0].replace("solo", "house")), name="other")
    assert not imported.study.results().games and imported.study.answers()["rules"].tolist() == ["house"]
    assert "no games are read" in str(imported.reading)


def played(lab, rules):
    """With a person and a model as partners, a timeout, and a game abandoned after one that was finished."""
    asked = [{"id": "fun", "when": "after_game", "text": "Fun?", "kind": "scale"}]
    games = {"roles": "swap", "turn_seconds": 5}
    room = Room(of_games(lab, rules, [PERSON, MODEL], each=3, games=games, questions=asked))
    play_out(*(room.enter(f"p{number}") for number in range(9)), rng=Random(0))
    late = [room.enter(f"late{number}") for number in range(3)]
    for player in late:
        player.send()
    room.let_pass(30)
    return room.study


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["solo", "connector", "duet"])
def test_a_zip_and_a_csv_of_games_give_the_same_results_elsewhere(lab, rules):
    study = played(lab, rules)
    assert {"timeout", "abandoned"} <= set(study.answers()["ended"])
    ours = study.results().to_dict()
    for name in ("study.zip", "turns.csv", "turns.xlsx", "turns.parquet"):
        study.export(name)
        assert results_of_file(name).to_dict()["games"] == ours["games"]
    with Lab("other.duckdb") as other:
        imported = other.import_answers("study.zip", name="again").study
        assert imported.results().to_dict() == ours
        pd.testing.assert_frame_equal(imported.table("games"), study.table("games"))
        imported.export("again.zip")
        assert other.import_answers("again.zip", name="thrice").study.results().to_dict() == ours
    study.export("report.html")
    assert "another participant" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_an_erased_partner_leaves_the_others_games_whole_in_copies_and_older_exports(lab):
    asked = [{"id": when, "when": when, "text": "Why?"} for when in ("after_clue", "after_guess", "after_game")]
    study = of_games(lab, "duet", questions=asked)
    play_out(*Room(study).pair())
    study.export("before.zip")
    copy = lab.import_answers("before.zip", name="copy").study
    name = study.recruiter_ids().set_index("recruiter_id")["participant"]["ann"]
    study.erase("ann")
    of_giver = ["clue_giver", "clue_seconds", "after_clue", "after_game_giver"]
    of_guesser = ["participant", "seconds", "pick_seconds", "after_guess", "after_game_guesser"]
    for each in (study, copy, lab.import_answers("before.zip", name="later").study):
        rows = each.answers()
        assert name not in rows.to_csv() and each.table("games")["outcome"].tolist() == ["won"]
        is_filled = rows[of_giver + of_guesser].map(lambda cell: cell == cell and cell != "")
        assert set(map(tuple, is_filled.to_numpy())) == {(True,) * 4 + (False,) * 5, (False,) * 4 + (True,) * 5}
    study.erase("bob")
    assert copy.answers().empty


def test_games_with_a_model_go_with_their_player_in_a_copy_too(lab):
    study = of_games(lab, conditions=[MODEL], each=2, games={"roles": "swap"})
    play_out(Room(study).enter("ann"), rng=Random(0))
    study.export("before.zip")
    copy = lab.import_answers("before.zip", name="copy").study
    study.erase("ann")
    assert study.answers().empty and copy.answers().empty and set(copy.clues()["clue_origin"]) == {"model"}


@pytest.mark.slow
@pytest.mark.parametrize("part", ["clue_giver", "participant"])
def test_either_partners_exclusion_holds_in_a_copy_can_be_undone_there_and_outlasts_their_erasure(lab, part):
    study = of_games(lab)
    play_out(*Room(study).pair())
    name = study.answers()[part][0]
    study.exclude(name, "used a bot")
    study.export("study.zip")
    copy = lab.import_answers("study.zip", name="copy").study
    counted = []
    for reason in ("", "again"):
        copy.exclude(name, reason)
        counted.append(copy.results().games["person"].games)
    study.erase(name)
    assert [*counted, *(each.results().games["person"].games for each in (study, copy))] == [1, 0, 0, 0]


@pytest.mark.parametrize("rules", ["solo", "connector", "duet", "teams"])
def test_a_tournament_plays_any_rules_and_its_turns_give_its_standings(tmp_path, rules):
    write_vectors(tmp_path / "v.txt")
    pair = ("--spymaster", "somers", "--guesser", "nearest", "--vectors=v.txt", "--guesser-vectors=v.txt")
    standing = json.loads(
        cli("tournament", "--rules", rules, "--games", 6, *pair, "--json", "--out", "turns.csv").stdout
    )
    found = results_of_file("turns.csv").games["somers with nearest"]
    assert (found.origin, found.rules, found.games) == ("model", rules, 6)
    rates = {"won": "win_rate"} | ({} if rules == "connector" else {"assassin": "assassin_rate"})
    for measure, key in rates.items():
        mean = found.measures[measure]
        assert standing[key] == pytest.approx({"mean": mean.mean, "low": mean.low, "high": mean.high})


def test_a_tournament_takes_a_pool_and_a_layout_and_tells_a_plug_in_each_turn(tmp_path, monkeypatch):
    (tmp_path / "pool.txt").write_text("\n".join(f"word{letter}" for letter in "abcdefgh"))
    (tmp_path / "adaptive.py").write_text(
        "from codenames_core.players import Proposal, Spymaster\n"
        "class Adaptive(Spymaster):\n"
        "    name, uses_vectors = 'adaptive', False\n"
        "    def propose(self, board, number, context):\n"
        "        yield Proposal('zz' + ''.join(turn.colours[0][0] for turn in context.history), board.team[:1])\n"
    )
    monkeypatch.setenv("CODENAMES_LAB_PLUGINS", str(tmp_path / "adaptive.py"))
    flags = ("--spymaster", "adaptive", "--guesser", "random", "--games", 5, "--pool", "pool.txt", "--out", "t.csv")
    cli("tournament", *flags, "--layout", "3,2,2,1", "--no-cover")
    rows = rows_of((tmp_path / "t.csv").read_text(encoding="utf-8"))
    for row in rows:
        earlier = [other for other in rows if other["game"] == row["game"] and int(other["turn"]) < int(row["turn"])]
        assert row["clue"] == "zz" + "".join(other["colours"][0] for other in earlier)
        assert len(row["words"].split("|")) == 8 - len(earlier) and row["words"].startswith("word")
    assert len(rows) > 5 and "such as 9,8,7,1" in cli("tournament", "--layout", "9,8", check=False).stderr


@pytest.mark.parametrize("rules", ["solo", "connector", "duet"])
def test_a_rehearsal_plays_every_condition_and_is_simulated_throughout(lab, tmp_path, rules):
    write_vectors(tmp_path / "v.txt")
    model = {**MODEL, "spymaster": "somers", "guesser": "nearest", "vectors": "v.txt"}
    study = of_games(lab, rules, [PERSON, model], each=2, analysis={"vectors": "v.txt"})
    copy = study.rehearse(6)
    found = copy.results()
    assert {name: (each.origin, each.pairs) for name, each in found.games.items()} == dict.fromkeys(
        ["model", "person"], ("simulated", 2)
    )
    assert set(copy.answers()["origin"]) == set(copy.participants()["origin"]) == {"simulated"}
    assert "no person played" in found.game_notes[0] and study.answers().empty


def test_models_moves_run_side_by_side_in_a_child_that_is_started_again_if_it_dies():
    with ModelPartners() as partners:
        hung = partners.ask(partial(time.sleep, 600))
        child = partners.ask(os.getpid).result(60)
        assert child != os.getpid() and not hung.done()
        with pytest.raises(LabError, match="ZeroDivisionError"):
            partners.ask(partial(divmod, 1, 0)).result(60)
        partners.ask(partial(os._exit, 1))
        with pytest.raises(LabError, match="process stopped"):
            hung.result(60)
        assert partners.ask(os.getpid).result(60) != child


def test_a_move_that_is_given_to_a_child_just_after_it_died_fails():
    child, future = _LastingChild(), Future()
    child.process.kill()
    while not child.process.stdin.closed:
        time.sleep(0.01)
    child.give(os.getpid, future)
    with pytest.raises(LabError, match="process stopped"):
        future.result(60)


@pytest.mark.reference
def test_the_connector_games_give_the_reference_wins_and_turns(lab):
    path = SHARED / "human" / "connector-games.csv"
    printed = json.loads(cli("results", path, "--json").stdout)["games"]
    study = lab.import_answers(path, name="connector").study
    assert json.loads(json.dumps(study.results().to_dict()))["games"] == printed
    for measure, reference in (("won", [0.9736, 0.8878, 0.7996]), ("turns", [1.3529, 1.9238, 2.0931])):
        means = [printed[name]["measures"][measure] for name in ("easy", "medium", "hard")]
        assert [mean["mean"] for mean in means] == pytest.approx(reference, abs=5e-5)
        assert all(mean["low"] < mean["mean"] < mean["high"] for mean in means)
    assert len(study.table("games")) == len(replays.listed(study.answers())) == 1486


def test_a_share_of_independent_games_has_about_wilsons_interval_and_a_share_of_none_has_one_too():
    rows = []
    for number in range(200):
        game = "zip,3,a|b|c" if number % 5 else "zip,1,x"
        rows.append(f"solo,g{number},1,p{number},q{number},a|b|c|o|w{number}|x,a|b|c,o,x,{game},some")
        rows.append(f"solo,h{number},1,r{number % 20},s{number % 20},a|b|c|o|w{number}|x,a|b|c,o,x,zip,3,a|b|c,all")
    games = results_of_file(table(*rows, header=f"{HEADER},condition")).games
    for mean, (times, size) in (
        (games["some"].measures["won"], (160, 200)),
        (games["all"].measures["assassin"], (0, 20)),
    ):
        assert (mean.low, mean.high) == pytest.approx(binomtest(times, size).proportion_ci(method="wilson"), abs=0.002)
