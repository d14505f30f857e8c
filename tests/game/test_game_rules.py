"""The rules of solo, Connector and Duet; replaying their turns; and a random guesser's figures."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from codenames_core import LabError
from codenames_core.game import random_play, rules
from codenames_core.game.board import Board, Clue
from codenames_core.game.rules import duet
from codenames_core.players import seats
from codenames_core.tables import turns
from codenames_core.tools.tournament.playing import Format

SOLO = Board("1", ("a1", "a2", "a3", "o1", "o2", "n1", "n2", "bomb"), ("a1", "a2", "a3"), ("o2", "o1"), ("bomb",))
DUET = Format("duet").first_position(0, 1)


def card(blue, red):
    return [word for word in DUET.board.words if (DUET.colour("blue", word), DUET.colour("red", word)) == (blue, red)]


def after(game, *moves):
    """A move is a clue's number, a word, or None to stop."""
    for move in moves:
        if isinstance(move, int):
            game = game.give(Clue(f"zz{len(game.turns)}", move))
        else:
            game = game.guess(move) if move else game.pass_turn()
    return game


def test_solo_covers_an_opponents_word_after_each_turn_and_loses_with_the_last():
    game = after(rules.start("solo", SOLO), 1, "n1")
    assert (set(SOLO.words) - set(game.in_play), game.outcome) == ({"n1", "o2"}, "")
    assert after(game, 1, "a1", None).outcome == "lost"
    assert after(game, 2, "a1", "a2", "a3").outcome == "won"
    assert after(rules.start("solo", SOLO, cover=False), 1, "n1", 1, "a1", None).outcome == ""
    assert after(rules.start("solo", SOLO, 2, cover=False), 1, "n1", 1, "a1", None).outcome == "lost"
    assert after(game, 1, "bomb").outcome == "assassin"
    assert after(game, 1, "a1", "a2").turns[-1].ended == "limit"


def test_connector_takes_two_picks_a_new_clue_and_three_attempts():
    game = rules.start("connector", Board("1", SOLO.words, ("a1", "a2"), targets=("a1", "a2")))
    missed = after(game, 2, "a1", "n1")
    assert (missed.outcome, missed.in_play) == ("", SOLO.words)
    assert after(missed, 2, "a2", "a1").outcome == "won"
    assert after(missed, 2, "bomb", "n1", 2, "n1", "n2").outcome == "lost"
    with pytest.raises(LabError, match="tried already"):
        missed.give(Clue("ZZ0", 2))
    with pytest.raises(LabError, match="picks two"):
        after(game, 2, "a1", None)


@pytest.mark.parametrize("seed", range(5))
def test_duets_keys_overlap_as_on_the_cards(seed):
    game = Format("duet").first_position(seed, 1)
    assert Counter((game.colour("blue", word), game.colour("red", word)) for word in game.board.words) == duet.CARDS
    assert (len(game.left("blue")), len(game.left("red")), len({*game.left("blue"), *game.left("red")})) == (9, 9, 15)


def test_a_duet_neutral_is_neutral_from_one_side_and_a_guess_is_judged_on_the_givers_key():
    word = card("neutral", "team")[0]
    game = after(DUET, 1, word)
    assert (game.side, word in game.in_play, word in game.key("blue").words) == ("red", True, False)
    assert after(game, 1, word).turns[-1].found == (word,)
    assert after(DUET, 1, *card("team", "assassin")).outcome == ""
    assert after(DUET, 1, *card("assassin", "team")).outcome == "assassin"


def test_duet_has_no_cap_and_whoever_has_words_left_gives_the_remaining_clues():
    game = after(DUET, 1, *DUET.left("blue"))
    assert (game.turns[0].ended, game.side) == ("found_all", "red")
    game = after(game, 1, game.left("red")[0], None)
    assert game.side == "red" and after(game, 1, *game.left("red")).outcome == "won"


def test_duet_is_lost_after_nine_turns():
    game = DUET
    for _ in range(9):
        assert not game.outcome
        game = game.forfeit("timeout")
    assert game.outcome == "lost"


def played_at_random(game, rng, stop=0.0, time_out=0.0, skill=0.0):
    for _ in range(1000):
        if game.outcome:
            return game
        game = game.ready_for_move()
        if rng.random() < time_out:
            game = game.forfeit("timeout")
        elif game.clue is None:
            left = len(game.left(game.side))
            number = rng.randint(1, left) if stop and game.rules != "connector" else left
            game = game.give_unchecked(Clue(f"zz{len(game.turns)}", number))
        elif game.may_pass and rng.random() < stop:
            game = game.pass_turn()
        else:
            right = [word for word in game.in_play if word in game.turns[-1].key.team]
            game = game.guess(rng.choice(right if rng.random() < skill else game.in_play))
    raise AssertionError("the game does not end")


@given(
    some.sampled_from(rules.NAMES),
    some.integers(0, 10**6),
    some.booleans(),
    some.sampled_from([None, 1, 4, 30]),
    some.sampled_from([0, 0.8, 1]),
)
def test_any_legal_play_ends_and_its_rows_replay_to_the_same_game(name, seed, cover, max_turns, skill):
    start = Format(name, max_turns=max_turns, cover=cover).first_position(seed, 1)
    game = played_at_random(start, Random(seed), stop=0.3, time_out=0.1, skill=skill)
    assert len(game.turns) <= (game.max_turns or 1000)
    replayed = turns.replay(turns.rows_of(game))
    assert (replayed.cut_short, replayed.game.outcome) == ("", game.outcome)
    assert [(t.side, t.guesses, t.colours, t.ended) for t in replayed.game.turns] == [
        (t.side, t.guesses, t.colours, t.ended) for t in game.turns
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "start",
    [
        rules.start("solo", SOLO),
        rules.start("solo", SOLO, 2, cover=False),
        rules.start("connector", Board("1", SOLO.words[:4], ("a1", "a2"), targets=("a1", "a2"))),
        Format("solo").first_position(0, 1),
        DUET,
    ],
    ids=["small", "two turns", "connector", "solo", "duet"],
)
def test_the_random_guessers_figures_are_those_of_playing_the_rules_at_random(start):
    rng = Random(0)
    games = [played_at_random(start, rng) for _ in range(2500)]
    expected = random_play.of(start)
    for name, values in (
        ("won", [game.outcome == "won" for game in games]),
        ("turns", [len(game.turns) for game in games]),
        ("assassin", [game.hit_assassin for game in games]),
    ):
        assert getattr(expected, name) == pytest.approx(np.mean(values), abs=3.5 * np.std(values) / 50 + 1e-3)


def test_a_model_is_told_each_earlier_turn_as_its_seat_knows_it():
    pair = Board("1", SOLO.words, ("a1", "a2"), targets=("a1", "a2"))
    game = rules.start("connector", pair).give(Clue("zzz", 2, pair.targets)).guess("a1").guess("n1")
    (giver,), (guesser,) = seats.history(game, "giver"), seats.history(game, "guesser")
    assert (giver.targets, giver.colours, giver.ended) == (pair.targets, ("team", "neutral"), "miss")
    assert (guesser.guesses, guesser.targets, guesser.colours) == (("a1", "n1"), (), ())
    green = card("team", "team")[0]
    game = DUET.give(Clue("zzz", 1, (green,))).guess(green).pass_turn()
    assert [(past.my_part, past.targets) for past in seats.history(game, "giver")] == [("guesser", ())]
