"""Whole games between partners: pairing, moves, clocks, leaving, models and what is stored."""

from collections import Counter
from concurrent.futures import Future
from random import Random

import pytest

from codenames_core import LabError
from codenames_core.errors import count
from codenames_core.store.database.connection import StoreError
from tests.helpers import Bot, clue_everything, draft
from tests.scripted_players import MODEL, PERSON, Player, Room, at_once, board_on, boards_of, of_games, play_out
from tests.small_vectors import write_vectors

pytestmark = pytest.mark.games
GUESSING_MODEL = {**MODEL, "spymaster": None}
CLUEING_MODEL = {**MODEL, "guesser": None}


def states(study):
    return dict(zip(*(study.recruiter_ids()[column] for column in ("recruiter_id", "state")), strict=True))


@pytest.mark.parametrize(("rules", "games"), [("solo", 2), ("connector", 6), ("duet", 2)])
@pytest.mark.parametrize("rng", [None, Random(1)], ids=["well", "at random"])
def test_two_people_play_to_the_end_and_the_stored_turns_replay_to_the_stored_result(lab, rules, games, rng):
    study = of_games(lab, rules, each=2, games={"roles": "swap"})
    play_out(*Room(study).pair(), rng=rng)
    table = study.table("games")
    assert table["outcome"].tolist() == [row[0] for row in lab.db.rows("SELECT outcome FROM games ORDER BY number")]
    assert len(table) == games and (rng or set(table["outcome"]) == {"won"})
    assert table["first_giver"].nunique() == 2 and set(states(study).values()) == {"completed"}
    assert study.results().games["person"].games == games


def test_a_move_reaches_the_partner_unasked_and_its_row_says_all_of_the_turn(lab):
    study = of_games(lab)
    giver, guesser = Room(study).pair()
    board = board_on(study, giver.screen)
    assert guesser.title == "Your partner's turn" and "Turns left: 8" in guesser.screen["standing"]
    targets = giver.give("zzz", 2)
    assert (guesser.screen["clue"], guesser.screen["number"], guesser.screen["call"]) == ("ZZZ", 2, "Your turn")
    neutral = giver.coloured("neutral")[0]
    guesser.pick(targets[0])
    assert {"word": targets[0].upper()} in giver.screen["news"]
    guesser.pick(neutral)
    first, second = study.answers().to_dict("records")
    (covered,) = set(board.opponent) - set(giver.coloured("opponent"))
    assert (first["guesses"], first["colours"]) == (f"{targets[0]}|{neutral}", "team|neutral")
    assert (first["pick_seconds"], first["seconds"], first["clue_seconds"]) == ("2.000|7.000", 10, 5)
    assert (first["ended"], first["covered"], first["targets"]) == ("miss", covered, "|".join(targets))
    assert set(board.words) - set(second["words"].split("|")) == {targets[0], neutral, covered}
    assert (second["turn"], second["ended"], study.table("games")["outcome"][0]) == ("2", "unfinished", "unfinished")


@pytest.mark.parametrize("rules", ["solo", "connector", "duet"])
def test_a_seat_is_sent_nothing_that_depends_on_what_it_must_not_know(lab, rules):
    """Every colour is one that the seat's own key has, or that a pick or a cover has shown."""
    study = of_games(lab, rules)
    first, second = Room(study).pair()
    board = board_on(study, first.screen)
    play_out(first, second, rng=Random(3))
    rows = study.answers()
    shown = {word for column in ("guesses", "covered") for cell in rows[column] for word in cell.split("|")}
    for screen in (screen for screen in second.received if screen.get("kind") == "game"):
        for word, owner, is_gone in zip(screen["words"], screen["owners"], screen["gone"], strict=True):
            if rules == "duet" and not is_gone:
                own = (
                    "team"
                    if word in board.partner_team
                    else "assassin"
                    if word in board.partner_assassin
                    else "neutral"
                )
                assert owner == own
            else:
                assert owner is None or (word in shown and is_gone and rules != "connector")
        named = {part["word"].lower() for told in screen["history"] for part in told if isinstance(part, dict)}
        assert named <= shown | set(rows["clue"]) and not screen.get("assigned")


