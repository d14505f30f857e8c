"""A study that is run in a room: the host's moves, what each phone gets, and the result."""

import json

import pytest

from codenames_core import LabError, results_of_file
from codenames_core.flow.visits.visit import Visit
from codenames_core.language import offensive
from codenames_core.store import studies
from tests.helpers import clue_everything, draft, key_of, opened
from tests.room_people import ROOM_AGAINST_TYPED, Phone, classroom


def kinds(screens):
    return [screen["kind"] for screen in screens]


def boards_on(screens):
    return {frozenset(screen["words"]) for screen in screens if "words" in screen}


def with_clues_given(study, *names):
    study.room.open()
    study.room.move_on("clues")
    phones = [Phone(study, name) for name in names]
    for phone in phones:
        phone.play()
    return phones


@pytest.mark.slow
def test_one_link_leads_from_the_lobby_through_both_roles_to_a_score(lab):
    study = classroom(lab)
    study.room.open()
    phones = [Phone(study, name) for name in "abc"]
    for phone in phones:
        assert kinds(phone.play()) == ["consent"]
        assert phone.screen["title"] == "You are in the lobby" and not phone.screen["final"]
    assert study.room.attendance().joined == 3

    study.room.move_on("clues")
    assert phones[0].visit.is_behind()
    keys_seen = [boards_on(phone.play()) for phone in phones]
    assert phones[0].screen["title"] == "Your clues are in"

    study.room.move_on("guessing")
    for phone, seen in zip(phones, keys_seen, strict=True):
        screens = phone.play()
        assert kinds(screens) == ["instructions", *["pick"] * 4]
        assert boards_on(screens) == set.union(*keys_seen) - seen
        right = sum(word in key_of(study, screen)["team"] for screen in screens[1:] for word in screen["words"][:2])
        assert phone.screen["scores"] == [{"label": "Your correct guesses", "value": f"{right} of 8"}]
    assert study.room.scoreboard().best_clues == []

    study.room.move_on("result")
    assert len(phones[0].screen["scores"]) == 2 and phones[0].screen["final"]
    assert Phone(study, "late").screen["title"] == "The guessing is over"
    assert study.room.attendance().joined == 3
    assert study.table("consents")["accepted_by"].tolist() == [6]
    unused = study.clues().query("status == 'rejected'")
    assert unused["condition"].tolist() == ["mine", "mine"]


@pytest.mark.slow
def test_nobody_is_turned_away_or_holds_the_room_up_and_the_chart_is_the_ordinary_result(lab):
    study = classroom(lab, 4, guessing={"practice": False, "quota": 1})
    early = with_clues_given(study, "a", "b", "c")
    slow_giver, idle = Phone(study, "slow").start(), Phone(study, "idle").start()
    slow_giver.send()
    study.room.move_on("guessing")
    late = Phone(study, "late")
    assert kinds(late.play()) == ["consent", "instructions", *["pick"] * 4]
    for phone in early:
        phone.play()
    slow_giver.start().send()
    idle.start()
    so_far = study.room.scoreboard()

    study.room.move_on("result")
    results, shown = study.results(), study.room.scoreboard()
    assert results.answers == 4 + 3 * 2 + 1
    assert slow_giver.screen["scores"] and idle.screen["title"] == "The guessing is over"
    assert so_far.means == shown.means and list(shown.means) == ["room", "mine"]
    for name, mean in shown.means.items():
        ordinary = results.conditions[name].measures["correct"]
        assert (mean.mean, mean.low, mean.high) == (ordinary.mean, ordinary.low, ordinary.high)
    assert {clue.condition for clue in shown.best_clues[:2]} == {"room", "mine"}


def test_a_clue_that_is_struck_out_or_offensive_reaches_nobody(lab):
    study = classroom(lab)
    with_clues_given(study, "a", "b")
    rude = Phone(study, "rude").start()
    rude.send(clue="shit")
    assert study.room.words_in_use() == ["ZZA", "ZZB"]
    study.room.strike_out(["ZZA"])
    study.room.move_on("guessing")
    shown = {screen["clue"].lower() for name in "xy" for screen in Phone(study, name).play() if "clue" in screen}
    assert "zzb" in shown and not shown & {"zza", "shit"}


