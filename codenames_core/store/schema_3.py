"""The migration to schema 3."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from codenames_core.store.database import Database

_COLUMNS = """
    ALTER TABLE studies ADD wording VARCHAR DEFAULT '{}';         -- JSON: the standard texts when it opened
    ALTER TABLE clues ADD shown_as BIGINT;                        -- the first of identical clues, if they are shared
    ALTER TABLE responses ADD subject BIGINT;                     -- the trial's number, or the clue's id
    ALTER TABLE answers ADD rule VARCHAR DEFAULT 'fixed';
    ALTER TABLE answers ADD max_guesses VARCHAR DEFAULT '';
    ALTER TABLE answers ADD shared_answer VARCHAR DEFAULT '';     -- an import has a row for each condition credited
    ALTER TABLE answers ADD is_credit BOOLEAN DEFAULT false;      -- for all such rows but the first
    ALTER TABLE model_guesses ADD rule VARCHAR DEFAULT 'fixed';
    ALTER TABLE model_guesses ADD max_guesses VARCHAR DEFAULT '';
"""

# What the studies of earlier schemas showed. It must not follow changes to today's wording.
_CONSENT = (
    "This is a research study of how people understand clues in a word game. It takes a few minutes.\n\n"
    "We record your answers, how long they take, and whether you leave the page or paste text. If a recruiting "
    "site sent you, we keep the ID it gave us so that you can be paid or credited. We do not record your IP "
    "address. Your answers may be published, without anything that identifies you.\n\n"
    "Taking part is voluntary. You can stop at any time by closing this page, and you can ask the researcher "
    "who invited you to erase your data."
)
_FOR_GUESSERS = (
    "You will see boards of words, each with a one-word clue and a number. The clue points to that many "
    "words on the board.\n\nPick {how_many} that you think the clue means, starting with your best guess. To undo a "
    "pick, select it again.\n\nSome clues are hard. If you are unsure, make your best guess."
)
_FOR_GIVERS = (
    "You will give clues in a word game. {task} Then type one word that would lead another person to "
    "those targets.\n\nThey will see the same words without any marks, so avoid clues that also fit the other words, "
    "above all one marked as the assassin.\n\nA clue cannot be a word on the board, or a form or part of one.{names}"
)
_NO_AI = "Please use your own judgement, without AI tools or searching. We are studying how people think."


def migrate(db: "Database") -> None:
    db.execute(_COLUMNS)
    for study, stored in db.rows("SELECT id, protocol FROM studies WHERE kind = 'collected' AND status != 'draft'"):
        protocol = json.loads(stored)
        wording = {
            "consent": _CONSENT,
            "instructions": _for_guessers(protocol["clues"], protocol["guessing"]),
            "giver_instructions": _for_givers(protocol["clues"]),
            "no_ai": _NO_AI,
        }
        db.execute("UPDATE studies SET wording = ? WHERE id = ?", json.dumps(wording), study)


def _for_guessers(clues: dict[str, Any], guessing: dict[str, Any]) -> str:
    number = clues["number"]
    if number == "any":
        return _FOR_GUESSERS.format(how_many="the words")
    fewest = guessing["min_guesses"] or min(number, guessing["max_guesses"] or number)
    most = guessing["max_guesses"] or max(number, fewest)
    exactly = "the 1 word" if most == 1 else f"the {most} words"
    return _FOR_GUESSERS.format(how_many=exactly if fewest == most else f"{fewest} to {most} words")


def _for_givers(clues: dict[str, Any]) -> str:
    how_many = "one or more" if clues["number"] == "any" else clues["number"]
    task = f"On each board, choose {how_many} of your team's words as targets."
    if clues["targets"] == "assigned":
        task = "On each board the target words are marked."
    names = "" if clues["proper_nouns"] else " Names of people, places and brands are not allowed."
    return _FOR_GIVERS.format(task=task, names=names)