def test_a_move_out_of_turn_a_repeat_and_a_bad_clue_change_nothing(lab):
    study = of_games(lab)
    giver, guesser = Room(study).pair()
    team = giver.screen["open"]
    guesser.send(clue="zzz", picks=team[:1])
    for clue, picks, cause in [
        (giver.screen["words"][0], team[:1], "on the board"),
        ("two words", team[:1], "one word"),
        ("fuck", team[:1], "offend"),
        ("zzz", giver.coloured("assassin"), "targets do not fit"),
        ("zzz", [], "at least one target"),
    ]:
        giver.send(clue=clue, picks=picks)
        assert cause in giver.trouble
    assert study.answers().empty
    giver.give("zzz", 2)
    giver.pick(team[0])
    guesser.send()
    assert "one word" in guesser.trouble
    step = guesser.screen["step"]
    guesser.pick(team[0])
    guesser.send(step=step, picks=team[1:2], pick_seconds=[1.0])
    assert study.answers()["guesses"].tolist() == team[:1]


def test_a_restart_and_a_second_tab_resume_both_players_with_a_full_clock(lab):
    room = Room(of_games(lab, "duet", games={"turn_seconds": 30}))
    giver, guesser = room.pair()
    guesser.pick(giver.give("zzz", 2)[0])
    room.let_pass(25)
    before = [player.screen["step"] for player in (giver, guesser)]
    room.restart()
    assert [player.screen["step"] for player in (giver, guesser)] == before
    assert guesser.screen["clock"]["seconds"] == 30
    second_tab = Player(room, guesser.name)
    second_tab.send()
    assert "entry" in guesser.screen and guesser.screen["step"] == second_tab.screen["step"]


def test_a_move_that_cannot_be_stored_is_seen_by_nobody_and_costs_no_time(lab, monkeypatch):
    room = Room(of_games(lab, games={"turn_seconds": 30}))
    giver, guesser = room.pair()
    room.let_pass(29)

    def only_read(cursor, sql, values):
        if not sql.startswith("SELECT"):
            raise StoreError("The disk is full.")
        return cursor.execute(sql, values)

    with monkeypatch.context() as patch:
        patch.setattr(lab.db, "_run", only_read)
        giver.give("zzz")
    assert "could not be saved" in giver.trouble and "clue" not in guesser.screen
    room.let_pass(5)
    giver.give("zzz")
    assert guesser.screen["clue"] == "ZZZ" and room.study.answers()["turn"].tolist() == ["1"]


def test_a_first_timeout_loses_the_turn_and_a_second_releases_the_partner_with_pay(lab):
    codes = {"codes": {"completed": "DONE", "timed_out": "LEFT"}}
    room = Room(of_games(lab, each=2, games={"turn_seconds": 30}, recruiting=codes))
    giver, guesser = room.pair()
    assert "this turn is lost" in giver.screen["clock"]["warning"] and giver.screen["clock"]["warnAt"] == 10
    room.let_pass(30)
    assert "study ends for you" in giver.screen["clock"]["warning"] and "ran out" in guesser.screen["news"][0]
    room.let_pass(30)
    assert (giver.screen["code"], guesser.title) == ("LEFT", "Your partner has left")
    assert states(room.study) == {giver.name: "timed_out", guesser.name: "completed"}
    assert guesser.send()["code"] == "DONE"
    assert room.study.answers()["ended"].tolist() == ["timeout", "abandoned"]
    found = room.study.results().games["person"]
    assert (found.games, found.abandoned) == (0, 1)


@pytest.mark.parametrize("how", ["disconnects", "withdraws", "erases", "is erased"])
def test_whichever_way_a_partner_goes_the_other_is_told_and_keeps_their_data(lab, how):
    room = Room(of_games(lab, games={"absent_seconds": 20}))
    giver, guesser = room.pair()
    guesser.pick(giver.give("zzz", 2)[0])
    if how == "disconnects":
        giver.leave()
        room.let_pass(6)
        assert "connection has dropped" in guesser.screen["clock"]["text"]
        room.let_pass(13)
    elif how == "is erased":
        assert "stay in the games of their human partners" in str(room.study.erase(giver.name))
    else:
        giver.send(step=giver.screen["withdrawal"]["step"], erase=how == "erases")
    room.let_pass(2)
    assert guesser.title == "Your partner has left" and states(room.study)[guesser.name] == "completed"
    (row,) = room.study.answers().to_dict("records")
    assert (row["clue"], row["ended"], row["seconds"]) == ("zzz", "abandoned", 5) and row["participant"]
    assert bool(row["clue_giver"]) == ("erase" not in how) == (row["clue_seconds"] == 5)


