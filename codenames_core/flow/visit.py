"""One participant's way through a study. Progress lives in the database, so any number of tabs agree."""

import json
import logging
import secrets
from collections.abc import Collection, Mapping
from dataclasses import replace
from random import Random, SystemRandom
from typing import cast

from pydantic import ValidationError

from codenames_core import clock
from codenames_core.errors import LabError
from codenames_core.flow import exclusion_rules, places, plan, screens, wording
from codenames_core.flow.assignment import assign
from codenames_core.flow.recording import Recorder
from codenames_core.flow.replies import Reply
from codenames_core.flow.screens import Screen
from codenames_core.protocol import loaded
from codenames_core.protocol.model import Exclusions, Outcome
from codenames_core.recruiting.recruiters import read_arrival
from codenames_core.store import boards, erased_people, participants
from codenames_core.store.connection import StoreError
from codenames_core.store.database import Database
from codenames_core.store.participants import Role, Standing, Step
from codenames_core.store.studies import StudyGoneError

_log = logging.getLogger(__name__)
_ADMITTING = {"guesser": "open", "giver": "collecting"}
_UNMISTAKABLE = "ACDEFGHJKLMNPQRTUVWXY34679"


class Visit:
    """`screen()` says what to show, and `reply()` takes what the browser sends back.

    `also_known_as` are identities under which the same browser has given clues.
    """

    def __init__(
        self,
        db: Database,
        study: int,
        role: Role,
        query: Mapping[str, str],
        *,
        also_known_as: Collection[str] = (),
        origin: str = "human",
        rng: Random | None = None,
    ) -> None:
        self._db, self._role, self._origin = db, role, origin
        self._rng = rng or SystemRandom()
        self._study = loaded.load(db, study)
        self._arrival = read_arrival(self._study.protocol.recruiting_for(role).recruiter, query)
        self._identities = [self._arrival.identity, *also_known_as]
        self._steps: list[Step] = []
        self._steps_drawn: object = None
        self._trouble: dict[str, object] | None = None
        self._just_reached: Standing | None = None
        self._last: Screen = screens.notice(*wording.TROUBLE)
        self._participant = self._arrive()

    def screen(self) -> Screen:
        try:
            self._last = self._screen()
        except StoreError:
            _log.exception("A participant's screen could not be read")
        return {**self._last, "trouble": self._trouble}

    def reply(self, message: object) -> None:
        """Store a reply and move on, in one transaction. A stale or repeated reply changes nothing."""
        self._trouble = self._just_reached = None
        nonce = str(message.get("nonce"))[:40] if isinstance(message, dict) else ""
        try:
            reply, reached = Reply.model_validate(message), None
            with self._db.transaction():
                standing = self._standing()
                if standing and self._may_reply(standing) and reply.step == self._step_name(standing):
                    reached = self._take(standing, reply)
            self._just_reached = reached
        except ValidationError:
            self._trouble = {"nonce": nonce, "text": "That could not be accepted. Please try again."}
        except StoreError as error:
            _log.error("A participant's reply could not be stored. %s", error)
            self._trouble = {"nonce": nonce, "text": wording.NOT_SAVED, "retry": True}
        except LabError as error:
            self._trouble = {"nonce": nonce, "text": str(error)}

    def _arrive(self) -> int | None:
        arrival, db = self._arrival, self._db
        if not arrival.identity:
            return None
        with db.transaction():
            self._study = loaded.load(db, self._study.id)
            participant = participants.find(db, self._study.id, self._role, arrival.identity)
            if participant is None:
                if self._too_early(self._study.status) or self._was_erased():
                    return None
                person = {
                    "pseudonym": f"{'G' if self._role == 'giver' else 'P'}-{_random_code(8)}",
                    "identity": arrival.identity,
                    "recruiter_id": arrival.recruiter_id,
                    "recruiter_fields": json.dumps(arrival.fields),
                    "code": _random_code(8),
                    "arrived_at": clock.now(),
                }
                participant = participants.add(db, self._study.id, self._role, [person])[0]
            standing = participants.standing(db, self._study.id, participant)
            # Someone who was turned away may try again: the study may have reopened, or a place come free.
            if standing and not standing.started and standing.outcome != "no_consent":
                admitted = standing.status == _ADMITTING[self._role]
                room = admitted and places.open_to(db, self._study, self._role, self._identities)
                outcome = "" if room else "full" if admitted else "closed"
                if room:
                    participants.note_admission(db, participant, places.active_since(self._study.protocol))
                participants.update(db, participant, outcome=outcome, seen_at=clock.now())
        return participant

    def _was_erased(self) -> bool:
        """Then a tab that they left open must not store their id again."""
        return any(
            person.study == self._study.id for person in erased_people.known_as(self._db, [self._arrival.identity])
        )

    def _too_early(self, status: str) -> bool:
        return status == "draft" or (status == "collecting" and self._role == "guesser")

    def _standing(self) -> Standing | None:
        if self._participant is None:
            return None
        try:
            standing = participants.standing(self._db, self._study.id, self._participant)
        except StudyGoneError:
            return None
        if standing and standing.started != self._steps_drawn:
            self._steps = participants.steps(self._db, self._participant)
            self._steps_drawn = standing.started
            self._study = loaded.load(self._db, self._study.id)
        return standing

    def _may_reply(self, standing: Standing) -> bool:
        """Pausing lets those who have started finish; closing does not."""
        if standing.outcome == "completed":
            return standing.position < len(self._steps)
        return not standing.outcome and not (standing.started and standing.status == "closed")

    def _failed_attempts(self, standing: Standing) -> int:
        at_check = standing.started and standing.position == 0 and self._study.protocol.quality.comprehension
        return participants.failures(self._db, self._participant or 0, "comprehension") if at_check else 0

    def _step_name(self, standing: Standing) -> str:
        if not standing.started:
            return f"{self._participant}:consent"
        return f"{self._participant}:{standing.started:%f}:{standing.position}:{self._failed_attempts(standing)}"

    def _screen(self) -> Screen:
        # Reading back what a reply has just committed would add a third to the cost of an answer.
        standing, self._just_reached = self._just_reached or self._standing(), None
        protocol = self._study.protocol
        if standing is None:
            return self._outside()
        if not self._may_reply(standing):
            return self._exit(standing)
        if not standing.started:
            screen = screens.consent(protocol)
        elif (step := self._steps[standing.position]).kind == "clue":
            screen = screens.giver_board(
                protocol, boards.get(self._db, step.board or 0), self._steps, standing.position
            )
        else:
            screen = screens.of_step(
                protocol, self._role, self._steps, standing.position, self._failed_attempts(standing)
            )
        return {**screen, "step": self._step_name(standing)}

    def _outside(self) -> Screen:
        """For someone who has no row in `participants`."""
        protocol = self._study.protocol
        if self._was_erased():
            return screens.notice(*wording.ERASED)
        if self._participant is not None:
            return screens.notice(*wording.GONE)
        if self._too_early(self._study.status):
            return screens.notice(*wording.NOT_OPEN)
        if self._arrival.only_looking:
            return screens.notice("Accept the HIT to take part", wording.instructions(protocol, self._role))
        return screens.ask_for_id(protocol, self._role)

    def _exit(self, standing: Standing) -> Screen:
        outcome = cast(Outcome, standing.outcome or "closed")
        protocol = loaded.load(self._db, self._study.id).protocol  # codes may have been put right meanwhile
        _, code = participants.names(self._db, self._participant or 0)
        screen = screens.leaving(protocol, self._role, outcome, self._arrival, code)
        if outcome == "closed" and standing.status == "paused" and self._role == "guesser":
            screen["title"], screen["text"] = wording.PAUSED
        elif outcome == "full" and places.open_to(self._db, self._study, self._role, ()):
            seen_keys = participants.keys_shown(self._db, self._identities)
            screen["title"], screen["text"] = wording.KEY_SEEN if seen_keys else wording.PLACE_FREE
        return screen

    def _take(self, standing: Standing, reply: Reply) -> Standing | None:
        participant, position = self._participant or 0, standing.position
        if not standing.started:
            self._take_consent(participant, standing, reply)
            return None
        record = Recorder(self._db, self._study, participant, self._origin)
        step = self._steps[position]
        moves_on, outcome = True, None
        if step.kind == "guess":
            record.answer(sum(s.kind == "guess" for s in self._steps[: position + 1]), step, reply)
        elif step.kind in ("practice", "attention"):
            outcome = record.check(position, step, reply)
        elif step.kind == "clue":
            record.clue(position, step, reply)
        elif step.kind == "questionnaire":
            record.questionnaire(position, reply)
        elif step.kind == "instructions" and self._role == "guesser" and self._study.protocol.quality.comprehension:
            moves_on, outcome = record.comprehension(position, reply)
        # The last board completes the study: the questionnaire after it is optional.
        if step.kind in screens.BOARD_STEPS and all(s.kind == "questionnaire" for s in self._steps[position + 1 :]):
            outcome = outcome or "completed"
        now = clock.now()
        ending = {"outcome": outcome, "finished_at": now} if outcome else {}
        participants.update(self._db, participant, position=position + moves_on, seen_at=now, **ending)
        if outcome == "completed" and self._role == "guesser":
            rules = loaded.load(self._db, self._study.id).protocol.exclusions
            if rules != Exclusions():
                exclusion_rules.apply_rules(self._db, self._study.id, rules, participant)
        return replace(standing, position=position + moves_on, outcome=outcome or standing.outcome)

    def _take_consent(self, participant: int, standing: Standing, reply: Reply) -> None:
        db, now = self._db, clock.now()
        if reply.agree is None:
            raise LabError("Please say whether you agree to take part.")
        if not reply.agree or standing.status != _ADMITTING[self._role]:
            participants.update(db, participant, outcome="closed" if reply.agree else "no_consent", seen_at=now)
            return
        study = loaded.load(db, self._study.id)
        protocol, is_giver = study.protocol, self._role == "giver"
        slots = assign(
            places.open_to(db, study, self._role, self._identities),
            protocol.clues.boards_per_giver if is_giver else protocol.guessing.boards_per_person,
            between=is_giver or protocol.guessing.design == "between",
            rng=self._rng,
        )
        if not slots:
            participants.update(db, participant, outcome="full", seen_at=now)
            return
        steps = plan.draw_steps(protocol, self._role, slots, boards.words_of(db, study.id), self._rng)
        participants.add_steps(db, participant, steps)
        participants.add_response(db, participant, -1, "consent", wording.consent(self._study.protocol), True)
        participants.update(db, participant, started_at=now, seen_at=now)


def _random_code(length: int) -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(length))
