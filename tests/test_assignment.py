from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codenames_core.flow.assignment import Slot, assign
from codenames_core.flow.preview import preview
from codenames_core.store.database import Database
from tests.helpers import Bot, opened


def counted(study):
    answers = study.answers()
    return Counter(answers.loc[answers["excluded"] == "", "clue"])


@given(st.integers(1, 12), st.integers(1, 4), st.integers(1, 3), st.integers(1, 12), st.booleans(), st.integers(0, 99))
def test_without_dropouts_counts_never_differ_by_more_than_one(boards, conditions, each, subset, between, seed):
    places = [
        (board, str(condition)) for board in range(boards) for condition in range(conditions) for _ in range(each)
    ]
    fill, rng = [0] * len(places), Random(seed)
    for _ in range(30):
        given = assign([Slot(i, *place, fill[i], 0) for i, place in enumerate(places)], subset, between, rng)
        assert len({slot.board for slot in given}) == len(given) == min(subset, boards)
        assert not between or len({slot.condition for slot in given}) == 1
        for slot in given:
            fill[slot.clue] += 1
        in_condition = [n for n, place in zip(fill, places, strict=True) if place[1] == given[0].condition]
        # Between participants, a set of boards that does not divide a condition's clues must overshoot in one.
        overshoots = between and len(in_condition) % len(given) > 0
        assert max(in_condition) - min(in_condition) <= 1 and max(fill) - min(fill) <= 1 + overshoots


@pytest.mark.parametrize("rules", [{}, {"design": "between"}, {"boards_per_person": 2}])
def test_with_30_per_cent_dropping_out_every_clue_reaches_its_quota(lab, wait, rules):
    study, rng, dropouts = opened(lab, 5, guessing={"quota": 4, "practice": False, **rules}), Random(1), 0
    for wave in range(12):
        bots = [Bot(study, f"p{wave}x{seat}").start() for seat in range(4)]
        for bot in (bot for bot in bots if bot.on_trial):
            if rng.random() < 0.3:
                dropouts += 1
                bot.send()
            else:
                bot.finish()
        wait(16)
    assert dropouts > 1 and len(counted(study)) == 10
    assert 4 <= min(counted(study).values()) <= max(counted(study).values()) <= 5
    assert Bot(study, "last").screen["step"] == "exit:full"


def test_a_dropouts_place_is_released_and_if_they_finish_late_they_are_kept_and_paid(lab, wait):
    study = opened(lab, guessing={"quota": 1}, recruiting={"bonus_per_correct": 1})
    slow, other = Bot(study, "slow").start(), Bot(study, "other")
    other.finish()
    assert Bot(study, "next").screen["step"] == "exit:full"
    wait(16)
    assert Bot(study, "next").finish()["step"] == "exit:completed"
    team = {word for words in study.boards()["team"] for word in words.split("|")}
    while slow.on_trial:
        slow.send(picks=sorted(slow.screen["words"], key=lambda word: word not in team)[:2])
    assert slow.screen["step"] == "exit:completed" and study.results().participants == 3
    assert "slow," in study.bonus_files()[0]


def test_previews_models_and_excluded_people_hold_no_place(lab):
    study = opened(lab, guessing={"quota": 1}, analysis={"model_guesser": "random"})
    looking = Bot(study, "looking")
    looking.enter(preview(lab.db, study.id, "guesser", Database(None)))
    looking.finish()
    study.run_model_guesser()
    assert [Bot(study, name).finish()["step"] for name in "abc"] == ["exit:completed", "exit:completed", "exit:full"]
    study.exclude("a", "a trial run")
    assert Bot(study, "c").finish()["step"] == "exit:completed"
    assert list(counted(study).values()) == [1] * 8


def test_two_people_at_the_consent_form_cannot_both_take_the_last_place(lab):
    study = opened(lab, guessing={"quota": 1})
    bots = [Bot(study, name) for name in "abc"]
    assert [bot.send()["kind"] for bot in bots] == ["instructions", "instructions", "exit"]