def test_no_time_passes_while_neither_partner_is_connected_until_both_count_as_gone(lab):
    room = Room(of_games(lab, games={"turn_seconds": 10}, guessing={"idle_minutes": 1}))
    giver, guesser = room.pair()
    for player in (giver, guesser):
        player.leave()
    room.let_pass(50)
    giver.connect()
    assert "entry" in giver.screen and giver.screen["clock"]["seconds"] == 10
    room.engine.leave(giver.visit)
    room.let_pass(1)
    room.restart()
    room.let_pass(61)
    assert set(states(room.study).values()) == {"timed_out"} and room.study.answers()["ended"].tolist() == ["abandoned"]


def test_closing_stops_the_clocks_and_reopening_resumes_the_game(lab):
    room = Room(of_games(lab, games={"turn_seconds": 10}))
    giver, guesser = room.pair()
    giver.give("zzz")
    room.study.set_status("closed")
    room.let_pass(100)
    assert guesser.title == "This study is closed"
    room.study.set_status("open")
    room.let_pass(2)
    assert guesser.screen["clue"] == "ZZZ" and room.study.answers()["ended"].tolist() == ["unfinished"]


def test_an_odd_person_out_gets_an_exit_of_their_own_and_pay_for_the_wait(lab):
    room = Room(of_games(lab, games={"wait_seconds": 120}, recruiting={"bonus_per_win": 0.5}))
    play_out(*room.pair())
    odd = room.enter("cat")
    room.let_pass(119)
    assert odd.title == "Waiting for a partner"
    room.let_pass(1)
    assert odd.screen["step"] == "exit:no_partner" and odd.screen["code"]
    assert sorted(room.study.bonus_files()[0].split()) == ["ann,0.50", "bob,0.50", "cat,0.20"]


def test_without_a_partner_the_protocol_may_give_a_model_and_that_is_a_condition_of_its_own(lab):
    room = Room(of_games(lab, conditions=[PERSON, MODEL], games={"wait_seconds": 5, "without_partner": "model"}))
    players = [room.enter(name) for name in ("ann", "bob", "cat", "dan", "eve")]
    waiting = [player for player in players if player.title == "Waiting for a partner"]
    waiting = waiting or [player for player in [room.enter("fay"), room.enter("gus")] if "Waiting" in player.title]
    room.let_pass(5)
    assert "computer program" in waiting[0].screen["text"]
    play_out(waiting[0], rng=Random(0))
    assert set(room.study.answers()["condition"]) == {"model (after waiting)"}


@pytest.mark.parametrize("sign", [{"browser": "ann"}, {"also_known_as": ["id:ann"]}])
def test_nobody_is_paired_with_themselves_or_with_someone_who_has_gone(lab, sign):
    room = Room(of_games(lab))
    room.enter("gone").leave()
    first, second = room.enter("ann"), room.enter("ann again", **sign)
    assert first.title == second.title == "Waiting for a partner"
    assert room.enter("bob").title == first.title == "Your partner is here" != second.title


def test_someone_whose_partner_never_starts_waits_for_another(lab):
    room = Room(of_games(lab, games={"turn_seconds": 10}))
    ann, bob = room.enter("ann"), room.enter("bob")
    assert ann.send()["title"] == "Waiting for your partner to start"
    room.let_pass(10)
    assert (ann.title, bob.screen["step"]) == ("Waiting for a partner", "exit:timed_out")
    play_out(ann, room.enter("cat"))
    assert room.study.table("games")["outcome"].tolist() == ["won"]


