"""The researcher's side of a study. `Lab` and `Study` are the one facade, for programs, commands and pages alike."""

from codenames_core.analysis.planning.sizing import GOOD_POWER
from codenames_core.protocol.recruiting import Role
from codenames_core.store.backups.manager import Backups
from codenames_core.store.bonus_lines import BonusFile
from codenames_core.store.clues import ClueRow
from codenames_core.store.erasure.on_request import Erased
from codenames_core.store.rooms import Stage
from codenames_core.store.settings import ProlificRecord
from codenames_core.store.studies import Status, StudyRow
from codenames_core.study.clues import clue_uploads, from_clues, judges, model_work
from codenames_core.study.clues.collecting import Coverage
from codenames_core.study.dealing import WouldDiscardError, word_list_name
from codenames_core.study.lab import Lab
from codenames_core.study.launch import cautions, checklist, lifecycle, planning, prolific_study
from codenames_core.study.launch.monitoring import Activity, Turnout
from codenames_core.study.launch.planning import plan_of_protocol, risks_wasting_money
from codenames_core.study.listings import clue_summary
from codenames_core.study.people import bonuses
from codenames_core.study.rehearsal import demo
from codenames_core.study.rehearsal.rehearsing import MOST_PEOPLE
from codenames_core.study.reproducing import reproduce
from codenames_core.study.room.hosting import Attendance
from codenames_core.study.room.scoreboard import BestClue, Scoreboard
from codenames_core.study.study import Study, results_of_file

__all__ = [
    "GOOD_POWER",
    "MOST_PEOPLE",
    "Activity",
    "Attendance",
    "Backups",
    "BestClue",
    "BonusFile",
    "ClueRow",
    "Coverage",
    "Erased",
    "Lab",
    "ProlificRecord",
    "Role",
    "Scoreboard",
    "Stage",
    "Status",
    "Study",
    "StudyRow",
    "Turnout",
    "WouldDiscardError",
    "bonuses",
    "cautions",
    "checklist",
    "clue_summary",
    "clue_uploads",
    "demo",
    "from_clues",
    "judges",
    "lifecycle",
    "model_work",
    "plan_of_protocol",
    "planning",
    "prolific_study",
    "reproduce",
    "results_of_file",
    "risks_wasting_money",
    "word_list_name",
]
