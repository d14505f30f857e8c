"""A study's boards: dealing them, and keeping them in line with a protocol that changes."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from codenames_core.errors import LabError, count
from codenames_core.game import Board, BoardError, Connector, Duet, Layout, deal_board, duet
from codenames_core.game.board import count_boards, deal_boards
from codenames_core.game.rules.connector import pairs_of
from codenames_core.language import codes, normalise, shown
from codenames_core.language.words import has_two_letters_i
from codenames_core.protocol import Protocol, changed
from codenames_core.resources import standard_words
from codenames_core.store import Database, boards, clue_changes, clues, participants, studies


class WouldDiscardError(LabError):
    """A change that would delete clues, asked for without `discard_clues`."""


def prepare(protocol: Protocol) -> tuple[Protocol, list[Board]]:
    """Deal a protocol's boards, or take those it lists. Also returns it as it is stored, with a seed and no list."""
    # A seed fixed in a public preset would publish the key, so each study draws its own.
    seed = secrets.randbelow(10**9) if protocol.seed is None else protocol.seed
    if protocol.board:
        dealt = [listed.board() for listed in protocol.board]
    else:
        _check_number(protocol, protocol.boards.team, "a board")
        dealt = deal_boards(protocol.boards.count, _word_list(protocol), protocol.layout, np.random.default_rng(seed))
    protocol = changed(protocol, {"seed": seed, "board": (), "boards": {"count": count_boards(dealt)}})
    return protocol, _fitted(protocol, dealt)


def refit(
    db: Database, study: int, old: Protocol, new: Protocol, deal: bool, discard_clues: bool
) -> tuple[Protocol, list[int]]:
    """Bring the stored boards into line with a changed protocol. Returns it, and the ids of the clues that must go."""
    stored = boards.of_study(db, study)
    if old.language != new.language:
        _check_no_givers(db, study)
    if (
        deal
        or new.board
        or (old.seed, old.boards) != (new.seed, new.boards)
        or _needs_boards_in_new_language(stored, old, new)
    ):
        new, wanted = prepare(new)
    else:
        reassign = new.clues.targets == "free" or old.clues.number != new.clues.number
        keep = old.layout.targets == new.layout.targets or not reassign
        wanted = _fitted(new, [board if keep else replace(board, targets=()) for board in stored.values()])
    _check_letters_i(stored, wanted, old, new)
    same_boards = wanted == list(stored.values())
    number_fits = new.clues.number in (old.clues.number, "any")
    lasting = set()
    if same_boards and number_fits:
        kept = [condition.clue_settings for condition in new.conditions]
        lasting = {condition.name for condition in old.conditions if condition.clue_settings in kept}
        if old.language != new.language:
            lasting -= {condition.name for condition in old.conditions if condition.spymaster}
    if not lasting.issuperset(old.crowd_conditions) or not same_boards:
        _check_no_givers(db, study)
    unfit = [row for row in clues.of_study(db, study) if row.condition not in lasting]
    _check_may_discard(old, unfit, discard_clues)
    if not same_boards:
        boards.delete_all(db, study)
        boards.add(db, study, wanted)
    else:
        for (key, board), relabelled in zip(stored.items(), wanted, strict=True):
            if board.columns != relabelled.columns:
                boards.replace(db, key, relabelled)
    if not new.crowd_conditions:
        studies.set_status(db, study, "draft")
    return new, [row.id for row in unfit]


def _needs_boards_in_new_language(stored: Mapping[int, Board], old: Protocol, new: Protocol) -> bool:
    """Whether the language changed, and the boards came from the old one's pool. A researcher's own words stay."""
    if old.language == new.language or _word_list(old) == _word_list(new):
        return False
    return {word for board in stored.values() for word in board.words}.issubset(_word_list(old))


def _check_letters_i(stored: Mapping[int, Board], wanted: Sequence[Board], old: Protocol, new: Protocol) -> None:
    """Refuse a move to a language such as Turkish if the study's own words were read with KAPI and KAPİ as one."""
    if has_two_letters_i(old.language) or not has_two_letters_i(new.language):
        return
    own = {word for board in stored.values() for word in board.words} - set(standard_words(codes.base(old.language)))
    kept = {*new.boards.pool, *(word for board in wanted for word in board.words)}
    if any("i" in word for word in kept & {*own, *old.boards.pool}):
        name = codes.name(new.language)
        raise LabError(
            f"This study's words were read without the two letters I of {name}, and would be misspelt. "
            f"Create a study in {name}, and upload them to that."
        )


