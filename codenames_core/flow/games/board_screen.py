"""A game as one seat may know it. Every colour and target that reaches a browser in a game is chosen here."""

from codenames_core import limits
from codenames_core.flow.games import moves, questions_in_play
from codenames_core.flow.games.partnership import GameInPlay, Partnership
from codenames_core.flow.screens import board_screens
from codenames_core.flow.step_kind import Screen
from codenames_core.game import SIDES, Connector, Duet, Game, Owner, Turn
from codenames_core.game.match import other
from codenames_core.game.rules.solo import Solo
from codenames_core.language import Messages
from codenames_core.language.messages import Marked, sentences
from codenames_core.protocol import Protocol
from codenames_core.protocol.conditions import Clues

_OUTCOMES = {
    "won": ("won_title", "won"),
    "lost": ("lost_title", "lost_on_turns"),
    "assassin": ("lost_title", "lost_to_assassin"),
    "model_failed": ("model_failed_title", "model_failed"),
}
_ENDINGS_TOLD = ("timeout", "unknown_clue", "stopped", "limit")


def for_seat(paired: Partnership, playing: GameInPlay, seat: int) -> Screen:
    protocol, game = paired.study.protocol, playing.game
    say = protocol.say
    is_disguised = paired.condition.is_disguised
    owners = [_colour(playing, seat, word) for word in game.board.words]
    explained = set(owners if isinstance(game, Connector) else map(game.board.owner, game.board.words))
    history = [_turn_told(say, playing, seat, place, is_disguised) for place in reversed(range(len(game.turns)))]
    return {
        "kind": "game",
        **board_screens.board(say, game.board.words, 0, 0),
        "owners": owners,
        "legend": board_screens.legend(say, explained),
        "notes": [_note(say, playing, seat, word) for word in game.board.words],
        "gone": [word in game.played for word in game.board.words],
        "open": [],
        "standing": _standing(say, playing),
        "history": history,
        "historyLabel": say("clues_so_far"),
        "news": history[0] if history else [],
        "keepsPlace": bool(game.clue and game.turns[-1].guesses),
        **_task(protocol, playing, seat),
    }


def _task(protocol: Protocol, playing: GameInPlay, seat: int) -> Screen:
    say, game = protocol.say, playing.game
    if playing.plan.outcome:
        title, text = _OUTCOMES[playing.plan.outcome]
        if playing.plan.outcome == "lost" and not game.is_out_of_turns:
            text = "lost_to_opponent"
        elif playing.plan.outcome == "lost" and game.is_sudden_death:
            text = "lost_in_sudden_death"
        return {"order": [say(title)], "task": say(text), "leave": say("continue"), "call": say(title)}
    heading = board_screens.heading(say, game.clue.word, game.clue.number) if game.clue else {}
    if game.is_sudden_death:
        heading = {"order": [say("sudden_death")]}
    if seat != playing.mover:
        if game.clue:
            return {**heading, "task": say("partner_is_guessing")}
        return {"order": [say("partners_turn")], "task": say("partner_is_thinking")}
    call = {"call": "" if game.clue and game.turns[-1].guesses else say("your_turn")}
    if game.clue:
        form = questions_in_play.about_next_pick(protocol, playing)
        return {**call, **heading, **_guessing(say, game), **(form.shown(say) if form else {})}
    return {**call, **_clueing(say, game, protocol.clues)}


def _clueing(say: Messages, game: Game, clues: Clues) -> Screen:
    key = game.key(game.side)
    number = len(key.targets) or moves.rules_for_turn(clues, game).fixed_number
    task = say("turn_targets", n=number) if number else say("turn_any_targets")
    return {
        **board_screens.board(say, game.board.words, number or 1, number or len(key.team)),
        "order": say.marked("turn_to_give_for" if key.targets else "turn_to_give", words=say.words(key.targets)),
        "task": "" if key.targets else task,
        "open": [] if key.targets else list(key.team),
        "assigned": list(key.targets),
        "targetLabel": say("target"),
        "entry": {"label": say("your_clue"), "maxLength": limits.WORD_CHARS},
        "submit": say("submit"),
    }


