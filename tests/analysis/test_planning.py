import json
import math

import numpy as np
import pytest
from planner import CASES, compare
from simulation import Design, simulate

from codenames_core import Lab, LabError, plan_of_protocol
from codenames_core.analysis.planning.variances import HUMAN, of_pilot, of_wins
from codenames_core.game import MEASURES
from codenames_core.protocol import presets, read_protocol, research_questions
from codenames_core.reporting import plan as wording
from codenames_core.study import risks_wasting_money
from codenames_core.tables.reading.answers_file import read_answers
from tests.analysis.test_inference import R
from tests.helpers import SHARED, TYPED, Bot, cli, clue_everything, draft, opened

CROWD = "people-vs-model"
CHECKED = ("2 clue-givers", "equivalence, for 30 GBP", "shared clues, every board each", "whole games of Connector")


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for case in CASES if case.name in CHECKED], ids=lambda case: case.name)
def test_planned_power_is_within_five_points_of_simulated_power(case):
    found = compare(case, studies=1000, assignments=2)
    assert 20 < found["simulated"] < 90 and found["planned"] == pytest.approx(found["simulated"], abs=5)
    assert found["people"] == found["most"]


def power(protocol, **assuming):
    return plan_of_protocol(protocol, assuming=assuming).power


def test_the_pilot_is_too_small_and_more_boards_help_where_more_guessers_do_not():
    assert power("hutson") == pytest.approx(0.35, abs=0.01)
    assert power("hutson", plan={"guessers": 10_000}) == pytest.approx(0.38, abs=0.01)
    assert power("hutson", boards={"count": 40}, guessing={"boards_per_person": 10}) == pytest.approx(0.84, abs=0.01)
    assert power("hutson", plan={"difference": 1e-6}) == pytest.approx(0.05, abs=0.01)


def test_the_same_clues_from_fewer_givers_find_less():
    many, few, two = (power(CROWD, clues={"boards_per_giver": boards}) for boards in (5, 20, 40))
    assert many > few + 0.05 > two + 0.1


@pytest.mark.parametrize("preset", presets())
def test_every_preset_is_judged_and_worded(preset):
    plan = plan_of_protocol(preset)
    assert 0 < plan.power <= 1 and json.dumps(plan.to_dict(), allow_nan=False)
    assert f"{plan.boards} boards" in wording.as_text(plan)


def test_a_budget_is_never_exceeded_and_more_of_it_buys_more_until_there_is_enough():
    small, large, huge = (plan_of_protocol(CROWD, budget=budget) for budget in (25, 45, 5000))
    assert small.cost <= 25 < large.cost <= 45 < huge.cost < 70
    assert small.power < 0.8 < large.power < 0.95 <= huge.least_power
    assert max(plan.guesser_task.minutes for plan in (small, large, huge)) <= 15 and small.givers >= 10
    assert "This budget cannot answer the question." in wording.findings(small) and large.enough is None
    assert plan_of_protocol(CROWD, budget=math.ceil(small.enough.cost)).least_power >= 0.8
    assert plan_of_protocol(small.protocol, difference=small.detectable).power == pytest.approx(0.8, abs=0.005)
    with pytest.raises(LabError, match=rf"smallest study .* About {math.ceil(small.enough.cost)} GBP would be enough"):
        plan_of_protocol(CROWD, budget=2)


def test_the_margin_follows_the_difference_and_the_created_study_is_the_planned_one(lab):
    plan = plan_of_protocol(CROWD, difference=0.4, power=0.9)
    assert plan.margin == 0.4 and min(plan.power, plan.equivalence_power) >= 0.9
    study = lab.create(plan.protocol)
    assert study.plan().to_dict() == plan.to_dict()
    assert [study.prolific(role).places_needed() for role in ("giver", "guesser")] == [plan.givers, plan.guessers]


