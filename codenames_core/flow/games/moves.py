"""A person's move: checked, and stored."""

from collections.abc import Mapping
from typing import Any

from codenames_core import clock
from codenames_core.flow.games import questions_in_play
from codenames_core.flow.games.partnership import GameInPlay, Partnership
from codenames_core.flow.screens.board_screens import Picks
from codenames_core.flow.screens.question_screens import Choices
from codenames_core.flow.step_kind import Moment, ShortText
from codenames_core.game import Clue, Connector, Game
from codenames_core.game.rules.connector import PAIR
from codenames_core.language import Messages, as_typed, normalise, split
from codenames_core.language.lexicon import lexicon_of
from codenames_core.language.words import join
from codenames_core.protocol import Protocol
from codenames_core.protocol.clue_checks import check_chosen_targets
from codenames_core.protocol.conditions import Clues


class Move(Picks, Choices):
    """A clue with its targets as the picks; a guess; replies to questions; or, with none of these, a stop."""

    clue: ShortText = ""


def take(at: Moment, paired: Partnership, playing: GameInPlay, move: Move) -> None:
    protocol = at.protocol
    if move.seconds is None:
        raise protocol.say.refusal("no_timings")
    if playing.game.clue is None:
        after = _with_clue(playing.game, move, protocol)
        recorded = {"clue_seconds": round(move.seconds, 3), "clue_flags": join(sorted(move.flags))}
        paired.store(playing, after, recorded)
        return
    after = _with_picks(playing.game, move, protocol.say)
    if move.picks and (form := questions_in_play.about_next_pick(protocol, playing)):
        form.take(at, move)
    timed = with_times(playing.recorded, move.pick_seconds, move.seconds)
    flags = {*split(playing.recorded["flags"]), *move.flags}
    if after.clue is None and timed["seconds"] < protocol.quality.fast_seconds:
        flags.add("fast")
    paired.store(playing, after, {**timed, "flags": join(sorted(flags))})


def with_times(so_far: Mapping[str, Any], pick_seconds: list[float], seconds: float) -> dict[str, Any]:
    """A screen's times, added to those of the turn's earlier screens."""
    earlier = so_far["seconds"] or 0
    picked_at = [f"{earlier + taken:.3f}" for taken in pick_seconds]
    return {
        "seconds": round(earlier + seconds, 3),
        "pick_seconds": join([*split(so_far["pick_seconds"]), *picked_at]),
        "answered_at": clock.now(),
    }


def rules_for_turn(clue_rules: Clues, game: Game) -> Clues:
    """A fixed number gives way when fewer words are left."""
    if clue_rules.fixed_number is None:
        return clue_rules
    return clue_rules.model_copy(update={"number": min(clue_rules.fixed_number, len(game.left(game.side)))})


def picks_at_a_time(game: Game) -> int:
    return PAIR if isinstance(game, Connector) else 1


def _with_clue(game: Game, move: Move, protocol: Protocol) -> Game:
    clue_rules, language = protocol.clues, protocol.language
    key = game.key(game.side)
    targets = tuple(move.picks) or key.targets
    check_chosen_targets(rules_for_turn(clue_rules, game), key, targets)
    if lexicon_of(language).is_offensive(normalise(move.clue)):  # nobody reviews it before the partner sees it
        raise protocol.say.refusal("clue_may_offend")
    clue = Clue(as_typed(move.clue, language), len(targets), targets)
    return game.give(clue, proper_nouns=clue_rules.proper_nouns, language=language, say=protocol.say)


def _with_picks(game: Game, move: Move, say: Messages) -> Game:
    if not move.picks and game.may_pass:
        return game.pass_turn()
    if len(move.picks) != picks_at_a_time(game) or len(move.pick_seconds) != len(move.picks):
        raise say.refusal("please_pick_two" if isinstance(game, Connector) else "please_pick_unrevealed")
    for word in move.picks:
        game = game.guess(word)
    return game
