"""By default, a model's clues are judged on vectors that the model did not read.

Two small files of unrelated random vectors stand in for the language's default and for the second set.
"""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from codenames_core import LabError
from codenames_core.cli import app
from codenames_core.game.board import Clue
from codenames_core.players import Listener, judging, registry
from codenames_core.players.base import Context
from codenames_core.store import answers
from codenames_core.study.clues import judges
from codenames_core.study.rehearsal import demo, game_rehearsal
from codenames_core.tools.ratings import Ratings
from codenames_core.tools.tournament.playing import guessing_apart
from codenames_core.vectors import space
from codenames_core.vectors.catalogue import clue_vectors, open_vectors
from codenames_core.vectors.hub import HubFile
from tests.helpers import Bot, clue_everything, draft, rows_of
from tests.small_vectors import write_vectors

MODEL = {"name": "model", "source": "model", "spymaster": "hutson"}
MINE = {"name": "mine", "source": "researcher"}
PERSON = {"name": "person", "source": "person"}


@pytest.fixture
def small_vectors(tmp_path, monkeypatch):
    """Each of our names opens a file of its own."""
    typed = [f"zz{condition}x{board}" for condition in range(2) for board in range(1, 21)]
    for seed, name in enumerate(("minilm", "e5-small", "multilingual")):
        (tmp_path / "small").mkdir(exist_ok=True)
        write_vectors(tmp_path / "small" / name, candidates=1500, dimensions=24, seed=seed, extra=typed)

    def open_small(name, words, progress):
        path = tmp_path / "small" / name
        return open_vectors(str(path) if path.exists() else name, words, progress)

    monkeypatch.setattr(space, "open_vectors", open_small)


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return done.stdout, done.stderr


def clued(lab, **sections):
    study = draft(lab, 20, conditions=[MODEL, MINE], **sections)
    study.make_model_clues()
    return clue_everything(study)


def score_of_model(table):
    return table.loc[(table["condition"] == "model") & (table["excluded"] == ""), "correct"].mean()


@pytest.mark.parametrize(
    ("read", "judge"),
    [
        ([], "minilm"),
        (["glove-6b"], "minilm"),
        (["multilingual (sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8, centred)"], "minilm"),
        (["MiniLM"], "e5-small"),
        (["glove-6b", "minilm"], "e5-small"),
        (["sentence-transformers/all-MiniLM-L6-v2"], "e5-small"),
        (["v.txt (sha256 0a) with minilm (Xenova/all-MiniLM-L6-v2@751b, centred)"], "e5-small"),
        (["minilm", "intfloat/e5-small-v2"], "multilingual"),
    ],
)
def test_the_judge_is_the_first_of_ours_that_is_not_read_even_in_part(read, judge):
    assert judging.choose(read, "en") == judging.Judge((judge,))


def test_a_clue_of_our_method_without_its_record_is_taken_to_be_on_the_default():
    for giver, judge in (("hutson", "e5-small"), ("llm", "minilm"), ("someone else's", "minilm")):
        assert judging.for_clues([Clue("sky", 2, (), giver, "model")], "en").vectors == (judge,)


def test_a_second_set_that_only_a_parameter_names_counts_too():
    spymaster = registry.spymaster("koyyalagunta", {"dictionary_vectors": "e5-small"})
    assert guessing_apart(spymaster, registry.guesser("nearest"), Context()).vectors == ("multilingual",)


def test_the_model_guesser_rehearsals_and_ratings_read_other_vectors(lab, small_vectors):
    study = clued(lab)
    study.run_model_guesser()
    table = study.model_answers()
    assert {record.split()[0] for record in table["guesser_vectors"]} == {"e5-small"}
    # The two sets are unrelated, so a fair judge scores at chance, which is 0.72.
    assert score_of_model(table) < 1.1
    assert score_of_model(study.rehearse(10).answers()) < 1.1
    protocol, clues = study.load().protocol, study.clues()
    assert Ratings.of(protocol, clues[clues["condition"] == "model"]).vectors == [("e5-small",)]
    assert Ratings.of(protocol, clues[clues["condition"] == "mine"]).vectors == [("minilm",)]


def test_a_persons_clue_is_rehearsed_on_the_default_vectors_even_beside_a_models(lab, small_vectors, monkeypatch):
    read, predict = set(), Listener.prediction

    def noted(listener, board, clue, context):
        read.add((clue.origin, *context.vectors))
        return predict(listener, board, clue, context)

    monkeypatch.setattr(Listener, "prediction", noted)
    clued(lab).rehearse(2)
    assert read == {("human", "minilm"), ("model", "e5-small")}


def test_the_demo_names_both_its_downloads(monkeypatch):
    monkeypatch.setattr(HubFile, "local", lambda _: None)
    assert demo.downloads() == {"minilm": "90 MB", "e5-small": "133 MB"}


def test_uploaded_clues_are_judged_by_their_record(lab, small_vectors):
    clues = clued(lab).clues()
    Path("clues.csv").write_text(clues[clues["condition"] == "model"].to_csv(index=False))
    study = lab.create(clues="clues.csv", name="uploaded")
    assert judges.of_study(lab.db, study.load()).vectors == ("e5-small",)