def test_the_cost_has_givers_bonuses_waiting_and_the_fee():
    pay = {"recruiting": {"pay": 2, "bonus_per_correct": 0.01}, "giver_recruiting": {"pay": 1, "fee_percent": 10}}
    plan = plan_of_protocol(CROWD, assuming=pay)
    assert (plan.givers, plan.guessers, plan.answers) == (16, 15, 480)
    assert plan.cost == pytest.approx((15 * 2 + 480 * 1.36 * 0.01) * 1.4 + 16 * 1.1, abs=0.01)
    games = {"recruiting": {"pay": 5, "bonus_per_win": 1, "pay_per_waiting_minute": 0.2}, "guessing": {"quota": 10}}
    plan = plan_of_protocol("partners", assuming=games)
    assert (plan.guessers, plan.answers) == (30, 80)
    assert plan.cost == pytest.approx((30 * 5 + 30 * 4 * 0.5 + 2 * 5 * 0.2) * 1.4)


def test_an_unknown_currency_needs_an_hourly_pay_to_be_priced():
    yen = {"recruiting": {"currency": "JPY"}}
    assert plan_of_protocol("hutson", assuming=yen).to_dict()["cost"] is None
    with pytest.raises(LabError, match="Set the hourly pay"):
        plan_of_protocol("hutson", budget=9000, assuming=yen)
    plan = plan_of_protocol("hutson", budget=9000, assuming={**yen, "plan": {"hourly_pay": 1800}})
    assert plan.guesser_task.pay == 30 * plan.guesser_task.minutes


@pytest.mark.parametrize("request_", [{"budget": 0}, {"budget": math.nan}, {"difference": -1}, {"power": 90}])
def test_a_senseless_request_is_refused(request_):
    with pytest.raises(LabError, match="must be"):
        plan_of_protocol("hutson", **request_)


def test_a_study_that_is_too_small_for_a_test_has_no_power():
    plan = plan_of_protocol("hutson", assuming={"boards": {"count": 2}})
    assert plan.power == 0 and plan.to_dict()["detectable"] is None and "too few" in wording.headline(plan)


def test_a_weak_paid_study_takes_the_better_design_and_keeps_its_boards_and_clues(lab):
    study = clue_everything(draft(lab, 10))
    assert not risks_wasting_money(study.plan(), "guesser")
    study.edit({"recruiting": {"recruiter": "prolific", "codes": {"completed": "DONE"}}})
    assert risks_wasting_money(study.plan(), "guesser")
    boards, clues, better = study.boards(), study.clues(), study.plan(power=0.9)
    study.adopt_plan(better)
    assert study.boards()[:10].equals(boards) and study.clues().equals(clues)
    assert study.boards()["words"].nunique() == study.boards()["board_id"].nunique() == better.boards <= 60
    assert study.plan().to_dict() == better.to_dict() and better.power >= 0.9
    assert study.load().protocol.recruiting.codes == {"completed": "DONE"}


def test_an_open_study_can_only_change_its_quota_and_the_planned_guessers_fill_it(lab):
    study = opened(lab, 4, guessing={"boards_per_person": 2}, recruiting={"pay": 0.5})
    plan = study.plan(budget=9)
    study.adopt_plan(plan)
    assert (plan.boards, plan.guesser_task.boards, plan.guesser_task.pay, plan.guessers) == (4, 2, 0.5, 12)
    exits = [Bot(study, f"p{person}").finish()["step"] for person in range(13)]
    assert exits == ["exit:completed"] * 12 + ["exit:full"]


def test_shared_clues_are_counted_once_the_study_has_them(lab):
    study = draft(lab, 10, guessing={"share_identical_clues": True, "quota": 4, "boards_per_person": 4})
    assert study.plan().guessers == 20
    for condition in TYPED:
        rows = [f"{board},zz{condition['name'] * (board > 5)}" for board in range(1, 11)]
        study.upload_clues(condition["name"], "\n".join(["board_id,clue", *rows]).encode())
    assert study.plan().guessers == 15