def test_whoever_declines_or_withdraws_stays_out_and_a_changed_form_is_shown_again(lab):
    study = classroom(lab)
    stays, leaves, erased = with_clues_given(study, "a", "b", "c")
    declines, stops = Phone(study, "no"), Phone(study, "stops").start()
    declines.send(agree=False)
    stops.withdraw(erase=False)
    erased.withdraw(erase=True)
    study.room.move_on("guessing")
    assert leaves.screen["kind"] == "instructions"
    study.edit({"texts": {"consent": "A new form."}})
    assert stays.screen["kind"] == "consent"
    titles = [phone.screen["title"] for phone in (declines, stops, erased)]
    assert titles == ["You have not taken part", "You have withdrawn", "Your data have been erased"]


def test_a_link_opened_again_asks_whose_it_is_and_never_gives_the_clue_givers_link_away(lab):
    study = classroom(lab)
    with_clues_given(study, "a", "b")
    for stage in ("guessing", None):
        again = Phone(study, "a", is_known_tab=False)
        assert again.screen["kind"] == "returning"
        assert study.load().giver_link not in json.dumps(again.screen)
        if stage:
            study.room.move_on(stage)
    assert again.send()["kind"] == "instructions"
    alone = Phone(study, "both", also_known_as=["visit:a", "visit:b"])
    assert alone.screen["title"] == "Watch the big screen"


def test_an_answer_that_the_host_cuts_short_does_not_count(lab):
    study = clue_everything(draft(lab, guessing={"practice": False, "rule": "stop_at_miss"}))
    study.room.open()
    phone = Phone(study, "a")
    phone.play()
    assert study.room.next_stage == "guessing"
    study.room.move_on("guessing")
    phone.start().until(lambda bot: bot.screen["progress"]["done"] == 1)
    phone.send(picks=key_of(study, phone.screen)["team"][:1], pick_seconds=[1.0])
    study.room.end()
    assert study.answers()["excluded"].tolist() == ["", "unfinished"]
    assert (study.status, lab.open_rooms()) == ("closed", {})
    assert "has been run already" in study.room.why_not()


def test_the_room_cannot_be_moved_too_far_and_ending_it_early_loses_no_clue(lab):
    study = classroom(lab)
    study.room.open()
    code = study.room.code
    study.room.open()
    assert lab.open_rooms() == {code: study.load().guesser_link}
    study.room.move_on("clues")
    for stage, cause in [("clues", "has moved on"), ("guessing", "once 'room' has a clue")]:
        with pytest.raises(LabError, match=cause):
            study.room.move_on(stage)
    phone = Phone(study, "a")
    phone.play()
    Phone(study, "b").play()
    study.room.move_on("guessing")
    with pytest.raises(LabError, match="Nobody has answered"):
        study.room.move_on("result")
    study.room.end()
    assert study.status == "draft" and phone.screen["final"]
    assert study.clues()["status"].tolist() == ["approved"] * 12


@pytest.mark.slow
def test_a_clue_struck_out_during_the_guessing_reaches_no_more_phones_and_not_the_projector(lab):
    study = classroom(lab, questions=[{"id": "sure", "text": "Sure?", "when": "after_guess"}])
    with_clues_given(study, "a", "b")
    study.room.move_on("guessing")
    for name in "wx":
        Phone(study, name).play()
    begun = Phone(study, "y").start()
    on_their_screen = begun.screen["clue"]
    study.room.strike_out(["ZZA", "ZZB", on_their_screen])
    assert begun.visit.is_behind()
    shown = [screen["clue"] for screen in begun.play() if screen["kind"] == "pick"]
    assert shown and not set(shown) & {"ZZA", "ZZB", on_their_screen} and begun.screen["scores"]

    study.room.move_on("result")
    before = study.room.scoreboard()
    assert study.results().answers == 8 + len(shown) and {clue.condition for clue in before.best_clues} == {"mine"}
    study.room.strike_out([before.best_clues[0].word])
    after = study.room.scoreboard()
    assert before.best_clues[0] not in after.best_clues and after.means == before.means


@pytest.mark.slow
def test_after_the_room_a_struck_out_clue_is_shown_to_nobody_and_a_clone_has_the_design_that_was_chosen(lab):
    study = classroom(lab)
    chosen = study.load().protocol
    assert study.path().next_step.startswith("run it in this room")
    with_clues_given(study, "a", "b")
    study.room.move_on("guessing")
    Phone(study, "done").play()
    idle = Phone(study, "idle").start()
    study.room.strike_out(["ZZA", "ZZB"])
    study.room.end()
    assert study.path().next_step == "export the answers"

    study.set_status("open")
    idle.enter(Visit(study.db, {"study": study.load().guesser_link, "visit": "idle"}))
    newcomer = Phone(study, "new")
    newcomer.enter(Visit(study.db, {"study": study.load().guesser_link, "visit": "online"}))
    for person, boards in ((idle, 2), (newcomer, 4)):
        shown = [screen["clue"] for screen in person.play() if screen["kind"] == "pick"]
        assert len(shown) == boards and not {"ZZA", "ZZB"} & set(shown)
    assert not any("a rule" in item.text for item in study.launch_checklist("guesser", "https://example.org"))
    clone = study.clone()
    assert study.load().protocol == chosen and clone.load().protocol.guessing == chosen.guessing
    assert set(clone.clues()["condition"]) == {"mine"}


