"""Drafts and submissions, against a stand-in for Prolific."""

import threading
from dataclasses import replace

import pytest

from codenames_core import LabError
from codenames_core.app_api import AppLab
from codenames_core.recruiting.prolific import account, client
from codenames_core.recruiting.prolific.drafts import Offer
from tests.helpers import Bot, approve_and_open, collecting, files_holding, opened
from tests.prolific_stand_in import TOKEN, Prolific, error

pytestmark = pytest.mark.deploy
ADDRESS = "https://lab.example.org"
OFFER = Offer(account.Project("p1", "", "GBP", 0), "A word game", "Pick <two> words.", 5, 0.95, 10)
CREATE = "POST /studies/"


@pytest.fixture
def prolific(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_WAIT_SECONDS", 0.001)
    with Prolific() as running:
        for name, value in running.env.items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def app_lab():
    with AppLab() as lab:
        yield lab


@pytest.fixture
def study(app_lab):
    return opened(app_lab, 2, guessing={"quota": 5}, recruiting={"codes": {"completed": "MINE", "full": "MINE"}})


def create(study, role="guesser", address=ADDRESS, **changes):
    return study.create_prolific_draft(role, replace(OFFER, **changes), address)


def person(number):
    return f"{0x5F00 + number:024x}"


def test_a_draft_has_our_link_codes_places_and_pay(prolific, study, app_lab):
    assert study.prolific_audience("guesser")[0] == 10
    record = create(study)
    (draft,) = prolific.studies.values()
    assert draft["external_study_url"] == study.link(address=ADDRESS) and "{{%PROLIFIC_PID%}}" in record.link
    assert (draft["reward"], draft["total_available_places"], draft["project"]) == (95, 10, "p1")
    assert (draft["description"], draft["filters"], record.cost) == ("<p>Pick &lt;two&gt; words.</p>", [], "13.30 GBP")
    actions = {entry["code"]: entry["actions"][0]["action"] for entry in draft["completion_codes"]}
    codes = study.load().protocol.recruiting.codes
    assert actions.keys() == set(codes.values())
    assert (actions["MINE"], actions[codes["no_consent"]]) == ("MANUALLY_REVIEW", "REQUEST_RETURN")
    assert Bot(study, query={"PROLIFIC_PID": person(1)}).finish()["code"] == "MINE"
    study.export("study.zip")
    app_lab.backup()
    assert files_holding(TOKEN) == []


@pytest.mark.parametrize("first", ["lost", error(502, "Bad gateway"), (201, "not what was promised")])
def test_no_second_draft_is_asked_for_while_the_first_is_in_doubt(prolific, study, first):
    prolific.script[CREATE], prolific.lists_studies = [first], False
    with pytest.raises(LabError, match="may have been made"):
        create(study)
    with pytest.raises(LabError, match="never two"):
        create(study)
    assert prolific.requests.count(CREATE) == 1


def test_a_draft_whose_reply_was_lost_is_found_among_many_even_after_a_restore(prolific, study, app_lab, wait):
    backup = app_lab.backup()
    prolific.studies = {f"old{n}": {"id": f"old{n}", "name": "Old"} for n in range(45)}
    prolific.script[CREATE] = ["lost"]
    with pytest.raises(LabError):
        create(study)
    app_lab.restore_from(backup, None)
    wait(60)
    assert create(study).id == list(prolific.studies)[-1] and prolific.requests.count(CREATE) == 1
    assert "would refuse the codes" in " ".join(item.text for item in study.launch_checklist("guesser", ADDRESS))
    study.adopt_prolific_codes("guesser")
    assert study.launch_checklist("guesser", ADDRESS)[-1].done


def test_a_request_that_never_arrived_or_a_deleted_draft_can_be_made_again(prolific, study, wait):
    prolific.script[CREATE] = [error(503, "Down")]
    with pytest.raises(LabError):
        create(study)
    wait(11)
    first = create(study)
    assert create(study).id == first.id
    prolific.studies.clear()
    assert create(study).id != first.id and len(prolific.studies) == 1


def test_two_tabs_make_one_draft(prolific, study):
    def try_it():
        try:
            create(study)
        except LabError as refusal:
            assert "never two" in str(refusal)

    tabs = [threading.Thread(target=try_it) for _ in range(4)]
    for tab in tabs:
        tab.start()
    for tab in tabs:
        tab.join()
    assert len(prolific.studies) == 1


@pytest.mark.parametrize(
    "body",
    [error(400, {"reward": ["Too low."]})[1], error(400, ["Too low."])[1], {"message": "No", "detail": "Too low."}],
)
def test_a_refusal_is_passed_on_and_a_429_waited_out(prolific, study, body):
    prolific.script[CREATE] = [(400, body), error(429, "Slow down"), error(429, "Slow down")]
    with pytest.raises(LabError, match=r"answered 400: .*Too low"):
        create(study)
    assert create(study).id in prolific.studies and len(prolific.studies) == 1


def test_a_wrong_token_is_named_and_not_repeated(prolific, monkeypatch):
    monkeypatch.setenv("PROLIFIC_TOKEN", "another-secret")
    with pytest.raises(LabError, match="Check PROLIFIC_TOKEN") as refusal:
        account.projects()
    assert "another-secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"address": "http://localhost:8501"}, "only on this computer"),
        ({"address": "https://a-b.trycloudflare.com"}, "temporary tunnel"),
        ({"address": "http://lab.example.org"}, "not HTTPS"),
        ({"pay": 0.49}, "5.88 GBP an hour"),
        ({"title": " "}, "needs a title"),
    ],
)
def test_a_draft_that_could_not_work_is_refused_before_any_request(prolific, study, changes, cause):
    with pytest.raises(LabError, match=cause):
        create(study, **changes)
    assert prolific.requests == []


