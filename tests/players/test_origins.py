"""Where nobody has said who gave a group of clues, the clues themselves decide how they are rated."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from codenames_core import LabError
from codenames_core.game.board import Clue, Layout, deal_boards
from codenames_core.language import clue_fault
from codenames_core.players.base import Context
from codenames_core.players.listener.allowance import Allowance
from codenames_core.players.listener.guesser import Listener
from codenames_core.players.listener.origins import with_likely_origins
from codenames_core.resources import shipped_words
from codenames_core.tools.ratings import Ratings
from tests.helpers import SHARED, cli, rows_of
from tests.small_vectors import write_vectors

BOARDS = deal_boards(12, shipped_words("everyday"), Layout(2, 0, 10, 0), np.random.default_rng(0))
PLACES = {"toy": 0, "people": 15, "random": 1000}
"""How far down the list of the nearest words each source finds its clue."""


def near_word(words, targets, context, place=0):
    """At place 0, this is the toy model: the legal word that is nearest to the targets, on average."""
    candidates = context.space.candidates
    nearness = context.space.similarity(targets, candidates).mean(axis=0)
    return next(candidates[i] for i in np.argsort(-nearness)[place:] if not clue_fault(candidates[i], words))


@pytest.fixture
def context(tmp_path):
    write_vectors(tmp_path / "v.txt", candidates=1500, dimensions=24)
    return Context(["v.txt"])


@pytest.fixture
def given(context):
    return [
        (board, Clue(near_word(board.words, board.team, context, place), 2, board.team), name)
        for name, place in PLACES.items()
        for board in BOARDS
    ]


@pytest.fixture
def table(given):
    rows = [(name, "|".join(board.words), "|".join(board.team), clue.word) for board, clue, name in given]
    pd.DataFrame(rows, columns=["condition", "words", "targets", "clue"]).to_csv("clues.csv", index=False)
    return Path("clues.csv")


def origins(given, context):
    return [clue.origin for clue in with_likely_origins(given, context)[0]]


def test_a_group_that_is_too_neat_or_too_unrelated_is_taken_for_a_models(given, context):
    likely, line = with_likely_origins(given, context)
    assert [clue.origin for clue in likely] == ["model"] * 12 + [""] * 12 + ["model"] * 12
    assert line.startswith("36 clues are of unknown origin. The 24 from 'toy', 'random' are taken for a model's")
    by_giver = [(board, replace(clue, giver=name), "all") for board, clue, name in given]
    assert origins(by_giver, context) == [clue.origin for clue in likely]


def test_a_label_stands_and_one_clue_shows_nothing_however_often_it_is_repeated(given, context):
    labelled = [(board, replace(clue, origin="human"), name) for board, clue, name in given]
    assert with_likely_origins(labelled, context) == ([clue for _, clue, _ in labelled], "")
    assert origins(given[:1] * 30, context) == [""] * 30
    board, clue, name = given[12]
    assert origins([(board, replace(clue, details={"vectors": "v.txt"}), name)], context) == ["model"]


def test_a_clue_with_neither_origin_nor_targets_gets_only_a_models_pull(given, context):
    board, clue, _ = given[12]
    others = [word for word in board.words if word not in board.team]
    wider = replace(board, team=(*board.team, *others[:3]))
    untargeted, alike = replace(clue, targets=()), Allowance(persons_intent=1, models_intent=0.5, trust_in_models=1)

    def rated(on, origin):
        return Listener().rate(on, replace(untargeted, origin=origin), 2, context, alike).expected_correct

    assert rated(wider, "") == rated(wider, "model") < rated(wider, "human")
    assert rated(board, "") == rated(board, "human")
    assert "rated too low" in with_likely_origins([(wider, untargeted, "")], context)[1]


def test_rate_treats_such_clues_as_if_they_were_labelled_and_adds_no_label(table):
    def rated(*flags):
        done = cli("rate", table, "--vectors", "v.txt", *flags)
        assert "clue_origin" not in done.stdout and ("unknown origin" in done.stderr) == (not flags)
        return [float(row["expected_correct"]) for row in rows_of(done.stdout)]

    unsaid, as_people, as_model = rated(), rated("--clue-origin", "human"), rated("--clue-origin", "model")
    assert unsaid == as_model[:12] + as_people[12:24] + as_model[24:]
    assert np.mean(as_model) < np.mean(as_people)


@pytest.mark.slow
def test_a_study_is_rated_and_rehearsed_in_the_same_way_and_stores_only_what_was_said(lab, table):
    protocol = {"name": "unsaid", "seed": 1, "analysis": {"vectors": "v.txt"}}
    unsaid = lab.create(protocol, clues=table)
    said = lab.create(protocol, name="said", clues=table, clue_origin={"Toy": "model", "random": "model"})
    with pytest.warns(UserWarning, match="The 24 from 'toy', 'random' are taken for a model's"):
        rehearsed = unsaid.rehearse(6).answers()
    assert list(rehearsed["guesses"]) == list(said.rehearse(6).answers()["guesses"])
    assert set(rehearsed["clue_origin"]) == set(unsaid.clues()["clue_origin"]) == {""}
    lines = [Ratings.of(study.load().protocol, study.clues())(lambda *_: None)[0] for study in (unsaid, said)]
    assert lines[0] == lines[1]


def test_an_origin_that_is_given_is_stored_for_the_rows_that_have_none(lab):
    Path("c.csv").write_text("words,targets,clue,clue_origin\na|b|c,a,one,\nd|e|f,d,two,human\n")
    study = lab.create(clues="c.csv", clue_origin="model")
    assert list(study.clues()["clue_origin"]) == ["model", "human"]
    study.upload_clues("uploaded", "c.csv", clue_origin="human")
    assert list(study.clues()["clue_origin"]) == ["human", "human"]
    with pytest.raises(LabError, match="clue_origin must be 'human' or 'model', not 'gpt'"):
        study.upload_clues("uploaded", "c.csv", clue_origin="gpt")
    with pytest.raises(LabError, match="clue_origin is about a table of clues"):
        lab.create("hutson", clue_origin="model")
    lab.close()
    done = cli("create", "hutson", "--name", "by command", "--clues", "c.csv", "--clue-origin", "model")
    assert "1 clue is recorded as a model's" in done.stderr and "unknown origin" not in done.stderr


@pytest.mark.model
@pytest.mark.reference
def test_the_unlabelled_toy_does_not_beat_people():
    people = pd.read_csv(SHARED / "human" / "connector.csv")[["words", "targets", "clue"]]
    toy, context = people.drop_duplicates("targets"), Context()
    toy = toy.assign(clue=[near_word(r.words.split("|"), r.targets.split("|"), context) for r in toy.itertuples()])
    pd.concat([people.assign(condition="a"), toy.assign(condition="b")]).to_csv("both.csv", index=False)
    rated = pd.DataFrame(rows_of(cli("rate", "both.csv").stdout))
    of_people, of_toy = rated["expected_correct"].astype(float).groupby(rated["condition"]).mean()
    assert of_toy < of_people == pytest.approx(1.36, abs=0.15)
