"""A game as one seat may know it. Every colour and target that reaches a browser in a game is chosen here."""

from codenames_core import limits
from codenames_core.errors import count
from codenames_core.flow import picking
from codenames_core.flow.games import moves
from codenames_core.flow.games.partnership import Play
from codenames_core.flow.picking import Marked
from codenames_core.flow.step_kind import Screen
from codenames_core.game.board import Owner
from codenames_core.game.match import SIDES, Game, other
from codenames_core.game.rules.connector import Connector
from codenames_core.game.rules.duet import Duet
from codenames_core.game.rules.solo import Solo
from codenames_core.language import messages
from codenames_core.protocol.model import Clues

_OUTCOMES = {
    "won": ("You won", "You and your partner found every word."),
    "lost": ("You lost this game", "The turns ran out."),
    "assassin": ("You lost this game", "An assassin was picked."),
    "model_failed": ("This game cannot go on", "That is a fault on our side, and it does not affect your pay."),
}
_ENDINGS = {
    "timeout": " The time ran out.",
    "unknown_clue": " Your partner did not know that word, so the turn is lost.",
    "stopped": " Then stopped.",
    "limit": " That was the last pick allowed.",
}


def of(play: Play, seat: int, clues: Clues) -> Screen:
    game = play.game
    owners = [_colour(play, seat, word) for word in game.board.words]
    explained = set(owners if isinstance(game, Connector) else map(game.board.owner, game.board.words))
    history = [_turn_told(play, seat, place) for place in reversed(range(len(game.turns)))]
    return {
        "kind": "game",
        **picking.board(game.board.words, 0, 0),
        "owners": owners,
        "legend": {owner: label for owner, label in messages.OWNERS.items() if owner in explained},
        "notes": [_note(play, seat, word) for word in game.board.words],
        "gone": [word in game.played for word in game.board.words],
        "open": [],
        "standing": _standing(play),
        "history": history,
        "historyLabel": "Clues so far",
        "news": history[0] if history else [],
        "keepsPlace": bool(game.clue and game.turns[-1].guesses),
        **_task(play, seat, clues),
    }


def _task(play: Play, seat: int, clues: Clues) -> Screen:
    game = play.game
    if play.plan.outcome:
        title, text = _OUTCOMES[play.plan.outcome]
        if play.plan.outcome == "lost" and not game.is_out_of_turns:
            text = "The opponent's words were all gone first."
        return {"order": [title], "task": text, "leave": messages.CONTINUE, "call": title}
    heading = {"clueLabel": "Clue: ", "clue": game.clue.word.upper(), "number": game.clue.number} if game.clue else {}
    if seat != play.mover:
        if game.clue:
            return {**heading, "task": "Your partner is guessing."}
        return {"order": ["Your partner's turn"], "task": "They are thinking of a clue."}
    call = {"call": "" if game.clue and game.turns[-1].guesses else "Your turn"}
    return {**call, **heading, **_guessing(game)} if game.clue else {**call, **_clueing(game, clues)}


def _clueing(game: Game, clues: Clues) -> Screen:
    key = game.key(game.side)
    number = len(key.targets) or moves.rules_for_turn(clues, game).fixed_number
    task = f"Pick {number or 'one or more'} of the team's words, then give one clue for them."
    return {
        **picking.board(game.board.words, number or 1, number or len(key.team)),
        "order": ["Your turn: give a clue for ", *picking.marked(key.targets)]
        if key.targets
        else ["Your turn: give a clue"],
        "task": "" if key.targets else task,
        "open": [] if key.targets else list(key.team),
        "assigned": list(key.targets),
        "targetLabel": "target",
        "entry": {"label": "Your clue", "maxLength": limits.WORD_CHARS},
        "submit": messages.SUBMIT,
    }


def _guessing(game: Game) -> Screen:
    picks = moves.picks_at_a_time(game)
    shown = {**picking.board(game.board.words, picks, picks), "open": list(game.in_play)}
    if isinstance(game, Connector):
        return {**shown, "task": "Your turn: pick the two words that the clue means.", "submit": messages.SUBMIT}
    left = "" if game.guesses_left is None else messages.PICKS_LEFT.format(n=game.guesses_left)
    keys = " The colours are those of your own key, not your partner's." if isinstance(game, Duet) else ""
    return {
        **shown,
        "task": f"Your turn: pick a word, and reveal it.{keys} {left}".strip(),
        "submit": messages.REVEAL,
        "leave": messages.STOP_HERE if game.may_pass else "",
    }


def _colour(play: Play, seat: int, word: str) -> Owner | None:
    game = play.game
    if isinstance(game, Duet):
        return "team" if word in game.played else game.colour(play.side_of(seat), word)
    return game.board.owner(word) if seat == play.plan.first_giver or word in game.played else None


def _note(play: Play, seat: int, word: str) -> str:
    game, side = play.game, play.side_of(seat)
    if word in game.played:
        return "found" if isinstance(game, Duet) else "out of play"
    if not isinstance(game, Duet):
        return ""
    by_partner, by_me = word in game.missed(side), word in game.missed(other(side))
    if by_partner and by_me:
        return "both missed"
    return "partner missed" if by_partner else "you missed" if by_me else ""


def _standing(play: Play) -> str:
    game = play.game
    if play.plan.outcome:
        return ""
    turns = f"Turns left: {(game.max_turns or 0) - game.turns_ended}."
    if isinstance(game, Connector):
        return turns
    if isinstance(game, Duet):
        return f"{turns} Words to find: {len({word for side in SIDES for word in game.left(side)})}."
    opponents = len(set(game.board.opponent) - game.played)
    if isinstance(game, Solo) and game.cover and game.board.opponent:
        turns = f"Turns left: {min(opponents, (game.max_turns or 0) - game.turns_ended)}."
    return f"{turns} Words to find: {len(game.left('blue'))}."


def _turn_told(play: Play, seat: int, place: int) -> Marked:
    turn = play.game.turns[place]
    is_mine = play.giver_for(turn.side) == seat
    if turn.clue is None:
        return [f"Turn {place + 1}: the time for {'your' if is_mine else 'their'} clue ran out."]
    told: Marked = [f"Turn {place + 1}, {'your' if is_mine else 'their'} clue ", *picking.marked([turn.clue.word])]
    told.append(f" for {count(turn.clue.number, 'word')}. ")
    if isinstance(play.game, Connector):
        if turn.guesses:
            verdict = "That is the pair." if turn.ended == "found_all" else "That is not the pair."
            told += ["Picked ", *picking.marked(turn.guesses, " and "), f". {verdict}"]
    else:
        for word, colour in zip(turn.guesses, turn.colours, strict=True):
            told += [*picking.marked([word]), f" {messages.OUTCOME_OF_PICK[colour]} "]
    return [*told, _ENDINGS.get(turn.ended, "")]
