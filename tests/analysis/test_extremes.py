"""Intervals for rare and near-perfect outcomes."""

import numpy as np
import pytest
from cell_calibration import EXTREMES, extreme
from cell_simulation import CellDesign, simulate
from scipy import stats

from codenames_core import results_of_file
from codenames_core.analysis.estimation.near_end import NearEnd
from tests.answer_files import answers, csv, means_of


@pytest.mark.parametrize(("design", "truth"), [EXTREMES[1], EXTREMES[-1]], ids=["4%", "1.9 of 2"])
def test_intervals_near_an_end_cover_the_truth_where_the_t_interval_does_not(design, truth):
    rates = extreme(design, truth, 250, np.random.default_rng(1))
    assert rates["t covered"] < 0.93 <= rates["mean covered"]
    assert rates["width"] < 1.5 * rates["t width"] and rates["false against chance"] <= 0.07


@pytest.mark.parametrize("hits", [0, 3, 100])
def test_for_independent_answers_it_is_clopper_and_pearsons(hits):
    found = NearEnd(hits / 100, 100, 1)
    assert found.interval() == pytest.approx(tuple(stats.binomtest(hits, 100).proportion_ci()))
    assert [found.p(end) for end in found.interval() if 0 < end < 1] == pytest.approx([0.05] * (1 + (hits == 3)))


def test_nobody_hitting_the_assassin_has_an_interval_and_so_has_the_difference():
    results = results_of_file(csv(answers()), measure="assassin")
    mean, (contrast,) = means_of(results)["a"], results.contrasts
    assert (mean.mean, mean.low, mean.is_near_end) == (0, 0, True)
    assert 3 / 120 < mean.high < mean.chance and mean.p < 0.05
    assert contrast.low < -mean.high and contrast.high > mean.high and contrast.p == 1


def test_nobody_missing_has_an_interval_up_to_the_best_that_the_rule_allows():
    measures = results_of_file(csv(answers(chance=lambda row: 1))).conditions["a"].measures
    for name, best in (("correct", 2), ("points", 3), ("team_recall_at_4", 0.5)):
        assert 0.9 * best < measures[name].low < measures[name].high == best


def test_everyone_scoring_the_same_in_mid_scale_still_has_no_interval():
    table = answers()
    table["guesses"] = [f"{words[0]}|{words[5]}" for words in table["words"].str.split("|")]
    assert means_of(results_of_file(csv(table)))["a"].note == "every answer has the same score"


@pytest.mark.parametrize(
    ("design", "truth"),
    [(CellDesign("mid-scale", boards=4), 1.2), (CellDesign("many hits", boards=200, guesses=1), 0.05)],
    ids=["mid-scale", "many hits"],
)
def test_the_t_interval_stands_where_it_is_right(design, truth):
    measured = simulate(design, lambda *_: truth, np.random.default_rng(0)).measured()
    mean = measured.means()[0]
    assert (mean.low, mean.high) == measured.fit.estimate({0: 1}).interval()