def test_nobody_plays_or_guesses_on_a_board_that_they_know(lab):
    study = of_games(lab, boards=2, conditions=[GUESSING_MODEL])
    known = set(Room(study).enter("ann").send()["words"])
    copy = study.clone()
    copy.set_status("open")
    assert set(Room(copy).enter("ann").send()["words"]) != known
    third = study.clone()
    third.set_status("open")
    assert Room(third).enter("ann").screen["step"] == "exit:key_seen"
    single = clue_everything(draft(lab, name="single", board=[vars(board) for board in boards_of(study)]))
    single.set_status("open")
    study.erase("ann")
    assert Bot(single, "ann").screen["step"] == "exit:key_seen"


def test_conditions_seats_and_boards_are_balanced_until_the_quota_is_met(lab):
    room = Room(of_games(lab, conditions=[PERSON, MODEL], boards=4, each=2, guessing={"quota": 4}))
    players = [room.enter(f"p{number}") for number in range(13)]
    assert [player.screen["kind"] for player in players] == ["pairing"] * 12 + ["exit"]
    rows = lab.db.rows("SELECT condition, board, model_seat FROM games g JOIN pairs r ON r.id = g.pair")
    assert set(Counter(row[:2] for row in rows).values()) == {2} and len(rows) == 16
    assert Counter(seat for *_, seat in rows) == {None: 8, 0: 4, 1: 4}


@pytest.mark.parametrize("rules", ["solo", "connector", "duet"])
def test_a_person_plays_with_a_model_in_either_seat_and_each_move_says_whose_it_was(lab, rules):
    room = Room(of_games(lab, rules, [MODEL], each=2, games={"roles": "swap"}))
    play_out(room.enter("ann"), rng=Random(0))
    rows = room.study.answers()
    assert set(zip(rows["clue_origin"], rows["origin"], strict=True)) == {("human", "model"), ("model", "human")}
    assert set(rows.loc[rows["origin"] == "model", "participant"]) == {""}
    assert not rows.duplicated(["game", "clue"]).any() or rules != "connector"
    found = room.study.results().games["model"]
    assert (found.origin, found.pairs, found.games) == ("human", 1, len(room.study.table("games")))


def test_a_model_that_fails_or_hangs_is_recorded_as_failing_and_holds_nobody_else_up(lab):
    hung = []

    def ask(task):
        hung.append(Future())
        return hung[-1]

    room = Room(of_games(lab, conditions=[CLUEING_MODEL], games={"turn_seconds": 10}), ask)
    ann, bob = room.enter("ann"), room.enter("bob")
    ann.send()
    bob.send()
    hung[-1].set_exception(LabError("the server refused the key"))
    room.let_pass(1)
    assert (bob.title, ann.title) == ("This game cannot go on", "Your partner's turn")
    assert "refused" not in str(bob.received)
    room.let_pass(120)
    play_out(ann, bob)
    rows = room.study.answers()
    assert rows["note"].tolist() == ["no move within 120 seconds", "the server refused the key"]
    assert set(rows["clue"]) == {""} and room.study.results().games["model"].model_failed == 2
    room.study.edit({"guessing": {"quota": 5}})
    activity = room.study.activity()
    assert set(activity.model_failures) == set(rows["note"])
    assert activity.panels[-1].table["Towards the quota"].tolist() == [0]


