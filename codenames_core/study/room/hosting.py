"""`Room`: what the host does. The stages are the study's ordinary statuses, so it stays an ordinary study."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from codenames_core.errors import LabError
from codenames_core.flow import outcomes
from codenames_core.protocol import Role
from codenames_core.recruiting import recruiters
from codenames_core.store import ClueRow, Database, StudyRow, answers, clues, participants, rooms, studies
from codenames_core.store.rooms import RoomRow, Stage
from codenames_core.study.launch import lifecycle, readiness
from codenames_core.study.room import room_clues, scoreboard

_CODE_LENGTH = 6


@dataclass(frozen=True)
class Attendance:
    """`finished` counts those who have done all of the current stage."""

    joined: int
    finished: int
    clues: int
    answers: int


class Room:
    """Get one from `Study.room`. Letting phones reach it is the job of `web/room`."""

    def __init__(self, db: Database, study: int) -> None:
        self._db = db
        self._id = study

    def _study(self) -> StudyRow:
        return studies.get(self._db, self._id)

    @property
    def stage(self) -> Stage | None:
        """None unless the room is open."""
        return rooms.stage_of(self._db, self._study())

    @property
    def next_stage(self) -> Stage | None:
        study, stage = self._study(), self.stage
        if stage == "lobby":
            return "clues" if study.editable and study.protocol.crowd_conditions else "guessing"
        if stage == "clues":
            return "guessing"
        return "result" if stage == "guessing" else None

    @property
    def code(self) -> str:
        room = rooms.of_study(self._db, self._study())
        return room.code if room else ""

    def why_not(self) -> str:
        """Why the study cannot be run in a room. Empty if it can."""
        study = self._study()
        if study.kind != "collected":
            return "This study takes no participants, so it cannot be run in a room."
        if reason := readiness.why_not_for_a_room(study.protocol):
            return reason
        if study.status in ("paused", "closed") or self._id in answers.counts(self._db):
            return "This study has been run already. For another group, create a new one under Studies."
        return ""

    def open(self) -> None:
        """Let people into the lobby. Nothing changes if the room is open already."""
        with self._db.transaction():
            if self.stage:
                return
            if reason := self.why_not():
                raise LabError(reason)
            study = self._study()
            if study.editable and study.protocol.crowd_conditions:
                room_clues.check_prepared(self._db, study)
                lifecycle.move_to(self._db, self._id, "collecting")
            else:
                lifecycle.move_to(self._db, self._id, "open")
            code = recruiters.random_code()[:_CODE_LENGTH]
            rooms.put(self._db, study, RoomRow(code, study.status))

    def why_not_move_on(self) -> str:
        """What the next stage is waiting for. Empty if it can start."""
        study, following = self._study(), self.next_stage
        if following == "guessing" and study.editable:
            return room_clues.why_too_few(self._db, study)
        if following == "result" and self._id not in answers.counts(self._db):
            return "Nobody has answered yet, so there is no result to show."
        return ""

    def move_on(self, to: Stage) -> None:
        """`to` must be the next stage, so that a second click or a stale page cannot skip one."""
        with self._db.transaction():
            study = self._study()
            room = rooms.of_study(self._db, study)
            if room is None or to != self.next_stage:
                raise LabError("The room has moved on meanwhile, so nothing was changed.")
            if reason := self.why_not_move_on():
                raise LabError(reason)
            if to == "clues":
                lifecycle.move_to(self._db, self._id, "collecting")
            elif to == "guessing":
                self._start_guessing(study)
            else:
                self._stop_guessing(study)
            rooms.put(self._db, study, replace(room, has_begun=True))

    def end(self) -> None:
        """A study with answers is closed. One without is as it was before the room, and keeps any clues."""
        with self._db.transaction():
            study = self._study()
            room = rooms.of_study(self._db, study)
            if room is None:
                return
            if self._id not in answers.counts(self._db):
                self._put_back(study, room)
            elif study.status != "closed":
                self._stop_guessing(study)
            rooms.put(self._db, study, None)

    def attendance(self) -> Attendance:
        with self._db.snapshot():
            role: Role = "giver" if self._study().editable else "guesser"
            return Attendance(
                joined=rooms.count_joined(self._db, self._id),
                finished=rooms.count_completed(self._db, self._id, role),
                clues=sum(row.status in ("approved", "pending") for row in self.clues()),
                answers=answers.counts(self._db).get(self._id, 0),
            )

    def clues(self) -> list[ClueRow]:
        """The clues that people have given, in the order in which they came."""
        given = [row for row in clues.of_study(self._db, self._id) if row.participant]
        return sorted(given, key=lambda row: row.id)

    def words_in_use(self) -> list[str]:
        """The clues that the host can strike out: people's as they come, and once guessing starts, all from A to Z."""
        if self._study().editable:
            words = [row.clue.word for row in self.clues() if row.status == "approved"]
        else:
            approved = clues.approved(self._db, self._id)
            words = sorted((row.clue.word for row in approved if row.flag != clues.STRUCK_OUT), key=str.casefold)
        return list(dict.fromkeys(map(self._study().protocol.say.shown, words)))

    def strike_out(self, words: Collection[str]) -> None:
        """From now on no phone gets these clues, and nor does the projector. Answers that they have already count."""
        with self._db.transaction():
            room_clues.strike_out(self._db, self._study(), words)

    def scoreboard(self) -> scoreboard.Scoreboard | None:
        """None until an answer counts."""
        return scoreboard.of_study(self._db, self._id)

    def _put_back(self, study: StudyRow, room: RoomRow) -> None:
        """A study that was open before the room stays open, and so keeps the preregistration that it froze then."""
        if room.status_before == "open":
            return
        lifecycle.move_to(self._db, self._id, "draft")
        room_clues.unsettle(self._db, study)
        lifecycle.move_to(self._db, self._id, room.status_before)

    def _start_guessing(self, study: StudyRow) -> None:
        if study.editable:
            room_clues.settle(self._db, study)
            self._stop(study, "giver")
        lifecycle.move_to(self._db, self._id, "open", with_gaps=True)  # a small room does not clue every board

    def _stop_guessing(self, study: StudyRow) -> None:
        rooms.leave_out_open_answers(self._db, self._id)
        room_clues.drop_spare_clues(self._db, study)
        self._stop(study, "guesser")
        lifecycle.move_to(self._db, self._id, "closed")

    def _stop(self, study: StudyRow, role: Role) -> None:
        """Stop everyone who is still at work. Those who have done a board count as having completed."""
        for participant, steps, boards_done in rooms.at_work(self._db, self._id, role):
            if boards_done:
                participants.update(self._db, participant, position=steps)
                outcomes.record(self._db, study, participant, "completed")
            else:
                participants.update(self._db, participant, outcome="closed")


def open_rooms(db: Database) -> dict[str, str]:
    """The token of each open room's link, by the room's code. A study in the bin has no room."""
    stored = rooms.every(db)
    return {stored[row.guesser_link].code: row.guesser_link for row in studies.every(db) if row.guesser_link in stored}
