"""One participant's screens, drawn when they consent."""

from collections.abc import Mapping, Sequence
from random import Random

from codenames_core.flow.assignment import Slot
from codenames_core.protocol.model import Protocol
from codenames_core.store.participants import Role, Step

PRACTICE_CLUE = "fruit"
_FRUIT = ("apple", "banana", "lemon", "apricot", "strawberry", "papaya")
_FILLERS = """bicycle blanket button camera chair cloud doctor eagle guitar helmet island kitten letter magnet
mirror monday pencil piano river shovel sister soldier spoon tennis tiger village""".split()  # noqa: SIM905


def draw_steps(
    protocol: Protocol, role: Role, slots: Sequence[Slot], words: Mapping[int, Sequence[str]], rng: Random
) -> list[Step]:
    def shuffled(items: Sequence[str]) -> tuple[str, ...]:
        return tuple(rng.sample(list(items), len(items)))

    trials = [
        Step("guess" if role == "guesser" else "clue", s.board, s.clue, s.condition, shuffled(words[s.board]))
        for s in slots
    ]
    steps = [Step("instructions")]
    if role == "guesser":
        number = min(protocol.clues.fixed_number or 2, len(_FRUIT))
        size = max(min(len(trials[0].shown), 25), number + 3)
        if protocol.guessing.practice:
            board = shuffled([*_FRUIT[:number], *rng.sample(_FILLERS, size - number)])
            steps += [
                Step("practice", shown=board, expected=_FRUIT[:number]),
                Step("ready", expected=_FRUIT[:number]),
            ]
        for _ in range(protocol.quality.attention_checks):
            board = tuple(rng.sample(_FILLERS, size))
            check = Step("attention", shown=board, expected=tuple(rng.sample(board, 2)))
            trials.insert(rng.randrange(1, max(len(trials), 2)), check)
    return [*steps, *trials, *([Step("questionnaire")] if protocol.quality.questionnaire else [])]


def pick_bounds(protocol: Protocol, step: Step) -> tuple[int, int]:
    """The fewest and most words that a guess, practice or attention step takes."""
    if step.kind == "attention":
        return len(step.expected), len(step.expected)
    fewest, most = protocol.guessing.bounds(step.number or len(step.expected))
    return min(fewest, len(step.shown)), min(most, len(step.shown))
