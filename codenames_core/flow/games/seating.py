"""Who plays in which condition, with whom, in which seat and on which boards; and which conditions are paused."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from codenames_core import clock
from codenames_core.flow.assignment import places
from codenames_core.flow.games import partnership
from codenames_core.game import Board
from codenames_core.protocol import Condition, Protocol
from codenames_core.recruiting import recruiters
from codenames_core.store import Database, Step, StudyRow, boards, pairs, participants, settings
from codenames_core.store.pairs import Pair, PlannedGame

GAME_STEP = "game"
FAILURES_IN_A_ROW = 3
"""A condition is paused when its model has failed in so many games."""
HEARTBEAT_SECONDS = 10
"""Someone in the waiting room is recorded as seen this often."""


@dataclass(frozen=True)
class Candidate:
    """Someone who is ready for a partner. The first of their `identities` is the one that is stored."""

    participant: int
    identities: Sequence[str]
    steps: Sequence[Step]
    origin: str
    browser: str = ""
    waited: float = 0

    def may_be(self, other: "Candidate") -> bool:
        """Whether the two could be one person."""
        shares_browser = bool(self.browser) and self.browser == other.browser
        return shares_browser or not set(self.identities).isdisjoint(other.identities)


def boards_each(db: Database, study: StudyRow) -> int:
    available = len(boards.words_of(db, study.id))
    return study.protocol.guessing.boards_each(available)


def games_each(db: Database, study: StudyRow) -> int:
    first = boards.get(db, next(iter(boards.words_of(db, study.id))))
    return boards_each(db, study) * len(study.protocol.game_settings.boards_of(first))


def fresh_boards(db: Database, study: StudyRow, identities: Collection[str]) -> list[int]:
    """The boards that are new to someone, in this study and every other. Empty if they are too few for a full set."""
    barred = participants.keys_shown(db, identities) | participants.boards_left_to_guess(db, identities)
    fresh = [board for board, words in boards.words_of(db, study.id).items() if frozenset(words) not in barred]
    return fresh if len(fresh) >= boards_each(db, study) else []


def has_place(db: Database, study: StudyRow, identities: Collection[str]) -> bool:
    return _wants_another_player(db, study) and bool(fresh_boards(db, study, identities))


def _wants_another_player(db: Database, study: StudyRow) -> bool:
    """The quota is of pairs in each condition. A paused condition has no places."""
    conditions, quota = _unpaused(db, study), study.protocol.guessing.quota
    if quota is None:
        return bool(conditions)
    made = pairs.count_by_condition(db, study.id)
    wanted = sum(max(quota - made.get(c.name, 0), 0) * c.people_in_pair for c in conditions)
    on_their_way = pairs.count_unpaired(db, study.id, places.active_since(study.protocol)).get("", 0)
    return wanted > on_their_way + sum(_waiting(db, study).values())


def _unpaused(db: Database, study: StudyRow) -> list[Condition]:
    paused = paused_conditions(db, study)
    return [condition for condition in study.protocol.conditions if condition.name not in paused]


def still_waiting_since() -> datetime:
    """Someone who was last seen in the waiting room before this has left it."""
    return clock.now() - timedelta(seconds=2 * HEARTBEAT_SECONDS)


def _waiting(db: Database, study: StudyRow) -> dict[str, int]:
    """How many people are waiting in each condition. Someone who has left the waiting room holds no place."""
    unpaired = pairs.count_unpaired(db, study.id, still_waiting_since())
    return {condition: people for condition, people in unpaired.items() if condition}


def choose_condition(db: Database, study: StudyRow, rng: Random) -> Condition:
    """A condition in which someone is waiting for a partner; or else the one with the fewest pairs, under the quota.

    People who waited and found no partner count as pairs, or everyone would be sent to a condition that cannot fill.
    A paused condition is chosen only if all are paused, and `seat` then refuses it.
    """
    offered = _unpaused(db, study) or study.protocol.conditions
    conditions = rng.sample(offered, len(offered))
    if len(conditions) == 1:
        return conditions[0]
    waiting, quota = _waiting(db, study), study.protocol.guessing.quota
    made, in_vain = pairs.count_by_condition(db, study.id), pairs.count_vain_tries(db, study.id)

    def need(condition: Condition) -> tuple[bool, bool, int]:
        pairs_waiting, odd_one = divmod(waiting.get(condition.name, 0), condition.people_in_pair)
        filled = made.get(condition.name, 0) + pairs_waiting
        return not odd_one, quota is not None and filled >= quota, filled + in_vain.get(condition.name, 0)

    return min(conditions, key=need)


def seat(
    db: Database, study: StudyRow, condition: Condition, people: Sequence[Candidate], rng: Random, waited_for: str = ""
) -> bool:
    """Make a pair of two people, or of one with the condition's model.

    False if the condition is paused, or too few boards are fresh to them.
    """
    fresh = fresh_boards(db, study, [identity for person in people for identity in person.identities])
    if not fresh or condition.name in paused_conditions(db, study):
        return False
    seats: list[int | None] = [person.participant for person in rng.sample(people, len(people))]
    model_seat = None
    if condition.source == "model":
        model_seat = choose_model_seat(condition, pairs.count_model_seats(db, study.id, condition.name), rng)
        seats.insert(model_seat, None)
    chosen = emptiest(fresh, pairs.count_by_board(db, study.id, condition.name), boards_each(db, study), rng)
    positions = (position for position, step in enumerate(people[0].steps) if step.kind == GAME_STEP)
    plans = plan(study.protocol, {key: boards.get(db, key) for key in chosen}, positions, rng)
    name = f"pair-{recruiters.random_code()}"
    pair = Pair(name, condition.name, waited_for, people[0].origin, seats[0], seats[1], model_seat)
    made = partnership.begin(db, study.id, pair, plans)
    for person in people:
        participants.seat(db, person.participant, person.identities[0], made.pair.id, person.waited)
    return True


def choose_model_seat(condition: Condition, taken: Mapping[int, int], rng: Random) -> int:
    """Seat 0 gives the first clue. A model that can do both takes the seat that it has had less often."""
    able = [seat for seat, method in enumerate((condition.spymaster, condition.guesser)) if method]
    return min(rng.sample(able, len(able)), key=lambda seat: taken.get(seat, 0))


def emptiest(offered: Sequence[int], played: Mapping[int, int], number: int, rng: Random) -> list[int]:
    """The `number` boards that have been played least, in a random order."""
    chosen = sorted(rng.sample(offered, len(offered)), key=lambda board: played.get(board, 0))[:number]
    return rng.sample(chosen, len(chosen))


def plan(protocol: Protocol, chosen: Mapping[int, Board], positions: Iterator[int], rng: Random) -> list[PlannedGame]:
    """Roles swap between boards, and not between the games on one."""
    plans: list[PlannedGame] = []
    for place, (key, board) in enumerate(chosen.items()):
        shown = tuple(rng.sample(board.words, len(board.words)))
        first_giver = place % 2 if protocol.game_settings.roles == "swap" else 0
        on_board = protocol.game_settings.boards_of(board)
        for game in rng.sample(on_board, len(on_board)):
            targets = game.targets if protocol.game_settings.rules == "connector" else ()
            plans.append(PlannedGame(len(plans) + 1, next(positions), key, targets, shown, first_giver))
    return plans


def paused_conditions(db: Database, study: StudyRow) -> dict[str, str]:
    """The conditions whose latest games all failed, each with the latest cause.

    They admit nobody, so that nobody is paid for games that cannot be played.
    """
    found = {}
    for condition in study.protocol.model_partners:
        latest = dict(pairs.latest_model_games(db, study.id, condition.name, FAILURES_IN_A_ROW))
        causes = [cause for cause in latest.values() if cause is not None]
        if len(causes) == FAILURES_IN_A_ROW and _resumed_after(db).isdisjoint(latest):
            found[condition.name] = causes[0]
    return found


def resume_condition(db: Database, study: StudyRow, condition: str) -> None:
    """Lets people into the condition again. Its failures so far no longer count towards a pause."""
    with db.transaction():
        latest = [game for game, _ in pairs.latest_model_games(db, study.id, condition, 1)]
        settings.put(db, "resumed_conditions", json.dumps(sorted({*_resumed_after(db), *latest})))


def _resumed_after(db: Database) -> set[int]:
    """The ids of the games that were their condition's latest when it was resumed."""
    return set(json.loads(settings.get(db, "resumed_conditions") or "[]"))
