"""`Protocol`: a study's design, made of its sections. docs/reference/protocol.md comes from the fields' docstrings."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from codenames_core import limits
from codenames_core.errors import LabError, did_you_mean
from codenames_core.game import MEASURES, Layout
from codenames_core.game.measures import GAMES_WON, Measure, measure_called
from codenames_core.language import Messages, codes
from codenames_core.language.messages import messages_of
from codenames_core.language.words import tidy
from codenames_core.players import Context, Player, registry
from codenames_core.progress import Progress, silent
from codenames_core.protocol.analysis_plan import Analysis, OpeningView
from codenames_core.protocol.boards import Boards, ListedBoard
from codenames_core.protocol.conditions import Clues, Condition
from codenames_core.protocol.exclusion_rules import Exclusions
from codenames_core.protocol.fields import Name, Section, Text, as_list
from codenames_core.protocol.games import (
    SINGLE_TURNS,
    WHOLE_GAMES,
    Games,
    Paradigm,
    with_usual_sections,
)
from codenames_core.protocol.guessing import Guessing
from codenames_core.protocol.languages import in_its_language
from codenames_core.protocol.questions import Quality, Question, When, with_ids
from codenames_core.protocol.recruiting import Recruiting
from codenames_core.protocol.study_plan import StudyPlan
from codenames_core.protocol.texts import Texts
from codenames_core.protocol.upgrades import current_format


class Protocol(Section):
    """Make one with `file.build`, which also checks that its sections fit together."""

    format: int = Field(default_factory=current_format)
    """The version of the file's format. The app writes the current one, and upgrades older files as it reads them."""
    name: Name = "study"
    """The study's name. A file without one takes the file's name. Participants never see it."""
    description: Text = ""
    """A note for researchers. Participants never see it."""
    language: Annotated[str, AfterValidator(codes.checked)] = codes.ENGLISH
    """The language of the screens, the words and the models, as a code such as `de` or `pt-BR`."""
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    """Deals the boards and seeds the random methods. If unset, the study draws a seed and records it."""
    boards: Boards = Boards()
    """How the boards are dealt."""
    clues: Clues = Clues()
    """The rules for clues, and how many the crowd gives."""
    conditions: tuple[Condition, ...] = Field(min_length=1, max_length=limits.CONDITIONS)
    """What the study compares: sources of clues, or partners in whole games. Write one table for each."""
    guessing: Guessing = Guessing()
    """What each guesser does, and how many answers you want."""
    games: Games | None = None
    """Add this section to make a study of whole games. Its rules set the defaults of `[boards]` and `[clues]`."""
    analysis: Analysis = Analysis()
    """The analysis that you plan before you see the answers."""
    plan: StudyPlan = StudyPlan()
    """What the study is meant to find, and what the planner assumes in sizing it."""
    texts: Texts = Texts()
    """What participants read."""
    quality: Quality = Quality()
    """Checks that participants understand the task and pay attention."""
    questions: Annotated[tuple[Question, ...], AfterValidator(with_ids)] = ()
    """What you ask beside the game. Write one table for each question."""
    refuse_people_from: Annotated[tuple[Name, ...], BeforeValidator(as_list)] = Field(default=(), max_length=100)
    """The names of earlier studies. Anyone who consented to one of them is turned away."""
    exclusions: Exclusions = Exclusions()
    """Rules that leave someone out of the results and free their place. They never affect pay."""
    recruiting: Recruiting = Recruiting()
    """How guessers and players are recruited and paid."""
    giver_recruiting: Recruiting = Recruiting()
    """How clue-givers from the crowd are recruited and paid."""
    board: tuple[ListedBoard, ...] = Field(default=(), max_length=limits.BOARDS)
    """Boards of your own, used in place of dealt ones. Write one table for each."""
    opening_view: OpeningView | None = None
    """The view in which an imported zip opens. The app writes this section."""

    _filled = model_validator(mode="before")(staticmethod(with_usual_sections))
    _localised = model_validator(mode="before")(staticmethod(in_its_language))

    @property
    def say(self) -> Messages:
        """What its participants read."""
        return messages_of(self.language, self.texts.messages)

    def absent_plugins(self) -> set[str]:
        """The spymasters and guessers that it names, and that this machine lacks."""
        spymasters = {condition.spymaster for condition in self.conditions}
        guessers = {self.analysis.model_guesser, *(condition.guesser for condition in self.conditions)}
        absent = {name for name in spymasters if name and name not in registry.SPYMASTERS}
        return absent | {name for name in guessers if name and name not in registry.GUESSERS}

    def lack_of_vectors(self, condition: Condition) -> str:
        """Why this condition's spymaster cannot give clues until vectors are chosen; empty if it can, or has none."""
        if condition.vectors or (condition.spymaster or "") not in registry.SPYMASTERS:
            return ""
        method = registry.spymaster(condition.spymaster or "", condition.parameters)
        return method.lack_of_vectors(self.context(condition.vectors))

    def context(self, vectors: Sequence[str], progress: Progress = silent) -> Context:
        """The context in which the study's models play, on these vectors."""
        return Context(vectors, self.seed or 0, progress, proper_nouns=self.clues.proper_nouns, language=self.language)

    @property
    def paradigm(self) -> Paradigm:
        return WHOLE_GAMES if self.games else SINGLE_TURNS

    @property
    def main_measure(self) -> Measure:
        """The measure that the study is planned on, and that leads its results."""
        return GAMES_WON if self.games else measure_called(self.analysis.measure)

    @property
    def clue_sources(self) -> tuple[Condition, ...]:
        """The conditions whose clues are prepared before the study opens. A study of games has none."""
        return () if self.games else self.conditions

    @property
    def partners(self) -> tuple[Condition, ...]:
        """The conditions that are someone to play with. A study of single turns has none."""
        return self.conditions if self.games else ()

    @property
    def model_partners(self) -> list[Condition]:
        return [partner for partner in self.partners if partner.source == "model"]

    @property
    def partners_players(self) -> list[tuple[Player, Context]]:
        """The spymasters and guessers of all its model partners."""
        return [player for partner in self.partners for player in partner.players(self.language)]

    @property
    def game_settings(self) -> Games:
        """The `[games]` section, for code that runs only in a study of games."""
        assert self.games
        return self.games

    @property
    def longest_wait(self) -> float:
        """The seconds for which players are told that they may have to wait for a partner. Zero if nobody waits."""
        may_wait = any(partner.source == "person" or partner.is_disguised for partner in self.partners)
        return self.game_settings.wait_seconds if may_wait else 0

    @property
    def questions_with_picks(self) -> list[Question]:
        """The questions about each picked word that a player answers with the pick, before its colour is shown."""
        if not (self.games and self.games.asks_with_picks):
            return []
        return [question for question in self.questions_for("after_guess", "guesser") if question.each_word]

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(factor for condition in self.conditions for factor in condition.factors))

    def questions_for(self, when: When, role: str) -> list[Question]:
        return [question for question in self.questions if question.when == when and question.only_for in (None, role)]

    @property
    def measures(self) -> list[str]:
        """Ours, and the replies that can stand in for one."""
        return [
            *MEASURES,
            *(column for question in self.questions if question.can_be_measure for column in question.parts()),
        ]

    def clue_rules(self, condition: str) -> Clues:
        chosen = self.condition(condition)
        number = self.condition(chosen.copy_of).number if chosen.copy_of else chosen.number
        return self.clues.model_copy(update={"number": number}) if number else self.clues

    @property
    def common_number(self) -> int | None:
        """The number of every clue, if they all have the same."""
        numbers = {
            condition.number or self.clues.fixed_number for condition in self.conditions if not condition.copy_of
        }
        return numbers.pop() if len(numbers) == 1 else None

    @property
    def layout(self) -> Layout:
        assigned = self.clues.fixed_number if self.clues.targets == "assigned" else None
        boards = self.boards
        return Layout(boards.team, boards.opponent, boards.neutral, boards.assassin, assigned or 0)

    @property
    def crowd_conditions(self) -> list[str]:
        return [condition.name for condition in self.conditions if condition.source == "crowd"]

    def condition(self, name: str) -> Condition:
        wanted = tidy(name).lower()
        for condition in self.conditions:
            if condition.name.lower() == wanted:
                return condition
        names = [condition.name for condition in self.conditions]
        hint = did_you_mean(name, names) or f" It has: {', '.join(names)}."
        raise LabError(f"The study has no condition '{name}'.{hint}")

    def recruiting_for(self, role: str) -> Recruiting:
        return self.giver_recruiting if role == "giver" else self.recruiting