def _guessing(say: Messages, game: Game) -> Screen:
    picks = moves.picks_at_a_time(game)
    shown = {**board_screens.board(say, game.board.words, picks, picks), "open": list(game.in_play)}
    if isinstance(game, Connector):
        return {**shown, "task": say("turn_to_pick_pair"), "submit": say("submit")}
    left = "" if game.guesses_left is None else say("picks_left", n=game.guesses_left)
    keys = say("own_key") if isinstance(game, Duet) else ""
    leave = say("stop_here") if game.may_pass else ""
    if game.is_sudden_death:
        left = say("turn_in_sudden_death")
        leave = say("hand_over") if game.may_pass and game.left(other(game.side)) else ""
    return {**shown, "task": sentences(say("turn_to_reveal"), keys, left), "submit": say("reveal"), "leave": leave}


def _colour(playing: GameInPlay, seat: int, word: str) -> Owner | None:
    game = playing.game
    if isinstance(game, Duet):
        return "team" if word in game.played else game.colour(playing.side_of(seat), word)
    return game.board.owner(word) if seat == playing.plan.first_giver or word in game.played else None


def _note(say: Messages, playing: GameInPlay, seat: int, word: str) -> str:
    game, side = playing.game, playing.side_of(seat)
    if word in game.played:
        return say("card_found" if isinstance(game, Duet) else "card_out_of_play")
    if not isinstance(game, Duet):
        return ""
    by_partner, by_me = word in game.missed(side), word in game.missed(other(side))
    if by_partner and by_me:
        return say("card_both_missed")
    return say("card_partner_missed") if by_partner else say("card_you_missed") if by_me else ""


def _standing(say: Messages, playing: GameInPlay) -> str:
    game = playing.game
    if playing.plan.outcome:
        return ""
    turns = max((game.max_turns or 0) - game.turns_ended, 0)
    if isinstance(game, Connector):
        return say("turns_left", n=turns)
    if isinstance(game, Solo) and game.cover and game.board.opponent:
        turns = min(turns, len(set(game.board.opponent) - game.played))
    to_find = {word for side in SIDES for word in game.left(side)} if isinstance(game, Duet) else game.left("blue")
    return sentences(say("turns_left", n=turns), say("words_to_find", n=len(to_find)))


def _turn_told(say: Messages, playing: GameInPlay, seat: int, place: int, is_disguised: bool) -> Marked:
    turn = playing.game.turns[place]
    is_mine = playing.giver_for(turn.side) == seat
    if turn.clue is None:
        return [say("your_clue_timed_out" if is_mine else "their_clue_timed_out", turn=place + 1)]
    lead = "your_clue_was" if is_mine else "their_clue_was"
    told = [*say.marked(lead, turn=place + 1, clue=say.words([turn.clue.word]), n=turn.clue.number), " "]
    if turn.is_sudden_death:
        told = [say("their_sudden_death" if is_mine else "your_sudden_death"), " "]
    if isinstance(playing.game, Connector):
        if turn.guesses:
            verdict = "pair_was_right" if turn.ended == "found_all" else "pair_was_wrong"
            told += say.marked(verdict, words=say.words(turn.guesses, "between_two_words"))
    else:
        for word, colour in zip(turn.guesses, turn.colours, strict=True):
            told += [*board_screens.revealed(say, word, colour), " "]
    return [*told, _ending_told(say, turn, is_disguised)]


def _ending_told(say: Messages, turn: Turn, is_disguised: bool) -> str:
    """Only a model can lose a turn by not knowing the clue, so a disguised one has let the time run out."""
    if turn.is_sudden_death and turn.ended == "stopped":  # a model stops after every pick, even with nobody to follow
        return ""
    ended = "timeout" if is_disguised and turn.ended == "unknown_clue" else turn.ended
    return f" {say(f'ended_{ended}')}" if ended in _ENDINGS_TOLD else ""
