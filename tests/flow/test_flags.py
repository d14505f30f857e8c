"""Signs that a program answered: stored, counted, usable as rules, and shown beside the results."""

import json
import re
from random import Random

import pandas as pd
import pytest

from codenames_core import LabError
from codenames_core.store import studies
from codenames_core.tables.flags import COLUMNS, FLAGS
from tests.helpers import Bot, approve_and_open, cli, collecting, draft, key_of, opened
from tests.scripted_players import Room, of_games, play_out


def play(study, name, role="guesser", **sent):
    bot = Bot(study, name, role).start()
    while bot.on_trial:
        assert bot.send(**sent)["trouble"] is None
    assert bot.finish()["code"]
    return bot


def printed(lab, *arguments):
    lab.close()
    return cli("results", *arguments).stdout


@pytest.mark.parametrize("flag", ["automated", "copied", "lost_focus", "reloaded", "left_tab"])
def test_a_flag_rejects_nobody_until_it_is_a_rule_and_never_affects_pay(lab, flag):
    study = opened(lab, 2, recruiting={"bonus_per_correct": 1})
    play(study, "plain")
    play(study, "flagged", flags=[flag])
    assert study.answers()["flags"].tolist() == ["", "", flag, flag]
    assert study.participants()[COLUMNS[flag]].tolist() == [0, 2] and study.results().answers == 4
    owed = study.bonuses()
    study.edit({"exclusions": {f"max_{flag}": 1}})
    assert study.results().answers == 2 and study.bonuses().equals(owed)
    study.edit({"exclusions": {f"max_{flag}": 2}})
    assert study.results().answers == 4


def test_every_flag_can_be_a_rule(lab):
    study = draft(lab, exclusions={f"max_{flag.name}": 0 for flag in FLAGS})
    assert list(study.load().protocol.exclusions.on_flags) == list(FLAGS)


def test_a_rule_takes_a_pasted_clue_and_its_copies_out_of_use_and_dropping_it_brings_them_back(lab):
    study = collecting(lab, 2, per_board=2)
    study.edit(
        {"conditions": [{"name": "crowd", "source": "crowd"}, {"name": "again", "source": "copy", "copy_of": "crowd"}]}
    )
    play(study, "own", "giver")
    play(study, "pasting", "giver", flags=["pasted"])
    approve_and_open(study)

    def in_use():
        clues = study.clues()
        return sorted(clues.loc[clues["status"] == "approved", "clue"])

    study.edit({"exclusions": {"max_pasted": 0}})
    assert in_use() == ["zzown"] * 4
    study.edit({"exclusions": {"max_pasted": None}})
    assert in_use() == ["zzown"] * 4 + ["zzpasting"] * 4


def test_a_clue_giver_who_breaks_a_rule_and_leaves_is_excluded_too(lab):
    study = collecting(lab, 2, sections={"exclusions": {"max_automated": 0}})
    Bot(study, "script", "giver").start().send(flags=["automated"])
    assert study.clues()["status"].tolist() == ["excluded"]


def test_a_rule_sees_what_is_pasted_into_the_last_optional_question(lab):
    last = {"id": "why", "text": "Why?", "when": "after", "kind": "text", "required": False}
    study = opened(lab, 1, questions=[last], exclusions={"max_pasted": 0})
    Bot(study).until(lambda bot: bot.screen["kind"] == "questionnaire").send(flags=["pasted"])
    assert study.participants()["excluded"].tolist() == ["rule: over 0 screens with pasted text"]


def test_a_flag_in_an_imported_table_counts_under_any_filter_and_for_a_rule(lab):
    study = opened(lab, 4)
    for name in "abc":
        play(study, name)
    table = study.answers()
    table.loc[table.index[table["condition"] == "mine"][0], "flags"] = "pasted"
    table.to_csv("flagged.csv", index=False)
    assert "Without them (4 answers)" in cli("results", "flagged.csv", "--where", "condition=theirs").stdout
    copy = lab.import_answers("flagged.csv", name="copy").study
    copy.edit({"exclusions": {"max_pasted": 0}})
    assert copy.results().answers == 8


def test_a_models_answers_never_stand_for_the_people_who_are_left(lab):
    study = opened(lab, 4)
    play(study, "script", flags=["automated"])
    people = study.answers()
    models = people.assign(origin="model", guesser="nearest", participant="", flags="")
    pd.concat([people, models]).to_csv("both.csv", index=False)
    assert "Without them, nothing is left to analyse" in cli("results", "both.csv").stdout


@pytest.mark.slow
def test_results_show_the_headline_with_and_without_flagged_people_wherever_the_study_goes(lab):
    study = opened(lab, 4)
    for name in "abc":
        play(study, name)
    script = Bot(study, "script").start()
    script.send(flags=["automated"])  # one board marks all of theirs
    script.finish()
    play(study, "distracted", flags=["lost_focus"])
    study.export("all.zip")
    study.export("all.csv")
    clone = study.clone(name="other")
    clone.set_status("open")
    play(clone, "e", flags=["copied"])
    study.exclude("script", "a script")
    expected = study.results().to_dict()["conditions"]["mine"]["measures"]["correct"]["mean"]
    assert "Nothing of theirs is in these results" in printed(lab, "study")
    assert "These results include them" not in printed(lab, "study")

    for source in ("all.zip", "all.csv"):
        whole = cli("results", source).stdout
        assert whole.index("1 person was flagged") < whole.index("People made")
        text = whole.partition("== Flagged people ==")[2].partition("==")[0]
        assert "1 person was flagged as automated, copying or pasting" in text
        assert "With them (20 answers)" in text and "Without them (16 answers)" in text
        assert re.search(rf"mine +\S+ \(.*?\) +{expected:.2f} \(", text), text
    pooled = cli("results", "all.zip", "other", "--pool").stdout
    assert "2 people were flagged" in pooled and "Without them (16 answers)" in pooled


