"""One browser tab's way through a study. Progress lives in the database, so any number of tabs agree."""

import logging
import zlib
from collections.abc import Collection, Mapping
from datetime import datetime
from random import Random

from pydantic import ValidationError

from codenames_core import clock
from codenames_core.errors import LabError
from codenames_core.flow import admission, outcomes
from codenames_core.flow.assignment import places
from codenames_core.flow.games import partnership
from codenames_core.flow.outcomes import StoredOutcome
from codenames_core.flow.screens import wording
from codenames_core.flow.step_kind import Exit, Moment, Next, Screen, Skip
from codenames_core.flow.steps import kinds
from codenames_core.flow.visits import exits
from codenames_core.language import Messages, messages
from codenames_core.language.messages import RefusalError
from codenames_core.protocol import Role
from codenames_core.protocol.recruiting import Recruiting
from codenames_core.recruiting import recruiters, screening
from codenames_core.store import Database, Step, StudyRow, bonus_lines, clues, participants, studies
from codenames_core.store.database.connection import StoreError
from codenames_core.store.participants import Participant

_log = logging.getLogger(__name__)


class Visit:
    """`query` is that of the link. `also_known_as` are other identities that the same browser has had.

    Unless `is_known_tab`, someone who finds a plain link's visit already begun is asked whether it is theirs.
    `say` is the language for a link that leads to no study. Each method that returns a screen is one transaction.

    Another kind of visit overrides `admit` and `make_screen`, which run inside that transaction. It can then use
    `take_role`, `moment` and `move` to steer the person.
    """

    def __init__(
        self,
        db: Database,
        query: Mapping[str, str],
        *,
        also_known_as: Collection[str] = (),
        is_known_tab: bool = True,
        origin: str = "human",
        rng: Random | None = None,
        say: Messages | None = None,
    ) -> None:
        self.participant: int | None = None
        self.at: Moment | None = None
        """The step that was shown last, unless the last screen was none."""
        self.db = db
        self._query = query
        self._also_known_as = also_known_as
        self.is_known_tab = is_known_tab
        self._origin = origin
        self._rng = rng or Random()
        self.role = recruiters.role_in(query)
        self.arrival = recruiters.read_arrival("link", query)
        self._study_id: int | None = None
        self._steps: list[Step] = []
        self._steps_drawn_at: datetime | None = None
        self._shown_for: object = None
        self._say = say or messages.english()
        """The study's messages. They are kept after the study has been deleted, to say so in its language."""

    def arrive(self) -> Screen:
        with self.db.transaction():
            token = self._query.get(recruiters.LINK_PARAMETERS[self.role], "")
            row = studies.by_link(self.db, self.role, token)
            self._study_id = row.id if row else None
            if study := self.study():
                self.arrival = admission.arrival_of(self.db, study, self.role, self._query)
                self.admit(study)
            return self.make_screen()

    def admit(self, study: StudyRow) -> None:
        """Find their row in the present role, or make one if the study takes them."""
        self.participant = admission.arrive(self.db, study, self.role, self.arrival, self._identities())

    def take_role(self, study: StudyRow, role: Role) -> None:
        """Go on as the same person in this role, with the row that they have in it, if any."""
        if role != self.role:
            self.role, self._steps, self._steps_drawn_at = role, [], None
        self.participant = participants.find(self.db, study.id, role, self.arrival.identity)

    def screen(self) -> Screen:
        with self.db.transaction():
            return self.make_screen()

    def is_behind(self) -> bool:
        """Whether the study, this person's progress or their game has changed since the last screen."""
        return self.participant is not None and self._shown_for != self._state(self.study(), self.person())

    def _state(self, study: StudyRow | None, person: Participant | None) -> object:
        paired = partnership.find(self.db, person.pair) if study and person and person.pair else None
        return study, person, paired and paired.state

    def reply(self, message: object) -> Screen:
        """Store a reply, move on, and return the next screen. A stale or repeated reply changes nothing.

        For a reply that is refused or could not be stored, the result holds `trouble` alone.
        """
        fields = message if isinstance(message, dict) else {}
        trouble: dict[str, object]
        try:
            with self.db.transaction():
                self._take(fields)
                return self.make_screen()
        except ValidationError:
            trouble = {"text": self._say("not_accepted")}
        except StoreError as error:
            _log.error("A participant's reply could not be stored. %s", error)
            trouble = {"text": self._say("not_saved"), "retry": True}
        except LabError as error:
            can_read = isinstance(error, RefusalError) or self._say.is_english
            trouble = {"text": str(error) if can_read else self._say("not_accepted")}
        return {"trouble": {**trouble, "nonce": str(fields.get("nonce"))[:40]}}

    def _take(self, fields: Mapping[str, object]) -> None:
        if fields.get("step") == exits.RETURNING:
            self.is_known_tab = True
            return
        study, person = self.study(), self.person()
        at = self.moment(study, person) if study and person else None
        if study and person and self._is_withdrawal(study, person, fields.get("step")):
            assert self.participant
            reply = exits.Withdrawal.model_validate(fields)
            exits.withdraw(self.db, study, self.participant, person, len(self._steps), reply)
        elif person and at and fields.get("step") == _step_screen(at, person)["step"]:
            kind = kinds()[at.step.kind]
            sent = kind.reply.model_validate(fields)
            sent.flags = [flag for flag in sent.flags if flag in at.study.recorded_flags]
            self.move(at, person, kind.take(at, sent))
            if sent.flags and at.protocol.exclusions.on_flags:
                outcomes.apply_rules(self.db, at.study.id, at.protocol.exclusions, at.participant)
            self.is_known_tab = True

    def _is_withdrawal(self, study: StudyRow, person: Participant, step: object) -> bool:
        """Both forms of the withdrawal screen are accepted, since another tab may have reached an exit meanwhile."""
        assert self.participant
        is_named = step in [exits.withdrawal_step(self.participant, is_at_work) for is_at_work in (True, False)]
        return is_named and person.started_at is not None and not self.may_be_someone_else(study, person)

    def move(self, at: Moment, person: Participant, following: Next) -> None:
        """Store where a reply has taken them, and their outcome if it has ended their part."""
        now = clock.now()
        changes: dict[str, object] = {"seen_at": now}
        outcome = _outcome_after(at, person, following)
        if isinstance(following, Skip) or following == "advance":
            changes["position"] = _position_after(at, following)
            if not person.started_at:
                changes |= {"started_at": now, **admission.identifying(self.arrival)}
        participants.note_progress(self.db, at.participant, changes)
        places.note_reply(self.db, at.study.id, person, outcome or "")
        if outcome:
            outcomes.record(self.db, at.study, at.participant, outcome)
        if outcome == "screened_out" and screening.is_paid_by_bonus(at.protocol.recruiting_for(at.role)):
            bonus_lines.promise(self.db, at.study.id, at.participant)

    def make_screen(self) -> Screen:
        """What they should see now. It also sets `at`."""
        study = self.study()
        if study and self.role == "guesser" and clues.struck_out(self.db, study.id):
            self._skip_struck_out_clues(study)
        person = self.person()
        self._shown_for, self.at = self._state(study, person), None
        if study is None:
            home = recruiters.way_home(self.arrival, Recruiting())
            return exits.standard_notice(self._say, "gone" if self.participant else "no_study", home)
        self._say = study.protocol.say
        screen = self._screen_of_participant(study, person) if person else self._screen_of_stranger(study)
        contact = study.protocol.texts.contact
        return {**screen, "contact": self._say("contact", contact=contact)} if contact else screen

    def _skip_struck_out_clues(self, study: StudyRow) -> None:
        """Their boards were drawn when they began, so a clue that is struck out later is among their steps."""
        while (person := self.person()) and (at := self.moment(study, person)) and self.is_to_skip(at):
            self.move(at, person, Skip(at.after_trial))

    def is_to_skip(self, at: Moment) -> bool:
        """Whether the step's clue is struck out. A board on which they have made a pick is left for them to finish."""
        is_struck_out = at.step.clue is not None and at.step.clue in clues.struck_out(self.db, at.study.id)
        return is_struck_out and not kinds()[at.step.kind].times_stayed(at)

    def _screen_of_participant(self, study: StudyRow, person: Participant) -> Screen:
        assert self.participant
        at = self.moment(study, person)
        if self.may_be_someone_else(study, person):
            return exits.returning(study, self.role, self.arrival, has_ended=at is None)
        if at is None:
            paired = partnership.find(self.db, person.pair)
            reason = self._why_leaving(study, person)
            disclosure = wording.disclosure(paired.condition, self._say) if paired else ""
            if person.condition and not paired and reason != "stopped":  # they may have met a partner who never began
                disclosure = wording.general_disclosure(study.protocol)
            screen = exits.leaving(study, self.role, reason, self.arrival, person.code)
            screen["disclosure"] = disclosure
            if screen["code"] not in ("", person.code):
                participants.note_code_shown(self.db, study.id, self.participant, screen["code"])
        else:
            self.at = at
            screen = _step_screen(at, person)
        if person.started_at:
            screen["withdrawal"] = exits.withdrawal_screen(
                self.participant, person, self.role, at is not None, self._say
            )
        return screen

    def _screen_of_stranger(self, study: StudyRow) -> Screen:
        """For someone who has no row in `participants`."""
        home = recruiters.way_home(self.arrival, study.protocol.recruiting_for(self.role))
        if erased := admission.erased(self.db, study, self.arrival):
            is_anonymous = not self.arrival.recruiter_id  # then a cookie brings the next person here too
            other = exits.someone_else(study, self.role, self.arrival) if is_anonymous else None
            theirs = [person.outcome for person in erased if person.role == self.role]
            screen = exits.standard_notice(self._say, "erased_earlier", home)
            if theirs and theirs[-1]:
                screen = exits.after_erasure(study, self.role, outcomes.exit_of(theirs[-1]), self.arrival)
            return {**screen, "other": other, "disclosure": wording.general_disclosure(study.protocol)}
        if self.participant is not None:
            return exits.standard_notice(self._say, "gone", home)
        if admission.is_too_early(study, self.role):
            reason = "not_collecting" if self.role == "giver" else "not_open"
            return exits.leaving(study, self.role, reason, self.arrival)
        return exits.ask_for_id(study, self.role)

    def may_be_someone_else(self, study: StudyRow, person: Participant) -> bool:
        """A recruiter gives each person a link of their own. A plain one gets passed around."""
        has_begun = person.started_at is not None or person.outcome == "no_consent"
        is_plain_study = study.protocol.recruiting_for(self.role).recruiter == "link"
        is_plain = self.arrival.recruiter == "link" and (is_plain_study or not self.arrival.recruiter_id)
        return has_begun and is_plain and not self.is_known_tab

    def _why_leaving(self, study: StudyRow, person: Participant) -> str:
        outcome = person.outcome or "closed"
        if outcome == "closed" and person.started_at:
            return "stopped"
        if outcome == "closed" and study.status == "paused" and self.role == "guesser":
            return "paused"
        if outcome == "full" and admission.has_place_come_free(self.db, study, self.role, self._identities()):
            return "place_free"
        return outcome

    def moment(self, study: StudyRow, person: Participant) -> Moment | None:
        """None for someone with nothing left to do. Pausing lets those who have started finish; closing does not."""
        assert self.participant
        if person.started_at != self._steps_drawn_at:
            self._steps = participants.steps(self.db, study.id, self.participant)
            self._steps_drawn_at = person.started_at
        if person.outcome == "completed":
            goes_on = person.position < len(self._steps)
        else:
            goes_on = not person.outcome and not (person.started_at and study.status == "closed")
        if not goes_on:
            return None
        return Moment(
            db=self.db,
            study=study,
            role=self.role,
            participant=self.participant,
            identities=self._identities(),
            origin=self._origin,
            rng=self._rng,
            steps=self._steps,
            position=person.position if person.started_at else -1,
        )

    def study(self) -> StudyRow | None:
        try:
            return studies.get(self.db, self._study_id) if self._study_id else None
        except studies.StudyGoneError:
            return None

    def person(self) -> Participant | None:
        return participants.get(self.db, self.participant) if self.participant else None

    def _identities(self) -> list[str]:
        return [self.arrival.identity, *self._also_known_as]


def _position_after(at: Moment, following: Next) -> int:
    return following.position if isinstance(following, Skip) else at.position + 1


def _outcome_after(at: Moment, person: Participant, following: Next) -> StoredOutcome | None:
    """The exit that a reply leads to; or `completed`, once only optional steps are left."""
    if isinstance(following, Exit):
        return following.outcome
    if person.outcome or not person.started_at:
        return None
    rest = at.steps[_position_after(at, following) :]
    if not all(kinds()[step.kind].is_optional(step, at.protocol) for step in rest):
        return None
    return "completed" if following != "stay" or kinds()[at.step.kind].is_done(at) else None


def _step_screen(at: Moment, person: Participant) -> Screen:
    """The screen, with a `step` that names the person, their place and its content. A reply must repeat that name."""
    kind = kinds()[at.step.kind]
    screen = kind.screen(at)
    place = f"{person.started_at:%f}:{at.position}:{kind.times_stayed(at)}" if person.started_at else "consent"
    return {**screen, "step": f"{at.participant}:{place}:{zlib.crc32(repr(screen).encode()):x}"}