def test_a_delayed_model_reveals_its_picks_one_by_one_and_the_last_screen_owns_up(lab, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    disguised = {**GUESSING_MODEL, "told": "person", "delay_seconds": 10}
    room = Room(of_games(lab, conditions=[disguised]), at_once)
    ann = room.enter("ann")
    while not ann.screen.get("submit"):
        room.let_pass(1)
    assert "another person" in ann.screen["text"]
    ann.send()
    room.let_pass(6)
    while not ann.screen.get("leave"):
        if "entry" in ann.screen:
            ann.give(number=9)
            room.let_pass(1)
            assert ann.screen["task"] == "Your partner is guessing."
        gone = sum(ann.screen["gone"])
        now[0] += 1
        room.let_pass(1)
        assert sum(ann.screen["gone"]) - gone <= 2  # a pick, and the word that is covered after a miss
    after_consent = str(ann.received[1:])
    assert "computer" not in after_consent and "random" not in after_consent
    disclosure = ann.send()["disclosure"]
    assert all(part in disclosure for part in ("was a computer program", "told you otherwise", "delayed its moves"))


def test_questions_follow_clues_guesses_and_games_while_the_partner_plays_on(lab):
    questions = [
        {"id": "why", "when": "after_clue", "text": "Why?", "each_word": True},
        {"id": "sure", "when": "after_guess", "text": "Sure?", "kind": "scale"},
        {"id": "fun", "when": "after_game", "text": "Fun?", "kind": "scale"},
    ]
    room = Room(of_games(lab, questions=questions))
    giver, guesser = room.pair()
    giver.give("zzz", 2)
    asked = giver.screen["step"]
    guesser.pick(board_on(room.study, guesser.screen).assassin[0])
    assert giver.screen["step"] == asked
    giver.send(choices=["one", "two"])
    guesser.send(choices=[3])
    for player, place in ((giver, 0), (guesser, 4)):
        assert player.title == "You lost this game"
        player.send()
        assert player.send(choices=[place])["step"] == "exit:completed"
    (row,) = room.study.answers().to_dict("records")
    assert [row[column] for column in ("why_1", "why_2", "sure", "fun_giver", "fun_guesser")] == [
        "one",
        "two",
        "4",
        "1",
        "5",
    ]
    assert room.study.table("games")[["fun_giver", "fun_guesser"]].to_numpy().tolist() == [["1", "5"]]
    assert "From the imported" not in " ".join(room.study.table("codebook")["meaning"])


def test_excluding_one_partner_leaves_out_the_pairs_games_and_erasing_both_deletes_them(lab):
    study = of_games(lab)
    play_out(*Room(study).pair())
    assert "are left out" in study.exclude("ann", "used a bot")
    assert (study.results().games["person"].excluded, study.results(with_excluded=True).games["person"].games) == (1, 1)
    study.exclude("ann", "")
    study.erase("ann")
    assert study.results().games["person"].measures["won"].mean == 1
    study.erase("bob")
    assert study.answers().empty and lab.db.rows("FROM pairs") == lab.db.rows("FROM games") == []


def test_a_backup_restores_a_game_in_play_and_says_what_it_loses(lab):
    room = Room(of_games(lab))
    giver, guesser = room.pair()
    targets = giver.give("zzz", 2)
    backup = lab.backup()
    guesser.pick(targets[0])
    assert count(1, "turn of a game") in lab.restore_losses(backup)[0]
    with pytest.warns(UserWarning):
        lab.restore(backup)
    room.let_pass(1)
    assert not any(guesser.screen["gone"])
    play_out(giver, guesser, rng=Random(0))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"conditions": [{"name": "a", "source": "crowd"}]}, "person or model"),
        ({"games": {"rules": "duet"}, "conditions": [GUESSING_MODEL]}, "needs a spymaster and a guesser"),
        ({"games": {"without_partner": "person"}}, "not a condition with a model partner"),
        ({"games": {"rules": "duet"}, "boards": {"assassin": 1}}, "9 team words, 13 neutral"),
        ({"games": {"rules": "connector"}, "boards": {"team": 3}}, "in pairs"),
        ({"boards": {"assassin": 0}}, "needs an assassin"),
        ({"quality": {"attention_checks": 1}}, "single turns"),
        ({"games": {"rule": "solo"}}, "Did you mean 'rules'"),
        ({"games": None}, r"needs a \[games\] section"),
    ],
)
def test_a_protocol_that_cannot_be_played_says_why(lab, fields, cause):
    with pytest.raises(LabError, match=cause):
        lab.create({"games": {}, "conditions": [PERSON], **fields})


@pytest.mark.parametrize("preset", ["partners", "connector-live", "duet"])
def test_a_preset_of_games_keeps_its_boards_through_its_protocol_and_its_table(lab, preset):
    study = lab.create(preset)
    study.redeal("1")
    again = lab.create(study.protocol().encode(), name="again")
    assert again.boards().equals(study.boards())
    again.deal()
    again.upload_boards(study.boards().to_csv(index=False).encode())
    assert again.boards().equals(study.boards())


