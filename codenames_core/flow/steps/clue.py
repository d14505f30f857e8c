"""A clue-giver's board: the only screen with a key."""

from collections.abc import Sequence

from codenames_core import limits
from codenames_core.flow.screens import board_screens
from codenames_core.flow.screens.board_screens import Picks
from codenames_core.flow.step_kind import Draw, Moment, Next, Screen, ShortText, StepKind
from codenames_core.flow.steps import progress, register
from codenames_core.game import Board
from codenames_core.language import Messages
from codenames_core.protocol.clue_checks import checked_clue, needs_review
from codenames_core.protocol.conditions import Clues
from codenames_core.store import Step, boards, clue_changes, clues, participants, rooms


class GivenClue(Picks):
    clue: ShortText = ""


@register
class GiveClue(StepKind[GivenClue]):
    name = "clue"
    reply = GivenClue
    drawing_order = 10
    is_board = True

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        return [*steps, *draw.trials(self.name)] if draw.role == "giver" else steps

    def screen(self, at: Moment) -> Screen:
        assert at.step.board
        board = boards.get(at.db, at.step.board)
        return {
            **clue_form(at.say, at.protocol.clue_rules(at.step.condition), board, at.step.shown),
            "progress": progress(at),
        }

    def take(self, at: Moment, reply: GivenClue) -> Next:
        assert at.step.board
        giver = participants.pseudonym(at.db, at.participant)
        board = boards.get(at.db, at.step.board)
        clue = checked_clue(at.protocol, at.step.condition, board, reply.clue, reply.picks, giver, at.say)
        is_late = not at.study.editable  # approving it would add to what guessers are already answering
        must_wait = is_late or needs_review(at.protocol, clue.word, in_room=bool(rooms.of_study(at.db, at.study)))
        status: clues.ClueStatus = "pending" if must_wait else "approved"
        row = clues.ClueRow(at.step.board, at.step.condition, clue, status, participant=at.participant)
        (stored,) = clue_changes.add(at.db, at.study.id, [row])
        at.record(self.name, {"clue": stored, "seconds": reply.seconds}, flags=reply.flags)
        clue_changes.follow_exclusion(at.db, at.participant)
        return "advance"


def clue_form(say: Messages, clue_rules: Clues, board: Board, shown: Sequence[str]) -> Screen:
    """The researcher types their own clues into it too."""
    number = len(board.targets) or clue_rules.fixed_number
    fewest, most = number or 1, number or len(board.team)
    if board.targets:
        task = say.marked("give_clue_for", words=say.words(board.targets))
    else:
        task = [say("choose_targets", n=most) if fewest == most else say("choose_any_targets")]
    owners = [board.owner(word) for word in shown]
    return {
        "kind": "clue",
        **board_screens.board(say, shown, fewest, most),
        "owners": owners,
        "legend": board_screens.legend(say, owners),
        "assigned": list(board.targets),
        "task": task,
        "targetLabel": say("target"),
        "clueLabel": say("your_clue"),
        "maxLength": limits.WORD_CHARS,
        "submit": say("submit"),
    }
