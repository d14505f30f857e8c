import json
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from codenames_core import LabError
from codenames_core.game.board import Board, Clue, Layout, deal_boards
from codenames_core.players.base import Context
from codenames_core.players.listener import evidence
from codenames_core.players.listener.allowance import Allowance
from codenames_core.players.listener.choices import Choices
from codenames_core.players.listener.fitting import Answer, Likelihood
from codenames_core.players.listener.guesser import Listener
from codenames_core.players.listener.meanings import meanings_of
from codenames_core.players.listener.pragmatic import Pragmatic
from codenames_core.players.moves import give_clues, may_give
from codenames_core.resources import shipped_words
from tests.helpers import SHARED, cli, draft, rows_of
from tests.small_vectors import write_vectors

BOARDS = deal_boards(12, shipped_words("everyday"), Layout(4, 3, 2, 1), np.random.default_rng(0))


@pytest.fixture
def context(tmp_path):
    write_vectors(tmp_path / "v.txt", dimensions=16)
    return Context(["v.txt"])


def random_choices(size):
    rng = np.random.default_rng(0)
    return Choices(rng.normal(0, 1.5, size), rng.normal(size=(size, size)))


def probability(choices, picks):
    """The definition, literally."""
    chance = 1.0
    for place, pick in enumerate(picks):
        earlier = picks[:place]
        odds = {
            word: np.exp(appeal + (np.mean([choices.support[e, word] for e in earlier]) if earlier else 0))
            for word, appeal in enumerate(choices.appeal)
            if word not in earlier
        }
        chance *= odds[pick] / sum(odds.values())
    return chance


def test_every_ordered_set_of_guesses_has_a_probability_and_they_add_up():
    choices, goes_on = random_choices(6), np.array([True, True, False, True, False, True])
    every, stopping = np.zeros((3, 6)), np.zeros((3, 6))
    for picks in permutations(range(6), 3):
        chance = probability(choices, picks)
        for place, pick in enumerate(picks):
            every[place, pick] += chance
            stopping[place, pick] += chance * all(goes_on[list(picks[:place])])
    assert every.sum(axis=1) == pytest.approx(1)
    assert choices.by_guess(3) == pytest.approx(every) and choices.by_guess(3, goes_on) == pytest.approx(stopping)


def test_a_sample_of_orders_and_drawn_guesses_are_close_to_the_exact_chances():
    choices, rng = random_choices(10), np.random.default_rng(0)
    exact = choices.by_guess(5)
    assert choices.by_guess(5, paths=300) == pytest.approx(exact, abs=0.02)
    drawn = np.array([choices.draw(2, rng) for _ in range(2000)])
    assert np.bincount(drawn[:, 1], minlength=10) / 2000 == pytest.approx(exact[1], abs=0.03)


def test_with_no_weight_on_anything_a_rating_is_chance(context):
    blind = Listener(**dict.fromkeys(Listener().parameters(), 0))
    rating = blind.rate(BOARDS[0], Clue("people", 3), 3, context)
    assert (rating.expected_correct, rating.assassin_risk) == pytest.approx((3 * 4 / 10, 3 / 10))


def test_targets_raise_the_rating_of_a_persons_clue_and_not_of_a_models(context):
    made = give_clues(Pragmatic(), BOARDS[0], 2, context, pytest.fail)[0]
    model, person, aimless = (
        Listener().rate(BOARDS[0], clue, 2, context).expected_correct
        for clue in (made, replace(made, origin="human"), Clue(made.word, 2))
    )
    assert person > aimless > model > 2 * 4 / 10


def test_a_persons_clue_without_targets_is_taken_to_mean_its_likeliest_team_words(context):
    made = give_clues(Pragmatic(), BOARDS[0], 2, context, pytest.fail)[0]
    named, unnamed = (
        Listener().rate(BOARDS[0], Clue(made.word, 2, targets, origin="human"), 2, context)
        for targets in (made.targets, ())
    )
    assert named == unnamed


def test_a_persons_clue_gains_on_all_its_targets_unless_the_vectors_see_a_link_to_none():
    targets = np.array([True, True, False])

    def pulls(*neighbourhoods):
        return evidence.intended(np.column_stack([[0] * 3, neighbourhoods, [0] * 3]), targets).tolist()

    assert (pulls(3, -1, 5), pulls(0.5, -1, 5), pulls(-1, -1, 5)) == ([1, 1, 0], [0.5, 0.5, 0], [0, 0, 0])


def test_the_random_control_is_never_credited_with_meaning_its_targets(context):
    made, generous = give_clues(Pragmatic(), BOARDS[0], 2, context, pytest.fail)[0], Allowance(models_intent=1)
    control = replace(made, giver="random")
    plain = Listener().rate(BOARDS[0], made, 2, context)
    assert Listener().rate(BOARDS[0], control, 2, context, generous) == plain
    assert Listener().rate(BOARDS[0], made, 2, context, generous).expected_correct > plain.expected_correct