def test_answers_to_a_flagged_givers_clues_are_left_out_of_the_comparison(lab):
    study = collecting(lab, 2, per_board=2)
    play(study, "own", "giver")
    play(study, "pasting", "giver", flags=["pasted"])
    approve_and_open(study)
    for name in "abcd":
        play(study, name)
    to_own = (study.answers()["clue"] == "zzown").sum()
    assert 0 < to_own < 8 and f"Without them ({to_own} answers)" in printed(lab, "study")


def test_the_methods_name_the_checks_and_rules_even_if_they_caught_nobody(lab, tmp_path):
    study = opened(lab, 2, exclusions={"max_copied": 0, "min_median_seconds": 1})
    play(study, "plain")
    study.export("report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "signs of an automated browser (0 people)" in report and "Flagged people" not in report
    assert "rules: median time under 1 s; over 0 boards copied. The rules excluded 0 people." in report


def test_a_study_whose_consent_text_predates_a_flag_neither_records_nor_claims_it(lab, tmp_path):
    study = opened(lab, 1)
    wording = json.loads(study.load().wording_json)
    assert "program seems to be operating your browser" in wording["consent"]
    del wording["flags"]
    studies.set_wording(lab.db, study.id, wording)
    play(study, "script", flags=["automated", "left_tab"])
    study.export("report.html")
    assert study.answers()["flags"].tolist() == ["left_tab"]
    assert "automated browser" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_question_called_as_a_flag_survives_a_zip(lab):
    question = {"id": "automated", "text": "Was it automated?", "when": "after", "options": ["Yes", "No"]}
    study = opened(lab, 1, questions=[question])
    play(study, "someone")
    study.export("all.zip")
    assert lab.import_answers("all.zip", name="copy").study.participants()["automated"].tolist() == ["Yes"]


def test_a_time_limit_takes_the_picks_so_far_and_leaves_out_a_trial_without_any(lab):
    asked = [{"id": "sure", "text": "How sure?", "when": "after_guess", "options": ["Very", "Not"]}]
    study = opened(lab, 3, guessing={"time_limit_seconds": 10}, questions=asked)
    bot = Bot(study).start()
    assert bot.screen["timeLimit"]["seconds"] == 10
    assert bot.send(picks=[], pick_seconds=[], seconds=9.9)["trouble"]
    for picks, seconds in ((0, 10.1), (1, 10.1), (2, 9.9)):
        bot.until(lambda bot: bot.screen["kind"] == "pick")
        assert (
            bot.send(picks=bot.screen["words"][:picks], pick_seconds=[1.0] * picks, seconds=seconds)["trouble"] is None
        )
        assert (bot.screen["kind"] == "trial_questions") == bool(picks)
    assert bot.finish()["code"]
    answers = study.answers()
    assert answers[["flags", "excluded"]].to_numpy().tolist() == [
        ["timed_out", "timed out"],
        ["timed_out", ""],
        ["", ""],
    ]
    study.export("all.zip")
    copy = lab.import_answers("all.zip", name="copy").study
    assert (copy.results().answers, copy.results().excluded) == (2, {"timed out": 1})


def test_under_stop_at_miss_the_time_limit_is_for_the_whole_board(lab):
    study = opened(lab, 2, guessing={"time_limit_seconds": 10, "rule": "stop_at_miss", "min_guesses": 2})
    bot = Bot(study).start()
    team = key_of(study, bot.screen)["team"]
    assert bot.send(picks=[min(team)], pick_seconds=[6.0], seconds=6.0)["timeLimit"]["seconds"] == 4
    assert bot.send(picks=[], pick_seconds=[], seconds=3.0)["trouble"]
    assert bot.send(picks=[], pick_seconds=[], seconds=4.1)["timeLimit"]["seconds"] == 10
    bot.send(picks=[], pick_seconds=[], seconds=10.1)
    assert study.answers()[["guesses", "flags", "excluded"]].to_numpy().tolist() == [
        [min(team), "timed_out", ""],
        ["", "timed_out", "timed out"],
    ]


def test_there_is_no_time_limit_by_default_and_games_have_their_own(lab):
    assert "timeLimit" not in Bot(opened(lab, 1)).start().screen
    with pytest.raises(LabError, match="time_limit_seconds is for studies of single turns"):
        draft(
            lab, name="g", games={}, conditions=[{"name": "p", "source": "person"}], guessing={"time_limit_seconds": 9}
        )


@pytest.mark.slow
def test_one_flagged_partner_takes_the_pairs_games_out_of_the_comparison(lab):
    study = of_games(lab, "connector", each=2)
    room = Room(study)
    for number in range(4):
        giver, guesser = room.pair(f"a{number}", f"b{number}")
        if number == 0:
            giver.send(clue="zzscript", picks=giver.screen["assigned"], flags=["automated"])
        play_out(giver, guesser, rng=Random(number))
    study.export("games.csv")
    for text in (printed(lab, "games"), cli("results", "games.csv").stdout):
        assert "1 person was flagged" in text and "With them (24 games)" in text and "Without them (18 games)" in text