@pytest.mark.slow
def test_a_lone_givers_clues_are_compared_on_their_boards_alone(lab):
    study = classroom(lab)
    (giver,) = with_clues_given(study, "a")
    study.room.move_on("guessing")
    shared = set(study.clues().query("condition == 'room'")["board_id"])
    assert kinds(giver.play()).count("pick") == 6
    for name in "wxyz":
        assert kinds(Phone(study, name).play()).count("pick") == len(shared) == 2
    live = study.room.scoreboard().means
    study.room.move_on("result")
    counted = study.answers().query("excluded == ''")
    assert counted.groupby("condition")["board_id"].agg(set).to_dict() == {"room": shared, "mine": shared}
    assert live == study.room.scoreboard().means
    assert [live[name].mean for name in ("mine", "room")] == counted.groupby("condition")["correct"].mean().tolist()
    study.export("room.zip")
    assert results_of_file("room.zip").answers == study.results().answers == 8


@pytest.mark.slow
def test_a_lone_givers_clues_are_compared_on_their_own_sets_of_targets(lab):
    boards = []
    for name in "abcd":
        words = [f"{name}{word}" for word in ("moon", "star", "fork", "boot", "river", "king")]
        boards += [{"id": name, "words": words, "team": words[:4], "targets": pair} for pair in (words[:2], words[2:4])]
    study = lab.create({"board": boards, "conditions": ROOM_AGAINST_TYPED, "guessing": {"practice": False}})
    for place, board in enumerate(boards):
        study.add_clue("mine", board["id"], f"zz{place}", board["targets"])
    (giver,) = with_clues_given(study, "a")
    study.room.move_on("guessing")
    giver.play()
    for name in "wxyz":
        Phone(study, name).play()
    live = study.room.scoreboard().means
    study.room.move_on("result")
    counted = study.answers().query("excluded == ''")
    assert len(counted) == 8
    assert set(counted["targets"]) == set(study.clues().query("condition == 'room'")["targets"])
    assert live == study.room.scoreboard().means


def test_a_host_who_tries_it_alone_gets_boards_to_guess_on(lab):
    study = classroom(lab, 4)
    (alone,) = with_clues_given(study, "a")
    study.room.move_on("guessing")
    assert kinds(alone.play()) == ["instructions", "pick", "pick"]
    study.room.move_on("result")
    assert study.room.scoreboard().means["mine"].mean is not None


@pytest.mark.slow
@pytest.mark.parametrize("status", ["draft", "collecting"])
def test_a_room_that_ends_without_answers_leaves_the_study_as_it_was(lab, status):
    study = classroom(lab)
    study.set_status(status)
    before = study.load().protocol
    with_clues_given(study, "a", "b")
    Phone(study, "rude").start().send(clue="shit")
    study.room.move_on("guessing")
    study.room.end()
    assert (study.status, study.load().protocol) == (status, before)
    assert study.clues()["status"].value_counts().to_dict() == {"approved": 12, "pending": 1}
    assert studies.preregistration(study.db, study.id) == ""


def test_a_study_that_was_open_stays_open_with_its_preregistration(lab):
    study = opened(lab)
    frozen = studies.preregistration(study.db, study.id)
    study.room.open()
    Phone(study, "a").play()
    study.room.end()
    assert frozen and (study.status, studies.preregistration(study.db, study.id)) == ("open", frozen)


@pytest.mark.slow
def test_outside_english_a_room_holds_back_only_what_may_offend(lab):
    study = classroom(lab, language="de")
    with_clues_given(study)
    for name, clue in enumerate(["Zuversicht", "Methode", "Arschgeige", "SCHEISSE", "shit"]):
        Phone(study, str(name)).start().send(clue=clue)
    assert [row.status for row in study.room.clues()] == ["approved"] * 2 + ["pending"] * 3
    assert all(map(offensive.has_list, ["ar", "es", "fr", "hu", "ja", "nb", "pt-BR"])) and not offensive.has_list("sw")
