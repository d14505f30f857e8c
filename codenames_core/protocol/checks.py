"""Whether a protocol's sections fit together, and whether its design can work. Each section checks its own fields.

Every protocol must pass `check`. `check_new` and `check_change` apply only to what a researcher creates or edits,
because a study that was stored with such a fault must still load, run, and take other changes.
"""

import math

from codenames_core import limits
from codenames_core.errors import LabError, count, did_you_mean
from codenames_core.game import Board, Connector
from codenames_core.game.rules.connector import PAIR
from codenames_core.language import catalogue
from codenames_core.protocol.conditions import Condition
from codenames_core.protocol.fields import first_repeat
from codenames_core.protocol.games import Games
from codenames_core.protocol.model import Protocol
from codenames_core.protocol.questions import Question, check_columns
from codenames_core.tables import columns
from codenames_core.tables.reading.sheet import column_name

IMPORTED = "imported"
"""The one condition in the protocol of an imported study, which keeps its zip's questions and no [games]."""


def check(protocol: Protocol, *, stored: bool) -> None:
    """Raises a LabError for the first fault. An upgrade can take a `stored` protocol over the limit on questions."""
    if len(protocol.questions) > limits.QUESTIONS and not stored:
        raise LabError(f"there can be at most {limits.QUESTIONS} questions")
    _check_names_differ(protocol)
    for condition in protocol.conditions:
        _check_condition(protocol, condition)
    if protocol.games:
        _check_whole_games(protocol, protocol.games)
    else:
        _check_single_turns(protocol)
    catalogue.check(protocol.language, protocol.texts.messages)
    if not _is_import(protocol):  # an import's conditions are in its rows
        protocol.analysis.check_names([condition.name for condition in protocol.conditions])
    check_columns(protocol.questions, [columns.of_factor(factor) for factor in protocol.factors])
    has_rating = any(question.required for question in protocol.questions_for("after_guess", "guesser"))
    if protocol.guessing.task == "rate" and not has_rating:
        raise LabError("a study in which people rate clues needs a required question with when = 'after_guess'")
    if protocol.analysis.measure not in protocol.measures:
        hint = did_you_mean(protocol.analysis.measure, protocol.measures)
        raise LabError(f"analysis.measure must be one of {', '.join(protocol.measures)}.{hint}")


def _is_import(protocol: Protocol) -> bool:
    return [condition.name for condition in protocol.conditions] == [IMPORTED]


def _check_names_differ(protocol: Protocol) -> None:
    if twice := first_repeat(condition.name.lower() for condition in protocol.conditions):
        raise LabError(f"two conditions are called '{twice}'")
    _check_boards_of_one_name(protocol)


def _check_boards_of_one_name(protocol: Protocol) -> None:
    """A board may be listed once for each of its sets of targets."""
    by_id: dict[str, list[Board]] = {}
    for board in (listed.board() for listed in protocol.board):
        earlier = by_id.setdefault(board.id, [])
        if any(board.aim == other.aim or set(board.words) != set(other.words) for other in earlier):
            raise LabError(f"two boards are called '{board.id}'")
        if earlier and protocol.games:
            raise LabError(
                f"board '{board.id}' has several sets of targets, and whole games need one key for each board. "
                "For Connector, list it once, with all its pairs as the team"
            )
        if earlier:
            earlier[0].check_same_board(board)
        earlier.append(board)


def _check_condition(protocol: Protocol, condition: Condition) -> None:
    originals = [other.name.lower() for other in protocol.conditions if not other.copy_of]
    if condition.copy_of and condition.copy_of.lower() not in originals:
        raise LabError(
            f"'{condition.name}' copies '{condition.copy_of}', which is not a condition with clues of its own"
        )
    if protocol.clues.targets == "assigned" and condition.number not in (None, protocol.clues.number):
        raise LabError(f"'{condition.name}' cannot have a number of its own, since targets are assigned")


def _check_whole_games(protocol: Protocol, games: Games) -> None:
    for condition in protocol.conditions:
        _check_partner(condition, games)
    _check_rules(protocol, games)
    if fallback := games.without_partner:
        models = [condition.name.lower() for condition in protocol.model_partners]
        if fallback.lower() not in models:
            raise LabError(f"games.without_partner is '{fallback}', which is not a condition with a model partner")
    for question in protocol.questions:
        if question.only_for:
            raise LabError(f"'{question.id}' has only_for, but everyone in a study of games is a player")
        if question.is_on_trial and question.id.lower() in columns.TURN:
            raise LabError(f"'{question.id}' is already a column of the exports, so a question needs another id")
    if taken := set(protocol.factors).intersection(columns.TURN):
        raise LabError(f"'{min(taken)}' is already a column of the exports, so a factor needs another name")