def test_a_compound_is_noticed_either_way_round(context):
    meanings = meanings_of(context)
    *_, compound = evidence.features(meanings, ["snow", "fire", "lemon"], ["ball", "camp"], meanings.rows(["time"] * 2))
    assert compound.tolist() == [[1, 0], [1, 1], [0, 0]]


def test_a_word_outside_the_cache_is_treated_like_one_inside(context, monkeypatch):
    meanings = meanings_of(context)
    cached = meanings.rows(["people"])
    monkeypatch.setattr(meanings._table, "find", lambda words: np.full(len(words), -1))
    assert meanings.rows(["people"]) == pytest.approx(cached, abs=1e-5)


@pytest.mark.slow
def test_fitting_finds_the_weights_that_made_the_answers(context):
    truth = Listener(similarity=1.2, neighbourhood=0.6, support=0.8, intent=0)
    rng, answers = np.random.default_rng(0), []
    for board in BOARDS:
        for clue in rng.choice(context.space.candidates, 20).tolist():
            choices = truth.choices(board.words, clue, context)
            for number in (1, 2, 2, 3, 4):
                picks = tuple(board.words[i] for i in choices.draw(number, rng))
                answers.append(Answer(board.words, clue, picks, board.id, board.team[:2]))
    likelihood = Likelihood(answers, context)
    fitted = likelihood.fit()
    for name in ("similarity", "neighbourhood", "support", "intent"):
        assert getattr(fitted, name) == pytest.approx(getattr(truth, name), abs=0.15)
    others = Likelihood([answer for answer in answers if answer.group != "1"], context).fit()
    assert likelihood.cross_validated(folds=12)["1"].parameters() == pytest.approx(others.parameters(), abs=0.005)
    assert others != fitted


@pytest.mark.parametrize("board", BOARDS[:3])
def test_pragmatic_gives_the_clue_that_the_listener_rates_highest(context, board):
    plain = Pragmatic(miss_cost=0, opponent_cost=0, assassin_cost=0, rarity_cost=0, caution=0)
    legal = [word for word in context.space.candidates if may_give(word, board, context)]
    first = next(plain.propose(board, 2, context))
    rated = {w: Listener().rate(board, Clue(w, 2), 2, context).expected_correct for w in legal}
    assert (first.word, first.score) == (max(rated, key=rated.get), pytest.approx(max(rated.values()), abs=1e-4))


@pytest.mark.slow
def test_pragmatic_weighs_the_assassin_and_rare_words_and_chooses_its_number(context):
    def clues(**parameters):
        return [give_clues(Pragmatic(**parameters), board, None, context, pytest.fail)[0] for board in BOARDS]

    def risk(made):
        return sum(Listener().rate(b, c, c.number, context).assassin_risk for b, c in zip(BOARDS, made, strict=True))

    def ranks(made):
        return sum(context.space.candidates.index(clue.word) for clue in made)

    assert risk(clues(assassin_cost=30)) < risk(clues(assassin_cost=0)) / 2
    assert ranks(clues(rarity_cost=1)) < ranks(clues(rarity_cost=0))
    assert sum(clue.number for clue in clues(miss_cost=5)) < sum(clue.number for clue in clues(miss_cost=0))


def test_rate_keeps_rows_in_order_and_names_unknown_words(context):
    rows = ["acorn|bag|cage|dam,acorn|bag,dam,people,2", "acorn|bag|cage,acorn,,qqq,1", "acorn|bag|zzz,acorn,,time,1"]
    Path("clues.csv").write_text("\n".join(["words,team,assassin,clue,number", *rows]))
    done = cli("rate", "clues.csv", "--vectors", "v.txt")
    first, second, third = rows_of(done.stdout)
    board = Board("", ("acorn", "bag", "cage", "dam"), ("acorn", "bag"), assassin=("dam",))
    expected = Listener().rate(board, Clue("people", 2), 2, context)
    assert [float(first[name]) for name in vars(expected)] == pytest.approx(list(vars(expected).values()), abs=1e-4)
    assert (second["expected_correct"], third["assassin_risk"]) == ("", "") and float(third["expected_correct"]) > 0
    assert "Row 3" in done.stderr and "QQQ" in done.stderr and "ZZZ" in done.stderr
    assert "3 clues are of unknown origin" in done.stderr


def test_rate_gives_a_warning_once_for_all_the_rows_that_it_is_about(context):
    rows = ["acorn|bag|cage,acorn,qqq,1"] * 7 + ["acorn|bag|zzz,acorn,time,1"] * 2
    Path("clues.csv").write_text("\n".join(["words,team,clue,number", *rows]))
    done = cli("rate", "clues.csv", "--vectors", "v.txt")
    openings = [line.partition(":")[0] for line in done.stderr.splitlines() if line.startswith("Row")]
    assert openings == ["Rows 2, 3, 4, 5, 6 and 2 more", "Rows 9, 10"]
    assert len(rows_of(done.stdout)) == 9


