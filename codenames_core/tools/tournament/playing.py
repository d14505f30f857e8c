"""Dealing a tournament's games and playing them, and what they may cost."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from codenames_core.errors import LabError, count
from codenames_core.game import SIDES, Board, Connector, Duet, Game, Layout, Side, Teams, Turn, deal_board, duet, rules
from codenames_core.game.match import other
from codenames_core.game.rules.connector import pairs_of
from codenames_core.game.rules.solo import Solo
from codenames_core.players import Context, Guesser, NoMoveError, Spymaster, judging
from codenames_core.players.moves import language_doubts
from codenames_core.players.seats import Team
from codenames_core.progress import Progress, silent
from codenames_core.resources import standard_words


@dataclass(frozen=True)
class Format:
    """How games are dealt and played. Under the rules `teams`, a pair meets the `opponent`, as blue and red in turn."""

    rules: str = Solo.rules
    layout: Layout | None = None
    word_list: Sequence[str] = ()
    max_turns: int | None = None
    cover: int = 1
    opponent: Team | None = None
    sudden_death: bool = False
    boards: Sequence[Board] = ()
    """Boards to play once each, in place of dealt ones. `boards_to_play` makes them from the boards in a file."""

    def first_position(self, seed: int, number: int) -> Game:
        """A game before its first move. It is the same for every team, and so is the order of the covered words."""
        rng = np.random.default_rng([seed, number])
        board = self.boards[number - 1] if self.boards else self._dealt(number, rng)
        if self.rules == Duet.rules:
            board = duet.with_second_key(board, rng)
        return rules.start(self.rules, board, self.max_turns, self.cover, sudden_death=self.sudden_death)

    def first_positions(self, seed: int, games: int) -> list[Game]:
        if self.boards and games > len(self.boards):
            raise LabError(
                f"The boards are enough for {count(len(self.boards), 'game')}, since each is played once. "
                "Leave out --games, or add boards."
            )
        return [self.first_position(seed, number) for number in range(1, games + 1)]

    def _dealt(self, number: int, rng: np.random.Generator) -> Board:
        layout = self.layout or rules.USUAL_LAYOUTS[self.rules]
        board = deal_board(str(number), self.word_list or standard_words(), layout, rng)
        if self.rules == Connector.rules:
            return pairs_of(board)[0]
        if self.rules != Duet.rules and not board.assassin:
            raise LabError("These rules need a layout with an assassin.")
        return board


def boards_to_play(listed: Sequence[Board], rules_name: str) -> list[Board]:
    """A board for each game. Connector plays every pair. Under other rules, spymasters choose their own targets."""
    if rules_name == Connector.rules:
        return list(dict.fromkeys(pair for board in listed for pair in pairs_of(board)))
    if rules_name == Teams.rules and (bare := [board.id for board in listed if not board.opponent]):
        raise LabError(f"Two teams need the opponent's words too, and board '{bare[0]}' has none.")
    return list(dict.fromkeys(replace(board, targets=()) for board in listed))


@dataclass(frozen=True)
class Played:
    """`side` is the pair's, and `by` has the team that played on each key. `failure` says why a game was cut short."""

    game: Game
    side: Side
    by: Mapping[Side, Team]
    failure: str = ""

    def is_own(self, side: Side) -> bool:
        """Whether the pair played on this key. Without an opponent, it played on both."""
        return side == self.side or not isinstance(self.game, Teams)

    @property
    def own_turns(self) -> list[Turn]:
        return [turn for turn in self.game.turns if self.is_own(turn.side)]


def guessing_apart(spymaster: Spymaster, guesser: Guesser, giving: Context) -> Context | None:
    """The guesser's context, on vectors that the spymaster does not read. None if it needs some and we have none.

    A spymaster that reads no vectors meets the same guesser as the others do, if there is one.
    """
    read = judging.read_by(spymaster, giving)
    judge = judging.choose([*giving.vectors, *read], giving.language)
    if judge.is_last_resort and read and guesser.contexts(giving):
        return None
    return giving.but(vectors=judge.vectors)


def most_turns(game: Game) -> int:
    """The most turns that a game can take, as long as the guesser knows each clue."""
    most = game.max_turns or len(game.board.words)
    if isinstance(game, Solo) and game.cover and game.board.opponent:
        return min(most, ceil(len(game.board.opponent) / game.cover))
    if isinstance(game, Duet) and game.sudden_death:
        return most + duet.WORDS_TO_FIND
    return most


def play(team: Team, game: Game, opponent: Team | None = None, side: Side = "blue") -> Played:
    by = {side: team, other(side): opponent or team}
    while not game.outcome:
        if game.turns_ended >= most_turns(game):
            return Played(game, side, by, "the guesser's vectors know too few of the clues for the game to end")
        try:
            game = by[game.side].move(game)
        except NoMoveError as error:
            return Played(game, side, by, str(error))
    return Played(game, side, by)


def run(
    teams: Sequence[Team], games: int, seed: int, progress: Progress = silent, form: Format | None = None
) -> Iterator[list[Played]]:
    """Each team's games. With more games the first ones stay the same, whichever other teams play."""
    form = form or Format()
    starts = form.first_positions(seed, games)
    opponent = form.opponent and form.opponent.seeded(seed)
    for team in teams:
        seeded = team.seeded(seed)
        played: list[Played] = []
        for place, start in enumerate(starts):
            played.append(play(seeded, start, opponent, SIDES[place % 2] if opponent else "blue"))
            progress(len(played) / games, f"Playing {' with '.join(team.names)}")
        yield played


def costs_of(teams: Sequence[Team], games: int, form: Format) -> list[str]:
    """The most that each model which is not free could cost, over all its games."""
    if form.boards:
        moves_a_pair = sum(map(most_turns, form.first_positions(0, games)))
    else:
        moves_a_pair = games * most_turns(form.first_position(seed=0, number=1))
    seated = [*teams, *([form.opponent] * len(teams) if form.opponent else [])]
    lines = []
    for place, part in enumerate(("spymaster", "guesser")):
        methods = {team.names[place]: getattr(team, part) for team in seated}
        for name, pairs in Counter(team.names[place] for team in seated).items():
            if cost := methods[name].spending(pairs * moves_a_pair):
                lines.append(f"The {part} '{name}' is not free. {cost}")
    return lines


def doubts_about(teams: Sequence[Team], word_list: Sequence[str]) -> list[str]:
    seats = [seat for t in teams for seat in ((t.spymaster, t.spymaster_context), (t.guesser, t.guesser_context))]
    return list(
        dict.fromkeys(doubt for method, context in seats for doubt in language_doubts(method, word_list, context))
    )
