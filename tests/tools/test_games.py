"""Whole games: the rules, models in the seats, and tournaments."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from codenames_core import LabError
from codenames_core.game.board import Board, Clue
from codenames_core.game.rules.teams import Teams, seen_by
from codenames_core.players import registry
from codenames_core.players.base import Context
from codenames_core.players.seats import Team, model_guesses
from codenames_core.tools.local_game import LocalGame
from codenames_core.tools.tournament import playing, standings
from tests.helpers import cli
from tests.small_vectors import write_vectors

BLUE, RED = ("moon", "fall", "devil", "apple"), ("oak", "elm", "fir")
BOARD = Board("1", (*BLUE, *RED, "priest", "cup", "bomb"), BLUE, RED, ("bomb",))


def after(*moves):
    """A move is a word to guess, a (word, number) clue, or None to pass."""
    game = Teams(BOARD)
    for move in moves:
        if move is None:
            game = game.pass_turn()
        elif isinstance(move, str):
            game = game.guess(move)
        else:
            game = game.give(Clue(*move))
    return game


def test_a_team_gets_one_extra_guess_and_no_more():
    game = after(("space", 1), "moon")
    assert (game.side, game.guesses_left) == ("blue", 1)
    assert (game.guess("fall").side, game.guess("fall").clue) == ("red", None)


@pytest.mark.parametrize("word", ["oak", "cup"])
def test_a_wrong_word_ends_the_turn(word):
    game = after(("space", 3), word)
    assert (game.side, game.winner, len(game.left("red"))) == ("red", None, 3 - (word in RED))


@pytest.mark.parametrize(
    ("moves", "winner"),
    [
        ([("space", 0), *BLUE], "blue"),
        ([("space", 1), "bomb"], "red"),
        ([("space", 1), "moon", None, ("tree", 1), "bomb"], "blue"),
        ([("space", 1), "oak", ("tree", 1), "elm", None, ("sky", 1), "fir"], "red"),
    ],
)
def test_a_game_ends_with_a_teams_last_word_or_the_assassin(moves, winner):
    assert after(*moves[:-1]).winner is None and after(*moves).winner == winner
    with pytest.raises(LabError, match="over"):
        after(*moves, "cup")


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([("space", 2), None], "one guess before"),
        (["moon"], "turn of the blue spymaster"),
        ([("space", 2), ("sky", 2)], "turn of the blue guesser"),
        ([("moons", 1)], "form of MOON"),
        ([("space", 5)], "from 0 to 4"),
        ([("space", 2), "moon", "moon"], "not in play"),
    ],
)
def test_a_move_against_the_rules_is_refused(moves, cause):
    with pytest.raises(LabError, match=cause):
        after(*moves)


def test_a_covered_word_may_be_a_clue_and_red_sees_its_own_words_as_the_team():
    game = after(("space", 1), "oak", ("oak", 2))
    view = seen_by(BOARD, game.side, game.played)
    assert (view.team, view.opponent, "oak" in view.words) == (("elm", "fir"), BLUE, False)


@given(some.randoms(use_true_random=False))
def test_any_legal_play_ends_with_turns_alternating_and_within_their_limits(rng):
    game = Teams(BOARD)
    while not game.winner:
        if game.clue is None:
            game = game.give(Clue("zzz", rng.randint(0, len(game.left(game.side)))))
        else:
            game = game.pass_turn() if game.may_pass and rng.random() < 0.3 else game.guess(rng.choice(game.in_play))
    for place, turn in enumerate(game.turns):
        assert turn.side == ("blue", "red")[place % 2]
        assert 1 <= len(turn.guesses) <= (turn.clue.number + 1 if turn.clue.number else len(BLUE))
        assert set(turn.guesses[:-1]) <= set(BLUE if turn.side == "blue" else RED)


@pytest.fixture
def context(tmp_path):
    """SIN is a little closer to PRIEST than to FALL, which is near ASTEROID."""
    rows = {"asteroid": "1 0 0", "sin": "0 1 0", "moon": "9 0 1", "fall": "6 5 6", "devil": "0 9 1", "apple": "0 8 4"}
    rows |= {"priest": "0 5.5 8"} | dict.fromkeys((*RED, "cup", "bomb"), "0 0 1")
    (tmp_path / "v.txt").write_text("".join(f"{word} {row}\n" for word, row in rows.items()))
    return Context(["v.txt"])


@pytest.mark.parametrize(
    ("number", "parameters", "third"), [(2, {}, "fall"), (2, {"carry": 0}, "priest"), (1, {}, "priest")]
)
def test_nearest_carries_over_only_an_unfinished_clue(context, number, parameters, third):
    game = after(("Asteroid", number), "moon", None, ("tree", 1), "cup", ("sin", 3))
    *_, game = model_guesses(game, registry.guesser("nearest", parameters), context)
    assert game.turns[-1].guesses == ("devil", "apple", third)


def test_an_extra_guess_settles_the_oldest_unfinished_clue():
    start = (("space", 2), "moon", None, ("tree", 2), "cup")
    assert (after(*start).unfinished("blue"), after(*start).unfinished("red")) == (["space"], ["tree"])
    assert after(*start, ("sin", 1), "devil", "fall").unfinished("blue") == []


def test_a_model_that_does_not_know_the_clue_loses_the_turn_and_says_so(context):
    *_, game = model_guesses(after(("qqq", 3)), registry.guesser("nearest"), context)
    assert (game.turns[0].guesses, game.turns[0].ended, game.side) == ((), "unknown_clue", "red")
    assert game.turns[0].notes == ("the vectors do not know the clue QQQ",)


def test_a_sitting_hands_back_an_unknown_clue_and_keeps_people_out_of_a_models_seat(context):
    local_game = LocalGame(Teams(BOARD), {("blue", "guesser"): registry.guesser("nearest")}, {"guesser": context})
    with pytest.raises(LabError, match="do not know QQQ"):
        local_game.give("qqq", 1)
    local_game.give("sin", 2)
    with pytest.raises(LabError, match="turn of the model nearest"):
        local_game.guess("bomb")
    seen = local_game.game
    local_game.step(seen)
    local_game.step(seen)  # as a second tab would
    assert local_game.game.turns[0].guesses == ("devil",)
    while local_game.waits_for_model:
        local_game.step(local_game.game)
    assert (local_game.game.turns[0].guesses, local_game.seat) == (("devil", "apple"), ("red", "spymaster"))


def test_a_standing_counts_wins_turns_and_assassins_with_their_intervals():
    team = Team(registry.spymaster("random"), registry.guesser("random"), Context(), Context())
    quick, lost = after(("space", 4), *BLUE), after(("space", 1), "bomb")
    slow = after(("space", 1), "cup", ("tree", 1), "oak", None, ("sky", 4), *BLUE)
    played = [
        playing.Played(replace(game, board=replace(game.board, id=str(number))), "blue", {})
        for number, game in enumerate([quick] * 4 + [slow] * 4 + [lost] * 2)
    ]
    standing = standings.standing(team, played)
    assert standing.win_rate.to_dict() == pytest.approx({"mean": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4)
    assert standing.assassin_rate.to_dict() == pytest.approx({"mean": 0.2, "low": 0.0567, "high": 0.5098}, abs=1e-4)
    half = 2.3646 * np.std([1, 2] * 4, ddof=1) / 8**0.5
    assert standing.turns.to_dict() == pytest.approx({"mean": 1.5, "low": 1.5 - half, "high": 1.5 + half}, abs=1e-4)
    assert standings.standing(team, played[-1:]).turns.mean is None


@pytest.mark.slow
def test_the_command_plays_every_pair_repeatably_and_marks_shared_vectors(tmp_path):
    write_vectors(tmp_path / "v.txt")
    write_vectors(tmp_path / "w.txt", seed=1)

    def play(*flags, guesser_vectors="v.txt"):
        flags = (*flags, "--guesser-vectors", guesser_vectors)
        lines = cli("tournament", "--games", 12, "--vectors", "v.txt", "--json", *flags).stdout.splitlines()
        return {(standing["spymaster"], standing["guesser"]): standing for standing in map(json.loads, lines)}

    pairs, one = play(), ("--spymaster", "kim", "--guesser", "nearest")
    assert set(pairs) == {(a, b) for a in registry.SPYMASTERS.free() for b in registry.GUESSERS.free()}
    assert [
        pairs[pair]["shared_vectors"] for pair in [("kim", "nearest"), ("kim", "random"), ("random", "nearest")]
    ] == [
        True,
        False,
        False,
    ]
    assert play(*one) == {("kim", "nearest"): pairs["kim", "nearest"]}
    apart = play(*one, "--set", "kim.threshold=0.5", guesser_vectors="w.txt")["kim", "nearest"]
    assert (apart["shared_vectors"], apart["spymaster_parameters"]) == (False, {"threshold": 0.5})
    assert apart["win_rate"]["high"] < pairs["kim", "nearest"]["win_rate"]["low"]
    assert "flatters" in cli("tournament", "--games", 2, "--vectors=v.txt", "--guesser-vectors=v.txt", *one).stdout
    assert "no method 'c'" in cli("tournament", "--set", "c=3", check=False).stderr
