"""One request to the server. Every reply is written down before it is used, so that none is paid for twice."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from filelock import FileLock

from codenames_core.errors import LabError
from codenames_core.players.llm import keys, tokens
from codenames_core.resources import cache_folder

Message = Mapping[str, str]

_MAY_BE_A_FILTER = (400, 403, 422, 451)
_SPEAKS_OF_CONTENT = re.compile(
    r"content[ _-]?(filter|policy|management|moderation)|prohibited_content|inappropriate content"
    r"|(input|prompt|content|message)s? (was|were|is|has been) flagged|requires moderation|moderation_blocked"
    r"|data_inspection_failed|content exists risk|safety system|blocked.{0,40}safety",
    re.IGNORECASE,
)
"""Those statuses also come for no credit, a bad key or a parameter. Only the words tell a filter from them."""
_FINISHED = re.compile(r"|stop\w*|eos\w*|end\w*|complete|tool_calls|function_call")
_CUT_OFF = re.compile(r"\w*length|max_\w*tokens|model_context_window_exceeded")
_WITHHELD = re.compile(r"content_filter.*|refusal|safety|prohibited_content|sensitive")
"""Servers' names for how a reply ended. Any other, such as `abort`, is the server's trouble."""
_HARMLESS = frozenset(
    ("host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent")
)
_RESUMES = "Replies so far are kept, so trying again pays for none of them twice."


class RefusedError(Exception):
    """A content filter will not take this request. It may take the next."""


@dataclass(frozen=True)
class ChatService:
    url: str
    model: str
    temperature: float
    max_tokens: int
    names: Mapping[str, str]
    """The name under which a parameter is sent, where it is not the usual one. An empty name leaves it out."""
    timeout: float
    retries: int

    def reply(self, messages: Sequence[Message], seed: int) -> dict[str, Any]:
        """`reply`, and the `model` that the server says gave it. The same request and seed get the same reply."""
        renamed = sorted(self.names.items())
        request = json.dumps([self.url, self.model, self.temperature, self.max_tokens, seed, messages, *renamed])
        path = cache_folder() / "llm-replies" / f"{hashlib.sha256(request.encode()).hexdigest()}.json"
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # replies name the targets
            with FileLock(path.with_suffix(".lock")):
                with suppress(FileNotFoundError, ValueError):
                    kept = dict(json.loads(path.read_bytes()))
                    if kept["reply"] or "cut" in kept or "prompt_tokens" in kept:  # or else a gateway had failed
                        return kept
                with path.open("w", encoding="utf-8") as file:  # opened first: never pay for what cannot be kept
                    found = self._ask(messages)
                    tokens.note(found)
                    json.dump(found, file)
                    file.flush()
                    os.fsync(file.fileno())
                return found
        except OSError as error:
            raise LabError(
                f"Replies cannot be kept in {path.parent} ({error.strerror}). "
                "Set CODENAMES_LAB_CACHE to a writable folder."
            ) from None

    def _ask(self, messages: Sequence[Message]) -> dict[str, Any]:
        try:
            import openai
        except ImportError:
            raise LabError("Language models need the llm extra: pip install 'codenames-lab[llm]'") from None
        key = keys.key_for(self.url)
        if not key and self.url == keys.OPENAI:
            raise LabError(f"There is no key for {self.url}. {keys.advice(self.url)}")

        def hold_back(request: Any) -> None:
            """The client adds whatever OpenAI account details it finds in the environment."""
            if not key or self.url != keys.OPENAI:
                for name in set(request.headers) - _HARMLESS:
                    del request.headers[name]
                if key:
                    request.headers["authorization"] = f"Bearer {key}"

        http = openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [hold_back]})
        options: dict[str, Any] = {"messages": messages, "extra_body": self._parameters()}
        try:
            with openai.OpenAI(
                base_url=self.url,
                api_key=key or "none",
                timeout=self.timeout,
                max_retries=self.retries,
                http_client=http,
            ) as client:
                done = client.chat.completions.create(model=self.model, **options)
            return self._content(done)
        except openai.APIStatusError as error:
            raise self._problem(error.response.text, f"answered {error.status_code}", error.status_code) from None
        except openai.APITimeoutError:
            raise LabError(f"{self.url} gave no reply within {self.timeout:g} s. {_RESUMES}") from None
        except openai.APIConnectionError:
            raise LabError(f"{self.url} cannot be reached. Is the server running? {_RESUMES}") from None
        except LabError:
            raise
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise LabError(
                f"{self.url} did not answer as an OpenAI-compatible server does. Check the base URL."
            ) from None

    def _parameters(self) -> dict[str, float]:
        # OpenAI's newer models refuse the older name, which is the only one that some other servers know.
        usual = {"max_tokens": "max_completion_tokens"} if self.url == keys.OPENAI else {}
        names = {**usual, **self.names}
        values = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        return {names.get(name, name): value for name, value in values.items() if names.get(name, name)}

    def _advice(self, status: object, said: str) -> str:
        if status == 401 or re.search(r"api[ _-]?key", said, re.IGNORECASE):
            return keys.advice(self.url)
        if status in (400, 422) and re.search("temperature|max_(completion_)?tokens", said):
            return f"The parameters `leave_out` and `rename` change what is sent. {_RESUMES}"
        return _RESUMES

    def _content(self, done: Any) -> dict[str, Any]:
        self._check_for_error(done)
        if done.choices == [] and done.model_extra:
            raise self._problem(json.dumps(done.model_extra), "sent no reply")
        choice = done.choices[0]
        self._check_for_error(choice)
        ending = str(choice.finish_reason or "").lower()
        if _WITHHELD.fullmatch(ending):
            raise RefusedError(f"{self.url} withheld the reply: {_brief(ending)}")
        is_cut = _CUT_OFF.fullmatch(ending)
        if not (is_cut or _FINISHED.fullmatch(ending)):
            raise LabError(f"{self.url} broke off its reply: {_brief(ending)}. {_RESUMES}")
        text = choice.message.content or choice.message.refusal or ""
        if not (text or ending):
            raise LabError(f"{self.url} broke off before its reply. {_RESUMES}")
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text if part.get("type", "text") == "text")
        found = {"reply": text, "model": done.model or self.model}
        if is_cut:
            found["cut"] = f"The reply was cut off at max_tokens, {self.max_tokens}."
        clean = {name: keys.without_keys(value.encode(errors="replace").decode()) for name, value in found.items()}
        kinds = tokens.KINDS if done.usage else ()
        return clean | {kind: int(getattr(done.usage, kind) or 0) for kind in kinds}

    def _check_for_error(self, part: Any) -> None:
        """Gateways send errors with the status 200, beside the choices or in one."""
        if problem := getattr(part, "error", None):
            raise self._problem(str(problem), "answered", problem.get("code") if isinstance(problem, dict) else None)

    def _problem(self, words: str, what_it_did: str, status: object = None) -> Exception:
        said = f"{self.url} {what_it_did}: {_brief(words)}"
        may_be_a_filter = status in _MAY_BE_A_FILTER or not isinstance(status, int)
        if may_be_a_filter and _SPEAKS_OF_CONTENT.search(words):
            return RefusedError(said)
        return LabError(f"{said} {self._advice(status, words)}")


def _brief(text: str) -> str:
    return " ".join(keys.without_keys(text).split())[:300]
