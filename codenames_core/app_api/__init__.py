"""The Python interface, plus what only the app's pages need. The additions are not promised to programs."""

from codenames_core.app_api.lab import AppLab
from codenames_core.app_api.study import AppStudy, Turnout
from codenames_core.store.bonus_lines import BonusFile
from codenames_core.store.participants import Role
from codenames_core.store.prolific_records import Record as ProlificRecord
from codenames_core.store.studies import Status, StudyRow

__all__ = ["AppLab", "AppStudy", "BonusFile", "ProlificRecord", "Role", "Status", "StudyRow", "Turnout"]
