"""Drafts and submissions, against a stand-in for Prolific."""

import threading
from dataclasses import replace

import pytest

from codenames_core import Lab, LabError
from codenames_core.protocol import read_protocol
from codenames_core.recruiting import screening
from codenames_core.recruiting.prolific import client
from codenames_core.study import checklist, design, prolific_study
from codenames_core.study.launch.prolific_study import Offer
from tests.helpers import Bot, approve_and_open, collecting, files_holding, opened
from tests.prolific_stand_in import TOKEN, Prolific, error

pytestmark = pytest.mark.deploy
ADDRESS = "https://lab.example.org"
OFFER = Offer(client.Project("p1", "", "GBP", 0), "A word game", "Pick <two> words.", 5, 0.95, 10)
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
    with Lab() as lab:
        yield lab


@pytest.fixture
def study(app_lab):
    return opened(app_lab, 2, guessing={"quota": 5}, recruiting={"codes": {"completed": "MINE", "full": "MINE"}})


def create(study, role="guesser", address=ADDRESS, **changes):
    return study.prolific(role).create_draft(replace(OFFER, **changes), address)


def person(number):
    return f"{0x5F00 + number:024x}"


def test_a_draft_has_our_link_codes_places_and_pay(prolific, study, app_lab):
    assert study.prolific("guesser").places_needed() == 10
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


def test_the_researcher_is_told_to_paste_only_a_link_that_prolific_lacks(prolific, study):
    def advice(address):
        link = study.link(address=address)
        return checklist.advice_on_link(study.load(), "guesser", link, study.prolific("guesser").record())

    study.edit({"recruiting": {"recruiter": "prolific"}})
    assert advice(ADDRESS).startswith("Paste it")
    create(study)
    assert "nothing to paste" in advice(ADDRESS)
    assert advice("https://moved.example.org").startswith("Paste it")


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
    app_lab.backups.restore(backup)
    wait(60)
    assert create(study).id == list(prolific.studies)[-1] and prolific.requests.count(CREATE) == 1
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
        client.projects()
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
    study.set_status("draft")  # a running study cannot lose its completion code
    study.edit({"recruiting": change})
    assert not study.launch_checklist("guesser", ADDRESS)[-1].done
    study.prolific("guesser").adopt_codes()
    assert study.load().protocol.recruiting == before


def test_a_bonus_never_changes_its_currency(prolific, study):
    study.edit({"recruiting": {"pay_per_waiting_minute": 0.1}})
    with pytest.raises(LabError, match="pays in USD"):
        create(study, project=replace(OFFER.project, currency="USD"))


def test_a_second_batch_is_fetched_too(prolific, study):
    for number, batch in enumerate([create(study).id, person(200)]):
        Bot(study, query={"PROLIFIC_PID": person(number), "STUDY_ID": batch}).finish()
        prolific.submit(batch, person(number), "MINE")
    assert study.check_recruiter_export(client.submissions(study.prolific("guesser").ids())).empty


@pytest.mark.parametrize("gives_links", [True, False])
def test_every_page_of_submissions_is_checked_and_nothing_private_kept(prolific, study, gives_links):
    made, prolific.gives_links = create(study).id, gives_links
    for number in range(199):
        prolific.submit(made, person(number), None, "RETURNED")
    prolific.submit(made, person(500), "MINE")
    prolific.script["GET /submissions/"] = [None, error(429, "Slow down"), error(502, "Bad gateway")]
    Bot(study, query={"PROLIFIC_PID": person(7)}).finish()
    fetched = client.submissions(study.prolific("guesser").ids())
    assert len(fetched.splitlines()) == 201 and b"203.0" not in fetched and b"1970" not in fetched
    assert study.check_recruiter_export(fetched)["recruiter_id"].tolist() == [person(7), person(500)]


def test_a_page_that_keeps_failing_gives_no_partial_list(prolific):
    for number in range(150):
        prolific.submit("a", person(number), "C")
    prolific.script["GET /submissions/"] = [None, *[error(429, "Slow down")] * 5]
    with pytest.raises(LabError, match="Wait a minute"):
        client.submissions(["a"])


@pytest.mark.parametrize(
    ("request_", "reply", "says"),
    [
        (CREATE, error(400, "No."), "No draft was made, and the study here is unchanged"),
        (CREATE, error(503, "Down"), "may have been made.*study here is unchanged"),
        ("POST /study-cost-calculator/", error(503, "Down"), "study here is unchanged"),
    ],
)
def test_a_draft_that_fails_leaves_a_live_study_as_it_was(prolific, study, request_, reply, says):
    before = study.load().protocol
    Bot(study, query={"visit": "at-work"}).start()
    prolific.script[request_] = [reply]
    with pytest.raises(LabError, match=says):
        create(study)
    assert study.load().protocol == before
    assert Bot(study, query={"visit": "at-work"}).on_trial