def _check_single_turns(protocol: Protocol) -> None:
    for condition in protocol.conditions:
        if condition.source == "person" or condition.guesser or condition.told != "truth" or condition.delay_seconds:
            raise LabError(f"'{condition.name}' describes a partner, which needs a [games] section")
    if protocol.questions_for("after_game", "guesser") and not _is_import(protocol):
        raise LabError("a question after each game needs a [games] section")
    if protocol.recruiting.bonus_per_win:
        raise LabError("a bonus for each win needs a [games] section")


def _check_partner(condition: Condition, games: Games) -> None:
    name = condition.name
    if condition.source not in ("person", "model"):
        raise LabError(f"in a study of games each condition is a partner, so the source of '{name}' is person or model")
    if condition.source == "model" and games.has_both_parts and not (condition.spymaster and condition.guesser):
        raise LabError(f"partners both give clues and guess here, so '{name}' needs a spymaster and a guesser")
    if condition.source == "person" and condition.delay_seconds:
        raise LabError(f"'{name}' is not a model, so it cannot have a delay")
    if condition.number or condition.source_label:
        raise LabError(f"'{name}' cannot have a number or a label of its own in a study of games; see `told`")


def _check_rules(protocol: Protocol, games: Games) -> None:
    guessing = protocol.guessing
    unused = {
        "guessing.task": guessing.task != "guess",
        "guessing.rule": guessing.stops_at_miss,
        "guessing.min_guesses": guessing.min_guesses,
        "guessing.max_guesses": guessing.max_guesses,
        "guessing.time_limit_seconds": guessing.time_limit_seconds,
        "guessing.share_identical_clues": guessing.share_identical_clues,
        "clues.targets": protocol.clues.targets == "assigned",
        "quality.attention_checks": protocol.quality.attention_checks,
        "recruiting.bonus_per_correct": protocol.recruiting.bonus_per_correct,
    }
    if named := [key for key, is_set in unused.items() if is_set]:
        raise LabError(f"{named[0]} is for studies of single turns, and this one is of whole games")
    if games.rules == Connector.rules and protocol.clues.number != PAIR:
        raise LabError("in Connector every clue is for 2 words")


def unworkable(protocol: Protocol) -> list[str]:
    """A sentence for each reason why the study could not be taken, or its replies not be told apart."""
    found = []
    for question in protocol.questions:
        if not _can_be_passed(question):
            found.append(
                f"Nobody can pass the screening question '{question.id}': it screens out every reply that it allows."
            )
        if not question.is_on_trial and question.id.lower() in protocol.paradigm.participant_columns:
            found.append(f"'{question.id}' is already a column of the exports, so a question needs another id.")
    return found


def check_new(protocol: Protocol) -> None:
    if found := unworkable(protocol):
        raise LabError(" ".join(found))


def check_change(old: Protocol, new: Protocol) -> None:
    """Refuse the faults that a change brings in. Those that the study had already do not hold it up."""
    known = unworkable(old)
    found = [fault for fault in unworkable(new) if fault not in known]
    found += _too_many_boards_each(old, new)
    found += _broken_splits(old, new)
    if found:
        raise LabError(" ".join(found))


def _can_be_passed(question: Question) -> bool:
    if question.kind == "scale":
        return any(question.accepts(str(point)) for point in question.points)
    lowest = max((end for end in (question.min, question.accept_min) if end is not None), default=-math.inf)
    highest = min((end for end in (question.max, question.accept_max) if end is not None), default=math.inf)
    return lowest <= highest


def _too_many_boards_each(old: Protocol, new: Protocol) -> list[str]:
    """Faults in a number of boards that is being set. If the boards become fewer instead, everyone gets them all."""
    shares = {
        new.paradigm.board_holder: (old.guessing.boards_per_person, new.guessing.boards_per_person),
        "clue-giver": (old.clues.boards_per_giver, new.clues.boards_per_giver),
    }
    return [
        f"Each {who} cannot get {after:,} boards, since the study has {count(new.boards.count, 'board')}."
        for who, (before, after) in shares.items()
        if after and after != before and after > new.boards.count
    ]


def _broken_splits(old: Protocol, new: Protocol) -> list[str]:
    lost = _columns_to_split_by(old) - _columns_to_split_by(new)
    return [
        f"A planned split uses '{split}', so it cannot be renamed or removed. "
        "Take it out of the planned splits first, under Design, Analysis."
        for split in new.analysis.split_by
        if column_name(split) in lost
    ]


def _columns_to_split_by(protocol: Protocol) -> set[str]:
    """The columns that a protocol's questions and factors add to its answers."""
    of_questions = [column for question in protocol.questions for column in question.parts([""])]
    of_factors = [*protocol.factors, *map(columns.of_factor, protocol.factors)]
    return {column_name(column) for column in (*of_questions, *of_factors)}
