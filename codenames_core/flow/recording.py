"""Checking a reply to one step and storing it. Runs inside the transaction that moves the participant on."""

from collections.abc import Sequence

from codenames_core import clock
from codenames_core.errors import LabError, count
from codenames_core.flow import plan
from codenames_core.flow.replies import Reply
from codenames_core.language.words import join
from codenames_core.protocol.clue_checks import checked_clue
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Outcome, Question
from codenames_core.store import answers, boards, clues, participants
from codenames_core.store.database import Database
from codenames_core.store.participants import Step


class Recorder:
    """Each method raises LabError, having stored nothing, if the reply does not fit its step."""

    def __init__(self, db: Database, study: Loaded, participant: int, origin: str) -> None:
        self._db, self._study, self._participant, self._origin = db, study, participant, origin
        self._protocol = study.protocol

    def comprehension(self, position: int, reply: Reply) -> tuple[bool, Outcome | None]:
        """Whether they passed, and the exit if that was their last attempt."""
        quality = self._protocol.quality
        given = _chosen(quality.comprehension, reply)
        if None in given.values():
            raise LabError("Please answer every question.")
        passed = all(given[check.id] == check.answer for check in quality.comprehension)
        participants.add_response(self._db, self._participant, position, "comprehension", given, passed)
        failed = participants.failures(self._db, self._participant, "comprehension")
        return passed, "screened_out" if failed >= quality.comprehension_attempts else None

    def questionnaire(self, position: int, reply: Reply) -> None:
        given = _chosen(self._protocol.quality.questionnaire, reply)
        flags = [flag for flag in reply.flags if flag == "pasted"]
        participants.add_response(self._db, self._participant, position, "questionnaire", given, flags=flags)

    def check(self, position: int, step: Step, reply: Reply) -> Outcome | None:
        """A practice board or an attention check. Returns the exit, if too many checks are now failed."""
        self._check_picks(step, reply)
        passed = set(reply.picks) == set(step.expected)
        value = {"picks": reply.picks, "seconds": reply.seconds}
        participants.add_response(self._db, self._participant, position, step.kind, value, passed)
        failed = participants.failures(self._db, self._participant, "attention")
        return "failed_checks" if failed >= self._protocol.quality.attention_failures else None

    def answer(self, trial: int, step: Step, reply: Reply) -> None:
        self._check_picks(step, reply)
        if reply.seconds is None or len(reply.pick_seconds) != len(reply.picks):
            raise LabError("The answer came without its timings. Please reload the page.")
        fast = ["fast"] if reply.seconds < self._protocol.quality.fast_seconds else []
        row = {
            "clue": step.clue,
            "participant": self._participant,
            "trial": trial,
            "origin": self._origin,
            "guesses": join(reply.picks),
            "seconds": round(reply.seconds, 3),
            "pick_seconds": join(f"{seconds:.3f}" for seconds in reply.pick_seconds),
            "shown": join(step.shown),
            "flags": join(sorted({*reply.flags, *fast})),
            "answered_at": clock.now(),
        }
        answers.add(self._db, self._study.id, [row])

    def clue(self, position: int, step: Step, reply: Reply) -> None:
        assert step.board is not None
        pseudonym, _ = participants.names(self._db, self._participant)
        board = boards.get(self._db, step.board)
        clue = checked_clue(self._protocol.clues, board, reply.clue, reply.picks, pseudonym)
        row = clues.ClueRow(step.board, step.condition, clue, "pending", participant=self._participant)
        value = {"clue": clues.add(self._db, self._study.id, [row])[0], "seconds": reply.seconds}
        participants.add_response(self._db, self._participant, position, "clue", value, flags=reply.flags)
        clues.follow_exclusion(self._db, self._participant)

    def _check_picks(self, step: Step, reply: Reply) -> None:
        fewest, most = plan.pick_bounds(self._protocol, step)
        distinct = set(reply.picks)
        if not (distinct.issubset(step.shown) and fewest <= len(distinct) == len(reply.picks) <= most):
            wanted = count(most, "word") if fewest == most else f"{fewest} to {most} words"
            raise LabError(f"Please pick {wanted} from this board.")


def _chosen(questions: Sequence[Question], reply: Reply) -> dict[str, str | None]:
    """Each question's reply as text, under its id; None where it was left blank."""
    if len(reply.choices) != len(questions):
        raise LabError("These answers do not fit the questions. Please reload the page.")
    given: dict[str, str | None] = {}
    for question, choice in zip(questions, reply.choices, strict=True):
        if isinstance(choice, int) and 0 <= choice < len(question.options):
            given[question.id] = question.options[choice]
        elif choice is None or (isinstance(choice, str) and not question.options):
            typed = (choice or "").encode(errors="replace").decode()
            given[question.id] = "".join(c for c in typed if c >= " " or c == "\n").strip() or None
        else:
            raise LabError("These answers do not fit the questions. Please reload the page.")
    return given
