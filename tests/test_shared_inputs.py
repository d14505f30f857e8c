"""The made-up files in ../shared/inputs, each with the result that its README gives."""

import pytest

from codenames_core import LabError
from codenames_core.tables.pool import read_pool
from tests.helpers import SHARED, Bot, draft

pytestmark = pytest.mark.reference
INPUTS = SHARED / "inputs"


@pytest.fixture
def study(lab):
    conditions = [{"name": "human", "source": "researcher"}, {"name": "gpt", "source": "file"}]
    made = draft(lab, conditions=conditions, clues={"number": "any"})
    made.upload_boards(INPUTS / "one-board.csv")
    return made


def test_clues(study):
    with pytest.raises(LabError, match="gpt-4o"):
        study.upload_clues("human", INPUTS / "clues-other-condition.csv")
    assert study.upload_clues("human", INPUTS / "clues-two-numbers.csv").stored == 2
    study.upload_clues("human", INPUTS / "clues-reviewed.csv")
    assert study.table("clues")[["status", "model_version"]].values.tolist() == [["approved", "v3"], ["rejected", "v3"]]


@pytest.mark.parametrize("name", ["pool-two-columns.csv", "pool.json"])
def test_pools(name):
    words = read_pool(INPUTS / name)
    assert len(words) == 4 and "kettle" in words


@pytest.mark.parametrize(
    ("name", "guesses"),
    [("empty-list", "comet"), ("numpy-lists", "comet"), ("json-escapes", "käse"), ("r-missing", "comet|moon")],
)
def test_answers(lab, name, guesses):
    assert list(lab.import_answers(INPUTS / f"answers-{name}.csv", name="x").study.answers()["guesses"]) == [guesses]


@pytest.mark.parametrize("name", ["formatted-last-row.xlsx", "formatted-far-column.xlsx"])
def test_workbooks(lab, name):
    assert lab.import_answers(INPUTS / name, name="x").answers == 4


def test_refusals(lab):
    with pytest.raises(LabError, match="101 conditions"):
        lab.import_answers(INPUTS / "conditions-101.csv", name="x")
    for name, cause in (("long-dotted-key.toml", "joined by dots"), ("huge-number.toml", "too large")):
        with pytest.raises(LabError, match=cause):
            lab.create(INPUTS / name)


def test_same_question(lab):
    study = lab.create(INPUTS / "same-question.toml")
    study.make_model_clues()
    study.set_status("open")
    bot = Bot(study)
    bot.send()
    bot.send(choices=[0, 1])
    bot.until(lambda bot: bot.screen["kind"] == "questionnaire").send(choices=["one", "two"])
    assert study.participants().iloc[0, -2:].tolist() == ["one", "two"]
