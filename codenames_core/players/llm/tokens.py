"""How many tokens a language model's replies took, as its server counted them."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Reply = Mapping[str, Any]
KINDS = ("prompt_tokens", "completion_tokens")
_paid_for: ContextVar[list[Reply] | None] = ContextVar("paid_for", default=None)


def note(reply: Reply) -> None:
    if (replies := _paid_for.get()) is not None:
        replies.append(reply)


@contextmanager
def reported(say: Callable[[str], None]) -> Iterator[None]:
    """What was asked of servers meanwhile, even if the work fails. Replies from the cache cost nothing."""
    replies: list[Reply] = []
    earlier = _paid_for.set(replies)
    try:
        yield
    finally:
        _paid_for.reset(earlier)
        if line := _sentence(replies):
            say(line)


def in_records(details: Iterable[str]) -> str:
    """From cells of `clue_details` or `guesser_details`; empty if they have no count."""
    return _sentence([reply for cell in set(details) if '"prompt_tokens"' in cell for reply in _replies_in(cell)])


def _replies_in(cell: str) -> list[Reply]:
    """An uploaded cell may hold anything."""
    try:
        counted = [reply for reply in json.loads(cell)["replies"] if "prompt_tokens" in reply]
        return [{kind: int(reply[kind]) for kind in KINDS} for reply in counted]
    except (ValueError, LookupError, TypeError, OverflowError):
        return []


def _sentence(replies: list[Reply]) -> str:
    counted = [reply for reply in replies if "prompt_tokens" in reply]
    if not counted:
        return ""
    read, written = (sum(reply[kind] for reply in counted) for kind in KINDS)
    return f"Tokens used: {read:,} in and {written:,} out, over {len(counted):,} of the server's replies."
