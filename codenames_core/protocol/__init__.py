"""A study's design: its model, its file, its upgrades and its questions."""

from codenames_core.protocol.analysis_plan import Analysis, Comparison
from codenames_core.protocol.clue_checks import can_tell_offensive_clues
from codenames_core.protocol.conditions import Condition
from codenames_core.protocol.exclusion_rules import REASON_PREFIX
from codenames_core.protocol.file import (
    ProtocolError,
    changed,
    presets,
    questions_from_toml,
    questions_to_toml,
    read_protocol,
    reading_of,
)
from codenames_core.protocol.games import USUAL_DELAY, Games, usual_sections
from codenames_core.protocol.guessing import Guessing
from codenames_core.protocol.model import Protocol
from codenames_core.protocol.questions import KINDS_WITH, Question
from codenames_core.protocol.recruiting import SECTION_OF, Outcome, Role
from codenames_core.protocol.study_plan import Variances

__all__ = [
    "KINDS_WITH",
    "REASON_PREFIX",
    "SECTION_OF",
    "USUAL_DELAY",
    "Analysis",
    "Comparison",
    "Condition",
    "Games",
    "Guessing",
    "Outcome",
    "Protocol",
    "ProtocolError",
    "Question",
    "Role",
    "Variances",
    "can_tell_offensive_clues",
    "changed",
    "crossing",
    "presets",
    "question_edits",
    "questions_from_toml",
    "questions_to_toml",
    "read_protocol",
    "reading_of",
    "research_questions",
    "usual_sections",
]