def test_the_same_vectors_are_used_only_when_chosen_and_answers_stored_without_choosing_do_not_count(
    lab, small_vectors
):
    study = clued(lab, analysis={"same_vectors": True})
    study.run_model_guesser()
    assert score_of_model(study.model_answers()) > 1.8 and judges.reads_own_vectors(study.load().protocol)
    columns = ("clue", "guesses", "vectors", "note", "details", "rule", "max_guesses")
    stored = lab.db.frame(f"SELECT {', '.join(columns)} FROM model_guesses").to_dict("records")
    study.edit({"analysis": {"same_vectors": False}})
    assert study.model_answers().empty
    answers.set_model_guesses(lab.db, study.id, "nearest", stored)  # as earlier versions stored them by default
    table = study.model_answers()
    assert table.groupby("condition")["excluded"].agg(set).to_dict() == {"mine": {""}, "model": {judges.OWN_VECTORS}}
    assert all(table["guesses"])
    study.set_status("open")
    Bot(study).finish()
    study.export("study.zip")
    imported = lab.import_answers("study.zip", name="imported").study
    assert sorted(imported.model_answers()["excluded"]) == sorted(table["excluded"])


@pytest.mark.slow
def test_without_other_vectors_there_is_no_figure_and_the_message_says_what_to_choose(lab, small_vectors, monkeypatch):
    monkeypatch.setattr(judging, "names_for", lambda language: ["minilm"])
    study = clued(lab)
    study.run_model_guesser()
    by_condition = dict(list(study.model_answers().groupby("condition")))
    assert all(by_condition["mine"]["guesses"]) and not any(by_condition["model"]["guesses"])
    assert all("analysis.vectors" in reason for reason in by_condition["model"]["excluded"])
    with pytest.raises(LabError, match=r"analysis\.vectors"):
        study.rehearse()
    study.clues().to_csv("clues.csv", index=False)
    for command, column in ((["rate"], "expected_correct"), (["guess", "--guesser=nearest"], "guesses")):
        out, said = run(*command, "clues.csv")
        assert {(row["condition"], bool(row[column])) for row in rows_of(out)} == {("mine", True), ("model", False)}
        assert "--vectors" in said
    with pytest.raises(LabError, match="--guesser-vectors"):
        run("tournament", "--spymaster=hutson", "--guesser=nearest")
    out, said = run("tournament", "--spymaster=hutson", "--guesser=nearest", "--guesser=random", "--games=1", "--json")
    assert json.loads(out)["guesser"] == "random" and "--guesser-vectors" in said


@pytest.mark.slow
@pytest.mark.parametrize("command", [["rate"], ["guess", "--guesser=nearest"]])
def test_commands_judge_a_table_on_other_vectors_unless_some_are_named(lab, small_vectors, command):
    clues = clued(lab).clues()
    clues[clues["condition"] == "model"].to_csv("clues.csv", index=False)
    by_default, said = run(*command, "clues.csv")
    assert "judged on e5-small" in said
    assert by_default == run(*command, "clues.csv", "--vectors=e5-small")[0]
    assert by_default != run(*command, "clues.csv", "--vectors=minilm")[0]


def test_a_tournament_shares_vectors_only_when_told_to(small_vectors):
    pair = ("tournament", "--spymaster=hutson", "--guesser=nearest", "--games=12", "--json")
    apart, shared = (json.loads(run(*pair, *flags)[0]) for flags in ([], ["--guesser-vectors=minilm"]))
    assert (apart["shared_vectors"], shared["shared_vectors"]) == (False, True)
    assert apart["win_rate"]["high"] < 0.5 < shared["win_rate"]["low"]


def test_in_a_rehearsal_of_games_no_guesser_reads_its_givers_vectors(lab, small_vectors):
    study = draft(lab, games={"roles": "swap"}, conditions=[PERSON, {**MODEL, "guesser": "nearest"}])
    vectors = game_rehearsal.vectors_of_people(study.load().protocol)
    assert (vectors.guessing, vectors.giving) == (("e5-small",), {"person": ("minilm",), "model": ("e5-small",)})
    for games in study.rehearse(9).results().games.values():
        assert games.games and games.measures["won"].mean < 0.5


@pytest.mark.model
def test_on_the_real_vectors_the_demos_guessers_are_good_but_not_mind_readers(lab):
    study = lab.create_demo()
    for table in (study.answers(), study.model_answers()):
        assert 1.0 < table.loc[table["condition"] == "hutson", "correct"].mean() < 1.8


def test_outside_english_clues_and_judges_have_vectors_of_their_own_or_the_rehearsal_asks_for_some(lab):
    def people(language):
        study = draft(lab, language=language, name=language, games={}, conditions=[PERSON])
        return game_rehearsal.vectors_of_people(study.load().protocol)

    german = people("de")
    assert (german.giving["person"], german.guessing) == (clue_vectors("de"), ("multilingual",))
    assert judging.choose(["multilingual"], "de").vectors == clue_vectors("de")
    with pytest.raises(LabError, match="no others for Estonian"):
        people("et")