def redeal(db: Database, study: int, board_id: str, *, discard_clues: bool = False) -> None:
    """Replace one board by another of its shape, from words that the study does not use yet."""
    with db.transaction():
        protocol = studies.get_editable(db, study).protocol
        _check_no_givers(db, study)
        stored = boards.of_study(db, study)
        (key, old), *other_targets = rows_called(stored, board_id).items()
        if other_targets:
            raise LabError(f"Board {old.id} has several sets of targets. To change it, upload the boards again.")
        if not (protocol.boards.pool or set(old.words).issubset(_word_list(protocol))):
            raise LabError(
                f"Board {old.id} was not dealt from {word_list_name(protocol)}, so a redeal would bring in words of "
                "another kind. Upload the boards again with this one changed, or upload a pool to deal from."
            )
        on_board = [row for row in clues.of_study(db, study) if row.board == key]
        _check_may_discard(protocol, on_board, discard_clues)
        clue_changes.delete(db, study, [row.id for row in on_board])
        keyed = len(old.team) + len(old.opponent) + len(old.assassin)
        layout = Layout(len(old.team), len(old.opponent), len(old.words) - keyed, len(old.assassin), len(old.targets))
        rng = np.random.default_rng([protocol.seed or 0, *"|".join(old.words).encode()])
        used = {word for board in stored.values() for word in board.words}
        dealt = deal_board(old.id, _word_list(protocol), layout, rng, used)
        boards.replace(db, key, *_fitted_to_games(protocol, [dealt], rng))


def rows_called(stored: Mapping[int, Board], board_id: str) -> dict[int, Board]:
    """A board's rows: one for each of its sets of targets."""
    rows = {key: board for key, board in stored.items() if board.id == board_id}
    if not rows:
        raise LabError(f"The study has no board '{board_id}'.")
    return rows


def row_for_targets(rows: Mapping[int, Board], targets: Sequence[str]) -> int:
    """Which of one board's rows a clue for these targets belongs to."""
    for key, board in rows.items():
        if len(rows) == 1 or board.aim == set(map(normalise, targets)):
            return key
    choices = "; ".join(" and ".join(map(shown, board.targets)) for board in rows.values())
    raise BoardError("targets", f"this board has several sets of targets, so name one of them: {choices}")


def has_dealt_boards(db: Database, study: studies.StudyRow) -> bool:
    """Whether its boards have the words and the shape of those that its protocol deals, so that more can join them."""
    protocol = study.protocol
    pool, layout = set(_word_list(protocol)), protocol.layout
    stored = boards.of_study(db, study.id).values()
    return len(stored) == protocol.boards.count and all(
        pool.issuperset(board.words)
        and (len(board.words), len(board.team)) == (layout.size, layout.team)
        and not board.columns
        for board in stored
    )


def word_list_name(protocol: Protocol) -> str:
    return f"your pool of {count(len(protocol.boards.pool), 'word')}" if protocol.boards.pool else "the standard pool"


def _word_list(protocol: Protocol) -> Sequence[str]:
    return protocol.boards.pool or standard_words(codes.base(protocol.language))


def _check_may_discard(protocol: Protocol, rows: Sequence[clues.ClueRow], allowed: bool) -> None:
    """Refuse to lose these clues, unless that is `allowed`. Copies of another condition's clues need no permission."""
    copies = {condition.name for condition in protocol.conditions if condition.copy_of}
    originals = sum(row.condition not in copies for row in rows)
    if originals and not allowed:
        raise WouldDiscardError(f"This change would delete {count(originals, 'clue')} that would no longer fit.")


def _check_no_givers(db: Database, study: int) -> None:
    if participants.count_started(db, study, "giver"):
        raise LabError("Clue-givers have worked on these boards, so they can no longer change. Clone the study.")


def _check_number(protocol: Protocol, team: int, where: str) -> None:
    number = max(condition.number or protocol.clues.fixed_number or 1 for condition in protocol.conditions)
    if number > team:
        raise LabError(f"Clues are for {number} words, but {where} has {count(team, 'team word')}.")


def _fitted(protocol: Protocol, listed: Sequence[Board]) -> list[Board]:
    """The boards, with targets drawn where the protocol assigns them; an error if one cannot be played."""
    rng = np.random.default_rng(protocol.seed)
    number = protocol.clues.fixed_number
    fitted = []
    for board in dict.fromkeys(listed):  # sets of targets that are no longer assigned leave one board
        _check_number(protocol, len(board.team), f"board '{board.id}'")
        if board.targets and number and len(board.targets) != number:
            raise LabError(
                f"Clues are for {count(number, 'word')}, but board '{board.id}' assigns {len(board.targets)}."
            )
        _, most_guesses = protocol.guessing.bounds(protocol.common_number or 1)
        if most_guesses > len(board.words):
            raise LabError(f"Board '{board.id}' has fewer words than a guesser may pick.")
        if protocol.layout.targets and not board.targets:
            drawn = rng.permutation(len(board.team))[:number]
            board = replace(board, targets=tuple(board.team[place] for place in drawn))
        fitted.append(board)
    return _fitted_to_games(protocol, fitted, rng)


def _fitted_to_games(protocol: Protocol, listed: Sequence[Board], rng: np.random.Generator) -> list[Board]:
    """The boards, with a second key drawn where Duet lacks one. An error if a board does not suit the study's game."""
    rules = protocol.games.rules if protocol.games else ""
    if rules == Duet.rules:
        return [duet.with_second_key(board, rng) for board in listed]
    if rules == Connector.rules:
        if len({len(pairs_of(board)) for board in listed}) > 1:
            raise LabError(
                "In Connector every board needs the same number of pairs, so that everyone plays as many games."
            )
    elif rules and (bare := [board.id for board in listed if not board.assassin]):
        raise LabError(f"A solo game needs an assassin, and board '{bare[0]}' has none.")
    return list(listed)
