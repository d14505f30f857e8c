"""Replies stay with the question that they were given to."""

import pytest

from codenames_core import LabError
from codenames_core.protocol.questions import questions_from_text
from tests.helpers import Bot, collecting, draft, opened


def test_questions_of_the_same_wording_keep_their_own_replies(lab):
    checks = questions_from_text("Pick one\n* Left\nRight\n\nPick one\nUp\n* Down", marked=True)
    study = opened(lab, 1, quality={"comprehension": checks, "questionnaire": [{"text": "And?"}, {"text": "And?"}]})
    bot = Bot(study)
    bot.send()
    assert bot.send(choices=[1, 1])["warning"] and bot.send(choices=[0, 1])["kind"] == "pick"
    bot.until(lambda bot: bot.screen["kind"] == "questionnaire").send(choices=["first", "second"])
    assert study.participants()[["question_1", "question_2"]].values.tolist() == [["first", "second"]]


def test_an_edit_hands_no_reply_to_another_question(lab):
    study = collecting(lab, sections={"quality": {"questionnaire": [{"text": "Old?"}, {"id": "age", "text": "Age?"}]}})
    Bot(study, "g", "giver").until(lambda bot: bot.screen["kind"] == "questionnaire").send(choices=["yes", "30"])
    study.edit({"quality": {"questionnaire": questions_from_text("New?\n\nAge?\n\nOld?")}})
    assert study.participants().iloc[0, -3:].to_dict() == {"question_2": "", "age": "30", "question_1": "yes"}
    with pytest.raises(LabError, match=r"People have replied to 'Old\?'"):
        study.edit({"quality": {"questionnaire": questions_from_text("Other?\n\nAge?")}})


@pytest.mark.parametrize(
    ("ids", "cause"), [("aa", "two questions have the id 'a'"), (["minutes"], "already a column"), (["=1"], "letters")]
)
def test_an_id_that_could_not_head_a_column_is_refused(lab, ids, cause):
    with pytest.raises(LabError, match=cause):
        draft(lab, quality={"questionnaire": [{"id": name, "text": "?"} for name in ids]})