def test_a_clue_that_the_model_does_not_know_costs_the_turn_and_not_the_game(lab, tmp_path):
    write_vectors(tmp_path / "v.txt")
    room = Room(of_games(lab, conditions=[{**GUESSING_MODEL, "guesser": "nearest", "vectors": "v.txt"}]))
    ann = room.enter("ann")
    ann.send()
    ann.give("aniaml")
    room.restart()
    assert "did not know that word" in ann.screen["news"][-1] and "entry" in ann.screen
    assert room.study.answers()["ended"].tolist() == ["unknown_clue", "unfinished"]


def test_the_order_of_an_uploaded_key_does_not_decide_what_is_covered(lab):
    room = Room(of_games(lab, boards=1, conditions=[GUESSING_MODEL], games={"turn_seconds": 5}))
    for number in range(8):
        room.enter(f"p{number}").send()
    room.let_pass(5)
    assert len(set(room.study.answers()["covered"]) - {""}) > 2


def test_timeouts_in_a_row_carry_over_from_game_to_game(lab):
    room = Room(of_games(lab, each=3, conditions=[GUESSING_MODEL], games={"turn_seconds": 5, "max_turns": 1}))
    ann = room.enter("ann")
    for _ in range(2):
        ann.send()
        room.let_pass(5)
    assert ann.screen["step"] == "exit:timed_out"


def test_a_partner_erased_before_the_start_sends_the_other_back_to_wait_and_the_debrief_follows(lab):
    room = Room(of_games(lab, conditions=[{**PERSON, "told": "model"}], games={"wait_seconds": 5}))
    ann, bob = room.enter("ann"), room.enter("bob")
    ann.send()
    bob.send(step=bob.screen["withdrawal"]["step"], erase=True)
    room.let_pass(1)
    assert ann.title == "Waiting for a partner" and room.study.answers().empty
    room.let_pass(5)
    assert "something untrue" in ann.screen["disclosure"] and "something untrue" in bob.screen["disclosure"]


def test_a_study_whose_boards_have_been_given_out_cannot_become_a_draft_again(lab):
    study = of_games(lab, conditions=[GUESSING_MODEL])
    Room(study).enter("ann").send()
    with pytest.raises(LabError, match="given boards"):
        study.set_status("draft")


def test_closing_ends_games_whose_secret_it_gives_away_pays_for_waits_and_blocks_no_place(lab):
    disguised = Room(of_games(lab, conditions=[{**GUESSING_MODEL, "told": "person"}], name="disguised", seed=2))
    ann = disguised.enter("ann")
    while not ann.screen.get("submit"):
        disguised.let_pass(1)
    ann.send()
    disguised.let_pass(6)
    disguised.study.set_status("closed")
    disguised.let_pass(1)
    assert "computer program" in ann.screen["disclosure"]
    disguised.study.set_status("open")
    disguised.let_pass(1)
    assert ann.send()["step"] == "exit:completed" and disguised.study.answers()["ended"].tolist() == ["abandoned"]

    room = Room(of_games(lab, guessing={"quota": 2, "idle_minutes": 1}))
    pair, waiting = room.pair(), room.enter("cat")
    lab.db.execute("UPDATE participants SET waited = 60 WHERE id = ?", waiting.visit.participant)
    room.study.set_status("closed")
    room.let_pass(2)
    assert room.study.bonus_files() == ["cat,0.10\n"]
    for player in pair:
        player.leave()
    room.study.set_status("open")
    room.let_pass(61)
    assert room.study.table("games")["outcome"].tolist() == ["unplayed"]


def test_someone_who_left_the_waiting_room_holds_no_place(lab, wait):
    room = Room(of_games(lab, guessing={"quota": 1}))
    room.enter("ann").leave()
    bob = room.enter("bob")
    wait(1)
    room.let_pass(1)
    assert room.enter("cat").title == bob.title == "Your partner is here"


def test_slow_arrivals_still_reach_the_model_condition(lab):
    room = Room(of_games(lab, conditions=[PERSON, MODEL], games={"wait_seconds": 1}))
    for number in range(8):
        room.enter(f"p{number}")
        room.let_pass(1)
    assert room.study.participants()["condition"].value_counts().to_dict() == {"person": 4, "model": 4}
