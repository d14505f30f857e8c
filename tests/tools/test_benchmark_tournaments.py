"""Tournaments as the published benchmarks of language models run them."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from codenames_core import LabError
from codenames_core.analysis.estimation.inference import wilson
from codenames_core.game import Board, Clue, random_play, rules
from codenames_core.players import Context, Guesser, Ranking, registry, seats
from codenames_core.tables import turns
from codenames_core.tables.reading.answers_file import read_answers
from tests.helpers import cli, rows_of
from tests.stand_in import StandIn

WORDS = ("snow", "bag", "cage", "dam", "egg", "fox", "gate", "hill", "ink")
BOARD = Board("1", WORDS, WORDS[:4], ("gate", "egg", "fox"), ("ink",))
RANDOM = ("tournament", "--spymaster", "random", "--guesser", "random")


def board_file(*rows, header="board_id,words,team,opponent,assassin"):
    Path("boards.csv").write_text("\n".join([header, *(row.replace("WORDS", "|".join(WORDS)) for row in rows)]))
    return "--boards", "boards.csv"


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


def llm(kind, server, **parameters):
    return kind("llm", {"base_url": server.url, "model": "m", **parameters})


def prompts(server):
    return [request["messages"][0]["content"] for request in server.requests]


def after_a_turn():
    game = rules.start("solo", BOARD, cover=2).give_unchecked(Clue("cold", 2, ("snow", "dam")))
    return game.guess("snow").guess("hill")


def test_each_board_of_a_file_is_played_once_and_its_covered_words_are_read_back():
    boards = board_file("a,WORDS,snow|bag|cage|dam,gate|egg|fox,ink", "b,WORDS,snow|bag|ink|hill,dam|egg|fox|gate,")
    done = cli(*RANDOM, *boards, "--cover-words", 2, "--json", "--out", "turns.csv")
    assert json.loads(done.stdout)["games"] == 2
    rows = rows_of(Path("turns.csv").read_text(encoding="utf-8-sig"))
    assert {(row["board_id"], row["cover"]) for row in rows} == {("a", "2"), ("b", "2")}
    assert max(len(row["covered"].split("|")) for row in rows) == 2
    replays = turns.replays(turns.by_game(read_answers("turns.csv").frame.to_dict("records")))
    assert [(replay.game.cover, replay.cut_short) for replay in replays.values()] == [(2, "")] * 2


def test_connector_plays_every_pair_and_its_interval_counts_boards():
    pairs = "a,WORDS,snow|bag", "a,WORDS,cage|dam", "b,WORDS,egg|fox", "c,WORDS,gate|ink"
    boards = board_file(*pairs, header="board_id,words,targets")
    one_try = "--rules", "connector", "--max-turns", 1
    found = json.loads(cli(*RANDOM, *boards, *one_try, "--json", "--out", "turns.csv").stdout)
    assert found["games"] == read_answers("turns.csv").frame["game"].nunique() == 4
    assert found["win_rate"] == pytest.approx({"mean": 0, "low": 0, "high": wilson(0, 3)[1]})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--games", 2), "enough for 1 game, since each is played once. Leave out --games"),
        (("--layout", "9,8,7,1"), "do not apply"),
        (("--cover-words", 2, "--no-cover"), "not both"),
        (("--cover-words", 2, "--rules", "duet"), "is for --rules solo"),
        (("--rules", "duet"), "board 'a' has others"),
    ],
)
def test_options_that_do_not_fit_the_boards_are_refused(options, message):
    assert message in cli(*RANDOM, *board_file("a,WORDS,snow|bag,egg,ink"), *options, check=False).stderr


def test_chance_with_two_words_covered_is_that_of_every_order_of_picking():
    board = Board("1", WORDS[:6], WORDS[:2], WORDS[2:5])
    start = rules.start("solo", board, cover=2)

    def chance_to_win(game):
        if game.outcome:
            return game.outcome == "won"
        game = game if game.clue else game.give_unchecked(Clue("any", 0))
        return fmean(chance_to_win(game.guess(word)) for word in game.in_play)

    assert random_play.of(start).won == pytest.approx(chance_to_win(start))


def test_a_language_model_is_told_the_game_so_far_but_a_guesser_never_the_targets(server):
    game = seats.model_clue(after_a_turn(), llm(registry.spymaster, server, history=True), Context())
    for history in (True, False):
        list(seats.model_guesses(game, llm(registry.guesser, server, history=history), Context()))
    of_spymaster, of_guesser, without = prompts(server)
    picks = "Picked: SNOW (right), HILL (wrong: neutral). The opponent then covered GATE, EGG."
    assert f"1. You gave the clue COLD 2, meant for SNOW, DAM. {picks}" in of_spymaster
    assert f"1. Your partner gave the clue COLD 2. {picks}" in of_guesser
    assert "COLD" not in without


@pytest.mark.parametrize(
    ("replies", "ended"), [([["bag"]], "stopped"), ([WORDS[:4], ["bag", "cage", "snow"]], "limit")]
)
def test_a_language_model_may_stop_early_or_take_one_more_but_no_further(server, replies, ended):
    server.script = [json.dumps({"guesses": reply}) for reply in replies]
    game = rules.start("solo", BOARD).give_unchecked(Clue("thing", 2))
    guesser = llm(registry.guesser, server, may_stop=True)
    *_, after = seats.model_guesses(game, guesser, Context())
    assert (list(after.turns[0].guesses), after.turns[0].ended) == (replies[-1], ended)
    assert guesser.label == "llm m may_stop"


def test_in_connector_a_guesser_that_may_stop_still_picks_a_pair(server):
    game = rules.start("connector", Board("1", WORDS, WORDS[:2], targets=WORDS[:2])).give_unchecked(Clue("thing", 2))
    *_, after = seats.model_guesses(game, llm(registry.guesser, server, may_stop=True), Context())
    assert len(after.turns[0].guesses) == 2


@pytest.mark.parametrize("picks", [[], ["bag", "bag"], ["moon"], WORDS[:4]])
def test_a_plug_in_that_chooses_impossible_picks_is_named(picks):
    class Mine(Guesser):
        name = "mine"
        uses_vectors = False

        def rank(self, words, clue, context):
            return list(words)

        def choose_picks(self, words, clue, number, most, context):
            return Ranking(picks)

    with pytest.raises(LabError, match="mine must choose 1 to 3 words"):
        seats.model_guesses(rules.start("solo", BOARD).give_unchecked(Clue("thing", 2)), Mine(), Context())
