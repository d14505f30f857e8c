"""What players are told of the rules and of their partner, and what the debrief then owes them."""

from codenames_core.errors import count
from codenames_core.game.rules import USUAL_TURNS
from codenames_core.protocol.games import Games
from codenames_core.protocol.model import Condition, Protocol

_PARTNER = {"person": "Your partner is another person.", "model": "Your partner is a computer program.", "nothing": ""}
_CLUE_RULE = "A clue is one word. It cannot be a word on the board, or a form or part of one."
_RULES = {
    "solo": (
        "You play a word game with a partner. One of you sees which words are your team's, and gives a clue for "
        "some of them. The other picks words, one at a time, and each is revealed.\n\n"
        "A word that is not the team's ends the turn. After one right pick the guesser may stop, and can pick at most "
        "one more than the clue's number.\n\n"
        "You win by finding all the team's words. You lose if you pick the assassin, or run out of turns."
    ),
    "connector": (
        "You play a word game with a partner. One of you is shown two of the words on the board, and gives a clue for "
        "both. The other picks two words.\n\n"
        "If they are not the pair, there is a new clue and another attempt."
    ),
    "duet": (
        "You play a word game with a partner. You each see a key of your own, with nine team words and three "
        "assassins, and the two keys differ. In turn, you give a clue for some of the team words on your key.\n\n"
        "The guesser picks words one at a time, and each is judged on the key of whoever gave the clue. A neutral word "
        "ends the turn, but may still be a team word on the other key. After one right pick the guesser may stop.\n\n"
        "You win by finding all 15 team words. You lose if you pick an assassin, or run out of turns."
    ),
}


def instructions(protocol: Protocol, games: Games) -> str:
    names = "" if protocol.clues.proper_nouns else " Names of people, places and brands are not allowed."
    details = []
    if games.rules == "solo" and games.cover:
        details.append("After each turn one of the opponent's words is covered, and you lose when none is left.")
    if games.rules != "solo" or games.max_turns:
        turns = games.max_turns or USUAL_TURNS[games.rules]
        details.append(f"A game has {count(turns, 'turn')} at most.")
    if games.roles == "swap":
        details.append("You swap roles on each new board.")
    details.append(
        f"You have {duration(games.turn_seconds)} for a clue, and the same for a turn's guesses. If the time runs out, "
        f"the turn is lost. If that happens {'once' if games.timeouts == 1 else f'{games.timeouts} times in a row'}, "
        "the study ends for you. Please keep this page open."
    )
    return "\n\n".join([_RULES[games.rules], _CLUE_RULE + names, " ".join(details)])


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return count(minutes, "minute") if minutes and not rest else count(round(seconds), "second")


def of_partner(condition: Condition) -> str:
    return _PARTNER[condition.believed_partner]


def disclosure(condition: Condition) -> str:
    """Empty if nothing was kept from them."""
    sentences = []
    if condition.believed_partner != condition.source or condition.delay_seconds:
        sentences.append(_PARTNER[condition.source].replace(" is ", " was "))
    if condition.believed_partner not in (condition.source, "nothing"):
        sentences.append("We told you otherwise, to learn how what people believe of a partner changes their play.")
    if condition.delay_seconds:
        sentences.append("We delayed its moves, so that they took about as long as a person's.")
    return " ".join(sentences)


def general_disclosure(protocol: Protocol) -> str:
    """For someone whose record is gone."""
    sentences = []
    if any(condition.believed_partner not in (condition.source, "nothing") for condition in protocol.conditions):
        sentences.append("In this study, what some people were told of their partner was not true.")
    if any(condition.delay_seconds for condition in protocol.conditions):
        sentences.append("Some partners were computer programs, whose moves we delayed to seem like a person's.")
    return " ".join(sentences)