def test_two_sources_with_the_same_clues_do_not_make_the_whole_study_hopeless(lab):
    study = draft(lab, 10, conditions=[*TYPED, {"name": "twin", "source": "file"}])
    for name, clue in {"mine": "zzone", "theirs": "zztwo", "twin": "zzone"}.items():
        study.upload_clues(name, "\n".join(["board_id,clue", *(f"{board},{clue}" for board in range(1, 11))]).encode())
    plan = study.plan()
    assert "theirs" in (plan.contrast.a, plan.contrast.b) and plan.power > 0.15
    copied = [*TYPED, {"name": "copy", "source": "copy", "copy_of": "mine"}]
    assert plan_of_protocol({"conditions": copied, "guessing": {"share_identical_clues": True}}).power > 0.15


def test_each_question_has_its_planned_comparisons():
    models = [{"name": "kim", "source": "model", "spymaster": "kim"}, {"name": "kim", "source": "file"}]
    with_people = research_questions.people_against_models(models, "de")
    assert [(c.against, c.margin) for c in with_people.analysis.comparisons] == [(("kim",), 0.3), (("kim 3",), 0.3)]
    assert with_people.conditions[1].vectors == read_protocol("hutson", "de").conditions[1].vectors
    plan = plan_of_protocol(research_questions.models_against_each_other(models), power=0.9)
    assert (plan.givers, plan.margin, plan.contrast.b) == (0, None, "kim 2")
    with pytest.raises(LabError, match="the same"):
        research_questions.models_against_each_other([models[0], models[0]])


def test_the_command_sizes_a_protocol_and_judges_a_file_or_a_study():
    chosen = json.loads(cli("plan", CROWD, "--budget=40", "--out=sized.toml", "--json").stdout)
    assert chosen["cost"] <= 40 and chosen["answers"] == chosen["guessers"] * chosen["guesser_task"]["boards"]
    assert json.loads(cli("plan", "sized.toml", "--json").stdout) == {**chosen, "budget": None}
    with Lab() as lab:
        lab.create("sized.toml", name=CROWD)
    assert f"{chosen['boards']} boards, {chosen['givers']} clue-givers" in cli("plan", CROWD).stdout
    assert "10 boards and 40 guessers find a difference of 0.5" in cli("plan", "hutson", "--difference=0.5").stdout
    assert "must end in .toml" in cli("plan", CROWD, "--out=codenames.duckdb", check=False).stderr
    assert "no study" in cli("plan", "nothing", check=False).stderr


def test_a_pilot_shows_how_much_its_clue_givers_differ():
    def of(**spread):
        design = Design("", boards=40, guessers=60, givers=6, **spread)
        return of_pilot(read_answers(simulate(design, 0, np.random.default_rng(0)).csv()).frame)

    alike, unlike = of(), of(giver_sd=1)
    assert alike.giver < 0.01 < 0.05 < unlike.giver and alike.clue == pytest.approx(0.1, abs=0.03)


def test_a_pilot_of_two_boards_is_refused():
    with pytest.raises(LabError, match="three boards"):
        of_pilot(read_answers(simulate(Design("", boards=2), 0, np.random.default_rng(0)).csv()).frame)


@pytest.mark.reference
def test_the_default_variances_are_those_of_the_human_data():
    def of(name, measure="correct"):
        return of_pilot(read_answers(SHARED / "human" / f"{name}.csv").frame, measure)

    listeners = of("listeners")
    assert (HUMAN.clue, HUMAN.guesser + HUMAN.answer) == pytest.approx((listeners.clue, listeners.answer), abs=0.005)
    assert HUMAN.guesser == HUMAN.giver == pytest.approx(R["connector"]["variances"]["participant"], abs=5e-4)
    on_boards = [4 * of(f"model-clues-{language}", "team_precision").board for language in ("en", "hu")]
    assert HUMAN.board == pytest.approx(np.mean(on_boards), abs=0.005)
    games, usual = of("connector-games"), of_wins(read_protocol("connector-live"), 1e-9, games_per_board=3)
    assert (games.guesser, games.answer) == pytest.approx((usual.guesser, usual.answer), rel=0.1)


def test_the_planner_knows_the_spread_of_every_measure():
    for measure in MEASURES:
        assert power("hutson", analysis={"measure": measure}) > 0.05