@pytest.fixture
def study(lab, context):
    models = [
        {"name": name, "source": "model", "spymaster": name, "vectors": "v.txt"} for name in ("pragmatic", "random")
    ]
    made = draft(
        lab,
        10,
        conditions=[models[0], {**models[0], "name": "hutson", "spymaster": "hutson"}],
        analysis={"vectors": "v.txt"},
    )
    with pytest.raises(LabError, match="has no clue on 10 boards"):
        made.rehearse()
    made.make_model_clues()
    return made


def test_a_rehearsal_is_a_simulated_copy_that_follows_the_ratings(study, context):
    copy = study.rehearse(60)
    answers = copy.answers()
    assert (
        study.answers().empty
        and study.status == "draft"
        and (copy.results().origin, copy.results().guesser) == ("simulated", "listener")
    )
    assert set(answers["origin"]) == {"simulated"} and set(answers.groupby(["board_id", "condition"]).size()) == {30}
    copy.clues().to_csv("clues.csv", index=False)
    rated = [float(row["expected_correct"]) for row in rows_of(cli("rate", "clues.csv", "--vectors", "v.txt").stdout)]
    assert answers["correct"].mean() == pytest.approx(np.mean(rated), abs=0.05)
    with pytest.raises(LabError, match="takes no participants"):
        copy.set_status("open")


@pytest.mark.slow
def test_calibrate_takes_peoples_answers_only_and_its_weights_can_be_used(study, lab):
    study.rehearse(30).export("simulated.csv")
    assert "people's answers" in cli("calibrate", "simulated.csv", "--vectors", "v.txt", check=False).stderr
    Path("relabelled.csv").write_bytes(Path("simulated.csv").read_bytes().replace(b",simulated,listener,", b",,,"))
    lab.import_answers("relabelled.csv", name="pilot")
    lab.close()
    found = json.loads(cli("calibrate", "pilot", "--vectors", "v.txt", "--json").stdout)
    assert (found["answers"], found["boards"], sum(clue["answers"] for clue in found["clues"])) == (300, 10, 300)
    assert all(
        band["observed"] == pytest.approx(band["predicted"], abs=0.1) for band in found["bands"] if band["words"] > 200
    )
    flags = cli("calibrate", "relabelled.csv", "--vectors", "v.txt").stdout.partition("the last): ")[2].split()
    assert f"support={found['weights']['support']:g}" in flags
    assert len(rows_of(cli("rate", "relabelled.csv", "--vectors", "v.txt", *flags).stdout)) == 300


@pytest.mark.model
def test_on_the_default_vectors_the_listener_reads_plain_clues():
    words = ("apple", "engine", "river", "banana", "violin", "ice cream", "soldier", "pencil")
    board, context = Board("", words, ("apple", "banana"), assassin=("violin",)), Context()
    assert set(Listener().rank(words, "Fruits", context)[:2]) == {"apple", "banana"}
    good, bad = (Listener().rate(board, Clue(clue, 2), 2, context) for clue in ("fruit", "orchestra"))
    assert good.expected_correct > 1.4 > 0.5 > bad.expected_correct and bad.assassin_risk > 0.7 > good.assassin_risk


@pytest.mark.model
@pytest.mark.reference
def test_the_commands_agree_with_people_better_than_the_nearest_words():
    shares = []
    for name in ("connector", "listeners", "duet"):
        path = SHARED / "human" / f"{name}.csv"
        pairs = zip(rows_of(path.read_text()), rows_of(cli("guess", path, "--guesser", "listener").stdout), strict=True)
        sets = [(set(person["guesses"].split("|")), set(model["guesses"].split("|"))) for person, model in pairs]
        shares.append(np.mean([len(person & model) / len(person) for person, model in sets]))
    assert np.mean(shares) > 0.55


@pytest.mark.model
@pytest.mark.reference
@pytest.mark.parametrize("name", ["connector", "listeners", "model-clues-en"])
def test_the_mean_rating_is_near_what_people_scored(name):
    rows = pd.DataFrame(rows_of(cli("rate", SHARED / "human" / f"{name}.csv").stdout))
    team = rows["team" if "team" in rows else "targets"]
    guesses = [row.guesses.split("|")[: int(row.number)] for row in rows.itertuples()]
    real = [len(set(picks) & set(words.split("|"))) for picks, words in zip(guesses, team, strict=True)]
    scores = pd.DataFrame({"rated": rows["expected_correct"].astype(float), "real": real})
    assert scores["rated"].mean() == pytest.approx(scores["real"].mean(), abs=0.15)
    if name == "listeners":
        assert scores.groupby([rows["clue"], team]).mean().corr().iloc[0, 1] > 0.7