def test_people_at_work_on_a_plain_link_go_on_after_the_study_moves_to_prolific(prolific, study):
    Bot(study, query={"visit": "at-work"}).start()
    create(study)
    end = Bot(study, query={"visit": "at-work"}).finish()
    assert (end["step"], end["back"]) == ("exit:completed", None)
    assert Bot(study, query={"visit": "new"}).screen["kind"] == "id"


def test_a_draft_whose_codes_could_not_be_saved_says_so_and_is_not_made_twice(prolific, study, monkeypatch):
    def fail(*_):
        raise LabError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(LabError, match=r"is on Prolific, but .* disk is full"):
        patch.setattr(design, "edit", fail)
        create(study)
    study.prolific("guesser").adopt_codes()
    assert study.launch_checklist("guesser", ADDRESS)[-1].done and prolific.requests.count(CREATE) == 1


def test_the_cost_is_in_the_currency_that_prolific_names(prolific, study):
    prolific.currency_of_studies = "USD"
    assert create(study).cost == "13.30 USD"
    assert study.load().protocol.recruiting.currency == "USD"


def test_a_draft_stands_though_its_cost_cannot_be_read(prolific, study, monkeypatch):
    monkeypatch.setattr(prolific, "cost", lambda _: error(400, "No."))
    assert create(study).cost == "about 13.30 GBP"


@pytest.fixture
def screening_study(app_lab):
    question = {"text": "Fluent?", "options": ["Yes", "No"], "accept": ["Yes"], "when": "before"}
    check = {"text": "How many?", "options": ["Two", "Nine"], "answer": "Two"}
    return opened(app_lab, 1, questions=[question], quality={"comprehension": [check]})


def turned_away(study):
    """The last screens of someone who is screened out, and of someone who fails the comprehension check."""
    screened, confused = (Bot(study, query={"PROLIFIC_PID": person(number)}) for number in (1, 2))
    screened.send()
    confused.until(lambda bot: bot.screen["kind"] == "instructions").send(choices=[1])
    return screened.send(choices=[1]), confused.send(choices=[1])


def owed(study, minutes):
    return str(screening.bonus_owed(study.db, study.load(), "guesser", minutes))


def actions_in(prolific):
    (draft,) = prolific.studies.values()
    return {entry["code"]: entry["actions"][0] for entry in draft["completion_codes"]}


def test_prolific_pays_the_screened_out_and_asks_those_who_failed_the_check_to_return(prolific, screening_study):
    create(screening_study)
    screened, confused = turned_away(screening_study)
    actions = actions_in(prolific)
    payment = {"action": "FIXED_SCREEN_OUT_PAYMENT", "fixed_screen_out_reward": 10, "slots": 10}
    assert (actions[screened["code"]], actions[confused["code"]]["action"]) == (payment, "REQUEST_RETURN")
    assert "to be paid" in screened["text"] and "return" not in screened["text"]
    assert "return the study" in confused["text"] and "paid" not in confused["text"]
    assert screening_study.participants()["state"].tolist() == ["screened_out", "failed_comprehension"]
    assert owed(screening_study, 2) == "0" and screening_study.bonus_files() == []
    assert screening_study.prolific("guesser").refresh().screen_out_reward == 10


def test_a_workspace_that_cannot_pay_screen_outs_gets_a_draft_and_a_bonus_pays_them(prolific, screening_study):
    prolific.pays_screen_outs = False
    create(screening_study)
    screened, _ = turned_away(screening_study)
    assert actions_in(prolific)[screened["code"]]["action"] == "REQUEST_RETURN"
    assert "return the study" in screened["text"] and "bonus" in screened["text"]
    assert [owed(screening_study, minutes) for minutes in (0.2, 2, 2.51, 60)] == ["0.10", "0.20", "0.26", "0.95"]
    assert screening_study.bonus_files() == [f"{person(1)},0.10\n"]


def test_a_busy_prolific_is_not_taken_for_one_that_cannot_pay_screen_outs(prolific, screening_study):
    prolific.script[CREATE] = [error(429, "Slow down")] * 5
    with pytest.raises(LabError, match="Wait a minute"):
        create(screening_study)
    assert create(screening_study).screen_out_reward == 10


def test_a_study_with_only_a_screened_out_code_uses_it_for_both_exits(screening_study):
    screening_study.edit(
        {"recruiting": {"recruiter": "prolific", "codes": {"completed": "DONE", "screened_out": "OUT"}}}
    )
    for end in turned_away(screening_study):
        assert (end["code"], end["back"]["url"]) == ("OUT", "https://app.prolific.com/submissions/complete?cc=OUT")
    export = f"Participant id,Status,Completion code\n{person(1)},RETURNED,OUT\n{person(2)},AWAITING REVIEW,OUT\n"
    assert screening_study.check_recruiter_export(export.encode()).empty


def test_the_advert_for_clue_givers_states_their_whole_task():
    advert = prolific_study.description(read_protocol("people-vs-model"), "giver")
    assert "  " not in advert and read_protocol("hutson").say("about_choosing_targets", n=2) in advert
