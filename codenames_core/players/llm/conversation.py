"""Asking a language model until its reply is usable, and keeping the record."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from string import Template
from typing import Any, TypeVar

from pydantic import Field, field_validator

from codenames_core.errors import LabError, count
from codenames_core.language.words import among, listed, normalise
from codenames_core.players.base import Context, NoMoveError, Player
from codenames_core.players.llm import keys
from codenames_core.players.llm.chat_service import ChatService, Message, RefusedError

_T = TypeVar("_T")
_RECORDED_CHARS = 8_000
_SENT = ("temperature", "max_tokens")
_OTHER_NAMES = {"temperature": r"\w*temp\w*", "max_tokens": r"\w*(tokens|len|length|predict)"}
"""Under a name such as `n`, the length limit would multiply the bill."""
_REASONING_STARTS = re.compile(r"<think(?:ing)?>|\[THINK\]")
_REASONING_ENDS = re.compile(r"</think(?:ing)?>|\[/THINK\]")


class BadReplyError(Exception):
    """Why a reply cannot be used, in words for the model."""


class LanguageModel(Player):
    name = "llm"
    uses_vectors = False
    costly = True

    model: str = Field(default="", max_length=200, description="The model's name on the server")
    base_url: str = Field(default="", max_length=500, description="The server; OpenAI's unless another is configured")
    temperature: float = Field(default=0, ge=0, le=2, description="How freely the model samples")
    attempts: int = Field(default=3, ge=1, le=10, description="Replies to ask for before recording a failure")
    max_tokens: int = Field(default=1000, ge=16, le=100_000, description="The longest reply, with any reasoning")
    timeout: float = Field(default=120, gt=0, le=3600, description="Seconds to wait for a reply")
    retries: int = Field(default=6, ge=0, le=20, description="Tries after a rate limit, a time-out or a server error")
    leave_out: str = Field(default="", description="Not to be sent: temperature, max_tokens, or both with a comma")
    rename: dict[str, str] = Field(default={}, description="The server's own name for temperature or max_tokens")

    @field_validator("leave_out", mode="before")
    @classmethod
    def _names_parameters(cls, given: Any) -> str:
        names = re.findall(r"\w+", str(given).lower())
        if not set(names) <= set(_SENT):
            raise LabError(f"it may name {' and '.join(_SENT)}")
        return ",".join(sorted(set(names)))

    @field_validator("rename")
    @classmethod
    def _gives_plain_names(cls, names: dict[str, str]) -> dict[str, str]:
        if not all(old in _SENT and re.fullmatch(_OTHER_NAMES[old], new, re.I) for old, new in names.items()):
            raise LabError("it may give temperature and max_tokens a like name, such as max_completion_tokens")
        return names

    @field_validator("base_url")
    @classmethod
    def _holds_no_key(cls, url: str) -> str:
        return url.strip() and keys.checked_url(url)

    @property
    def label(self) -> str:
        """Answers from different models, prompts or temperatures must never be pooled."""
        prompt = getattr(self, "prompt", "")
        temperature = f"temperature {self.temperature:g}" if self.temperature else ""
        parts = [
            self.name,
            self.model.strip()[:80],
            "own temperature" if "temperature" in self.leave_out else temperature,
        ]
        return " ".join(filter(None, [*parts, prompt and f"prompt {zlib.crc32(prompt.encode()):08x}"]))

    def spending(self, moves: int | None) -> str:
        url = self.base_url or keys.default_url()
        requests = f"{self.attempts} requests a move" if moves is None else count(moves * self.attempts, "request")
        length = "any length" if "max_tokens" in self.leave_out else f"up to {self.max_tokens:,} tokens"
        if "max_tokens" in self.rename and "max_tokens" not in self.leave_out:
            length += f", if the server heeds {self.rename['max_tokens']}"
        prompt = "a prompt from the protocol" if getattr(self, "prompt", "") else "our prompt"
        key = "your key" if keys.key_for(url) else "no key"
        whom = f"the model '{self.model}' at {url}, with {prompt} and {key}"
        retries = f" Each has {count(self.retries, 'retry', 'retries')} after an error." if self.retries else ""
        return f"It asks {whom}: at most {requests}, for replies of {length}.{retries}"

    def check_complete(self) -> None:
        if not self.model.strip():
            raise LabError("llm needs its parameter 'model': the model's name on the server.")

    def converse(self, prompt: str, read: Callable[[str], _T], context: Context) -> tuple[_T, dict[str, Any]]:
        """What `read` makes of the first usable reply, and the record of the whole exchange."""
        self.check_complete()
        url = self.base_url or keys.default_url()
        names = {**self.rename, **{name: "" for name in _SENT if name in self.leave_out}}
        service = ChatService(
            url, self.model.strip(), self.temperature, self.max_tokens, names, self.timeout, self.retries
        )
        messages: list[Message] = [{"role": "user", "content": prompt}]
        replies: list[dict[str, Any]] = []
        record = {"server": url, "prompt": prompt, "replies": replies}
        for _ in range(self.attempts):
            try:
                whole = service.reply(messages, context.seed)
            except RefusedError as error:
                raise NoMoveError(str(error), record) from None
            reply = {**whole, "reply": _ending(whole["reply"])}
            replies.append(reply)
            try:
                return read(_answer(whole["reply"], is_cut="cut" in whole)), record
            except BadReplyError as error:
                reply["refused"] = _printable(f"{whole.get('cut', '')} {error}".strip())
            again = f"{reply['refused']} Try again, and reply with the JSON alone."
            messages += [{"role": "assistant", "content": reply["reply"] or "..."}, {"role": "user", "content": again}]
        last = replies[-1]["refused"].removesuffix(".")
        raise NoMoveError(f"{self.model} gave no usable reply in {count(self.attempts, 'attempt')} ({last})", record)


def _answer(reply: str, is_cut: bool) -> str:
    """What follows the reasoning. Servers may drop its opening tag, so a reply that is cut off may be all reasoning."""
    *reasoning, rest = _REASONING_ENDS.split(reply)
    if is_cut and not reasoning:
        raise BadReplyError("It holds no finished answer.")
    return _REASONING_STARTS.split(rest)[0]


def _ending(reply: str) -> str:
    """The record goes into every exported row, so it keeps only the end of long reasoning."""
    cut = len(reply) - _RECORDED_CHARS
    return f"[{cut} characters left out] {reply[cut:]}" if cut > 0 else reply


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text[:500])


def checked_prompt(prompt: str, needed: tuple[str, ...], others: tuple[str, ...] = ()) -> str:
    used = set(Template(prompt).get_identifiers())
    if prompt and (used - {*needed, *others} or set(needed) - used):
        may = f", and may use ${', $'.join(others)}" if others else ""
        raise LabError(f"it must use ${', $'.join(needed)}{may}, and no other name after a $")
    return prompt


def objects_in(reply: str, key: str) -> Iterator[Mapping[str, Any]]:
    """The JSON objects with this key, wherever they stand among prose or code fences."""
    decoder = json.JSONDecoder()
    for brace in re.finditer(r"\{", reply):
        with suppress(ValueError, RecursionError):
            found = {name.lower(): value for name, value in decoder.raw_decode(reply, brace.start())[0].items()}
            if key in found:
                yield found


def words_in(
    found: Mapping[str, Any], key: str, allowed: tuple[str, ...], number: int | None, language: str
) -> tuple[str, ...]:
    given = found.get(key)
    if not isinstance(given, list) or not given or not all(isinstance(word, str) for word in given):
        raise BadReplyError(f'"{key}" must be a list of words.')
    words = tuple(among(normalise(word, language), allowed) for word in given)
    if len(set(words) & set(allowed)) != len(words) or len(words) != (number or len(words)):
        raise BadReplyError(
            f'"{key}" must be {number or "some"} of these words, each once: {listed(allowed, language)}.'
        )
    return words