def test_clue_givers_and_people_of_earlier_studies_are_kept_out(prolific, app_lab):
    earlier = opened(app_lab, 1, name="earlier")
    Bot(earlier, query={"PROLIFIC_PID": person(1), "STUDY_ID": person(100)}).finish()
    Bot(earlier, query={"PROLIFIC_PID": person(2)}).finish()
    study = collecting(app_lab, 1, {"refuse_people_from": ["earlier"]})
    givers = create(study, "giver").id
    Bot(study, role="giver", query={"PROLIFIC_PID": person(3), "STUDY_ID": givers}).finish()
    approve_and_open(study)
    filters = prolific.studies[create(study, also_blocked=["chosen"]).id]["filters"]
    assert {entry["filter_id"]: set(entry["selected_values"]) for entry in filters} == {
        "previous_studies_blocklist": {person(100), givers, "chosen"},
        "custom_blocklist": {person(2)},
    }


@pytest.mark.parametrize(
    "change",
    [
        {"codes": {"completed": "NEW"}},
        {"codes": {}},
        {"redirects": {"completed": "https://app.prolific.com/submissions/complete?cc=OTHER"}},
        {"pay": 2},
    ],
)
def test_the_checklist_notices_what_prolific_lacks_and_the_drafts_codes_come_back(prolific, study, change):
    create(study)
    before = study.load().protocol.recruiting
    assert study.launch_checklist("guesser", ADDRESS)[-1].done
    assert "another link" in study.launch_checklist("guesser", "https://moved.example.org")[-1].text
    study.edit({"recruiting": change})
    assert not study.launch_checklist("guesser", ADDRESS)[-1].done
    study.adopt_prolific_codes("guesser")
    assert study.load().protocol.recruiting == before


def test_a_bonus_never_changes_its_currency(prolific, study):
    study.edit({"recruiting": {"pay_per_waiting_minute": 0.1}})
    with pytest.raises(LabError, match="pays in USD"):
        create(study, project=replace(OFFER.project, currency="USD"))


def test_a_second_batch_is_fetched_too(prolific, study):
    for number, batch in enumerate([create(study).id, person(200)]):
        Bot(study, query={"PROLIFIC_PID": person(number), "STUDY_ID": batch}).finish()
        prolific.submit(batch, person(number), "MINE")
    assert study.check_recruiter_export(account.submissions(study.ids_on_prolific("guesser"))).empty


@pytest.mark.parametrize("gives_links", [True, False])
def test_every_page_of_submissions_is_checked_and_nothing_private_kept(prolific, study, gives_links):
    made, prolific.gives_links = create(study).id, gives_links
    for number in range(199):
        prolific.submit(made, person(number), None, "RETURNED")
    prolific.submit(made, person(500), "MINE")
    prolific.script["GET /submissions/"] = [None, error(429, "Slow down"), error(502, "Bad gateway")]
    Bot(study, query={"PROLIFIC_PID": person(7)}).finish()
    fetched = account.submissions(study.ids_on_prolific("guesser"))
    assert len(fetched.splitlines()) == 201 and b"203.0" not in fetched and b"1970" not in fetched
    assert study.check_recruiter_export(fetched)["recruiter_id"].tolist() == [person(7), person(500)]


def test_a_page_that_keeps_failing_gives_no_partial_list(prolific):
    for number in range(150):
        prolific.submit("a", person(number), "C")
    prolific.script["GET /submissions/"] = [None, *[error(429, "Slow down")] * 5]
    with pytest.raises(LabError, match="Wait a minute"):
        account.submissions(["a"])
