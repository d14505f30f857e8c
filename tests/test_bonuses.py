"""Who is in a bonus file, and what is still owed once one has been paid."""

import pytest

from codenames_core import LabError
from tests.helpers import Bot, opened

ANN, BOB, CAT = "a" * 24, "b" * 24, "c" * 24
pytestmark = pytest.mark.filterwarnings("ignore:Left out")


@pytest.fixture
def study(lab):
    return opened(lab, 1, recruiting={"recruiter": "prolific", "bonus_per_correct": 0.1})


def earn(study, name, prolific_study="main"):
    bot = Bot(study, query={"PROLIFIC_PID": name, "STUDY_ID": prolific_study}).start()
    bot.send(picks=study.boards()["team"][0].split("|")[:2])


def left_out(study, *export):
    return study.bonuses(*export).query("left_out != ''").set_index("recruiter_id")["left_out"].to_dict()


def test_trial_runs_and_other_studies_people_are_left_out_and_listed(study):
    for name, source in [
        ("me", "{{%STUDY_ID%}}"),
        (CAT, "pilot"),
        (ANN, "main"),
        ("unusual-id", "main"),
        ("a,b", "main"),
    ]:
        earn(study, name, source)
    with pytest.warns(UserWarning, match=f"Left out of the bonus files: me came without .*; {CAT} came from another"):
        assert study.bonus_files() == [f"{ANN},0.20\nunusual-id,0.20\n"]
    assert list(left_out(study)) == ["me", CAT, "a,b"]


def test_without_study_ids_a_trial_id_is_known_by_its_look(study):
    for name in ("test", ANN):
        earn(study, name, "")
    assert study.bonus_files() == [f"{ANN},0.20\n"] and list(left_out(study)) == ["test"]


def test_the_recruiters_export_settles_who_is_in_their_study(study):
    for name, source in [(ANN, "main"), (BOB, "main"), (CAT, ""), ("previewer", "main")]:
        earn(study, name, source)
    export = f"Participant id,Status\n{ANN},APPROVED\n{BOB},RESERVED\n{CAT},AWAITING REVIEW\n".encode()
    assert study.bonus_files(export) == [f"{ANN},0.20\n{CAT},0.20\n"]
    assert list(left_out(study, export)) == [BOB, "previewer"]


def test_a_later_file_holds_only_what_is_still_owed_even_after_a_restore(study, lab):
    earn(study, ANN)
    (first,), backup = study.bonus_files(), lab.backup()
    for _ in range(2):
        study.mark_paid(first)
    lab.restore(backup)
    earn(study, BOB)
    assert study.bonus_files() == [f"{BOB},0.20\n"]
    with pytest.raises(LabError, match="marked as paid already"):
        study.mark_paid(f"{ANN},0.20\n{BOB},0.20\n")
    with pytest.raises(LabError, match="not a line of this study's bonus files"):
        study.mark_paid("stranger,0.20\n")
    study.edit({"recruiting": {"bonus_per_correct": 0.15}})
    assert study.bonus_files() == [f"{ANN},0.10\n{BOB},0.30\n"]


def test_a_reserved_place_is_no_submission_and_unchecked_codes_are_said_to_be(study):
    earn(study, ANN)
    with pytest.warns(UserWarning, match="codes were not checked"):
        found = study.check_recruiter_export(f"Participant id,Status\n{ANN},APPROVED\n{BOB},RESERVED\n".encode())
    assert found.empty and "codes were not checked" in found.attrs["reading"]


def test_a_file_is_marked_as_paid_although_someone_in_it_has_been_erased(study):
    for name in (ANN, BOB):
        earn(study, name)
    (file,) = study.bonus_files()
    study.erase(ANN)
    study.mark_paid(file)
    assert study.bonus_files() == []
