"""The texts that a study shows: the researcher's own, or else the standard wording as it was when the study opened."""

import json
from typing import Literal

from codenames_core.errors import count
from codenames_core.flow.games import telling
from codenames_core.language.formatting import as_html
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Protocol

Key = Literal["consent", "instructions", "giver_instructions", "no_ai"]
Shown = str | dict[str, str]
"""Plain text, or `{"html": ...}`."""

_CONSENT = """\
This is a research study of how people understand clues in a word game. It takes a few minutes.

We record your answers, how long they take, and whether you leave the page or paste text. If a recruiting \
site sent you and you agree, we keep the ID it gave us so that you can be paid or credited. We do not record your IP \
address. Your answers may be published, without anything that identifies you.

Taking part is voluntary. You can stop at any time with the Withdraw button, and choose whether we keep or erase \
what you have given. Later, you can ask the researcher who invited you to erase your data."""
_WITH_A_PARTNER = (
    "You play it with a partner, who may be a person or a computer program, and who sees your moves but not who you "
    "are. Moves that another person has played on stay in their games even if your data are erased."
)
_NO_AI = "Please use your own judgement, without AI tools or searching. We are studying how people think."
_BOARDS = (
    "You will see boards of words, each with a one-word clue and a number. The clue points to that many "
    "words on the board."
)


def standard(protocol: Protocol) -> dict[str, str]:
    """Today's wording, by `Key`."""
    games = protocol.games
    return {
        "consent": _CONSENT.replace("It takes a few minutes.", _WITH_A_PARTNER) if games else _CONSENT,
        "instructions": telling.instructions(protocol, games) if games else _for_guessers(protocol),
        "giver_instructions": _for_givers(protocol),
        "no_ai": _NO_AI,
    }


def standard_of(study: Loaded, key: Key) -> str:
    fixed: dict[str, str] = json.loads(study.wording_json)
    return fixed.get(key) or standard(study.protocol)[key]


def formatted(protocol: Protocol, text: str) -> Shown:
    """One of the researcher's own texts."""
    return {"html": as_html(text)} if text and protocol.texts.markdown else text


def consent(study: Loaded) -> Shown:
    return formatted(study.protocol, study.protocol.texts.consent) or standard_of(study, "consent")


def instructions(study: Loaded, role: str, condition: str = "") -> Shown:
    protocol = study.protocol
    if role == "giver":
        return formatted(protocol, protocol.texts.giver_instructions) or standard_of(study, "giver_instructions")
    of_condition = protocol.condition(condition).instructions if condition else ""
    return formatted(protocol, of_condition or protocol.texts.instructions) or standard_of(study, "instructions")


def _for_guessers(protocol: Protocol) -> str:
    guessing = protocol.guessing
    if guessing.task == "rate":
        task = "The words that it is meant for are marked. Look at the other words too, and then judge the clue."
        return f"{_BOARDS}\n\n{task}"
    if guessing.stops_at_miss:
        task = (
            "Pick one word at a time, starting with your best guess, and reveal it. A revealed pick cannot be undone. "
            "If it is one of your team's words, you may pick another or stop. Any other word ends that board."
        )
    else:
        task = (
            f"Pick {_how_many(protocol)} that you think the clue means, starting with your best guess. "
            "To undo a pick, select it again."
        )
    return f"{_BOARDS}\n\n{task}\n\nSome clues are hard. If you are unsure, make your best guess."


def _how_many(protocol: Protocol) -> str:
    if not protocol.common_number:
        return "the words"
    fewest, most = protocol.guessing.bounds(protocol.common_number)
    return f"the {count(most, 'word')}" if fewest == most else f"{fewest} to {most} words"


def _for_givers(protocol: Protocol) -> str:
    numbers = {protocol.clue_rules(name).fixed_number for name in protocol.crowd_conditions}
    number = numbers.pop() if len(numbers) == 1 else None
    if protocol.clues.targets == "assigned":
        task = "On each board the target words are marked."
    else:
        task = f"On each board, choose {number or 'one or more'} of your team's words as targets."
    names = "" if protocol.clues.proper_nouns else " Names of people, places and brands are not allowed."
    return (
        f"You will give clues in a word game. {task} Then type one word that would lead another person to "
        "those targets.\n\n"
        "They will see the same words without any marks, so avoid clues that also fit the other words, above "
        "all one marked as the assassin.\n\n"
        f"A clue cannot be a word on the board, or a form or part of one.{names}"
    )
