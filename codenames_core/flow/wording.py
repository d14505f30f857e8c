"""The standard texts that participants read. A protocol can replace the long ones."""

from codenames_core.errors import count
from codenames_core.protocol.model import Outcome, Protocol

CONSENT = """\
This is a research study of how people understand clues in a word game. It takes a few minutes.

We record your answers, how long they take, and whether you leave the page or paste text. If a recruiting \
site sent you, we keep the ID it gave us so that you can be paid or credited. We do not record your IP \
address. Your answers may be published, without anything that identifies you.

Taking part is voluntary. You can stop at any time by closing this page, and you can ask the researcher \
who invited you to erase your data."""

NO_AI = "Please use your own judgement, without AI tools or searching. We are studying how people think."

EXITS: dict[Outcome, tuple[str, str]] = {
    "completed": ("Thank you", "You have finished, and your answers are saved."),
    "no_consent": ("You have not taken part", "You did not agree to take part, so the study ends here."),
    "screened_out": (
        "The study ends here",
        "Your answers about the instructions were not the expected ones.",
    ),
    "failed_checks": (
        "The study ends here",
        "Too many attention checks were missed. Thank you for your time.",
    ),
    "full": ("This study is full", "There is no place for you at the moment. Thank you for your interest."),
    "closed": ("This study is closed", "It is not taking participants. Thank you for your interest."),
}
PAUSED = ("This study is paused", "It is not taking new participants at the moment. Please try again later.")
KEY_SEEN = ("You cannot take this part", "You have given clues for these boards, so you know their answers.")
PLACE_FREE = ("A place has come free", "Reload this page to take part.")
NOT_OPEN = ("This study is not open yet", "Please try the link again later.")
NO_STUDY = (
    "This link does not lead to a study",
    "Check that you copied all of it, or ask who sent it to you.",
)
GONE = ("Your session has ended", "Please reload this page.")
ERASED = ("Your data have been erased", "They are no longer part of this study, and you cannot take it again.")
TROUBLE = ("Something went wrong", "Everything you have sent so far is saved. Please reload this page.")
NOT_SAVED = "This could not be saved yet. Please keep the page open: we are trying again."


def consent(protocol: Protocol) -> str:
    return protocol.texts.consent or CONSENT


def instructions(protocol: Protocol, role: str) -> str:
    own = protocol.texts.giver_instructions if role == "giver" else protocol.texts.instructions
    return own or (_for_givers(protocol) if role == "giver" else _for_guessers(protocol))


def _for_guessers(protocol: Protocol) -> str:
    number = protocol.clues.fixed_number
    fewest, most = protocol.guessing.bounds(number or 1)
    if not number:
        how_many = "the words"
    else:
        how_many = f"the {count(most, 'word')}" if fewest == most else f"{fewest} to {most} words"
    return (
        "You will see boards of words, each with a one-word clue and a number. The clue points to that many "
        "words on the board.\n\n"
        f"Pick {how_many} that you think the clue means, starting with your best guess. To undo a pick, "
        "select it again.\n\n"
        "Some clues are hard. If you are unsure, make your best guess."
    )


def _for_givers(protocol: Protocol) -> str:
    number = protocol.clues.fixed_number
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
