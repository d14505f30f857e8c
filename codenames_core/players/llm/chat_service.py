"""One request to the server. Every reply is written down before it is used, so that none is paid for twice."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from filelock import FileLock

from codenames_core.errors import LabError
from codenames_core.players.llm import keys
from codenames_core.resources import cache_folder

Message = Mapping[str, str]

_ABOUT_THE_REQUEST = (400, 413, 422)
_HARMLESS = frozenset(
    ("host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent")
)
_RESUMES = "Replies so far are kept, so trying again pays for none of them twice."


class RefusedError(Exception):
    """The server will not take this request, as with a content filter. It may take the next."""


@dataclass(frozen=True)
class ChatService:
    url: str
    model: str
    temperature: float
    max_tokens: int
    timeout: float
    retries: int

    def reply(self, messages: Sequence[Message], seed: int) -> dict[str, str]:
        """`reply`, and the `model` that the server says gave it. The same request and seed get the same reply."""
        request = json.dumps([self.url, self.model, self.temperature, self.max_tokens, seed, messages])
        path = cache_folder() / "llm-replies" / f"{hashlib.sha256(request.encode()).hexdigest()}.json"
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # replies name the targets
            with FileLock(path.with_suffix(".lock")):
                with suppress(FileNotFoundError, ValueError):
                    return dict(json.loads(path.read_bytes()))
                with path.open("w", encoding="utf-8") as file:  # opened first: never pay for what cannot be kept
                    found = self._ask(messages)
                    json.dump(found, file)
                    file.flush()
                    os.fsync(file.fileno())
                return found
        except OSError as error:
            raise LabError(
                f"Replies cannot be kept in {path.parent} ({error.strerror}). "
                "Set CODENAMES_LAB_CACHE to a writable folder."
            ) from None

    def _ask(self, messages: Sequence[Message]) -> dict[str, str]:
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
        # OpenAI's newer models refuse the older name, which is the only one that some other servers know.
        options: dict[str, Any] = {
            "max_completion_tokens" if self.url == keys.OPENAI else "max_tokens": self.max_tokens,
            "messages": messages,
        }
        try:
            with openai.OpenAI(
                base_url=self.url,
                api_key=key or "none",
                timeout=self.timeout,
                max_retries=self.retries,
                http_client=http,
            ) as client:
                done = client.chat.completions.create(model=self.model, temperature=self.temperature, **options)
            return self._content(done)
        except openai.APIStatusError as error:
            said = f"{self.url} answered {error.status_code}: {_brief(error.response.text)}"
            if error.status_code in _ABOUT_THE_REQUEST:
                raise RefusedError(said) from None
            raise LabError(f"{said} {keys.advice(self.url) if error.status_code in (401, 403) else _RESUMES}") from None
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

    def _content(self, done: Any) -> dict[str, str]:
        if problem := getattr(done, "error", None):  # some gateways send their errors with the status 200
            raise LabError(f"{self.url} answered: {_brief(str(problem))} {_RESUMES}")
        choice = done.choices[0]
        text = choice.message.content or choice.message.refusal or ""
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        found = {"reply": text, "model": done.model or self.model}
        if choice.finish_reason == "length":
            found["cut"] = f"The reply was cut off at max_tokens, {self.max_tokens}."
        return {name: keys.without_keys(value.encode(errors="replace").decode()) for name, value in found.items()}


def _brief(text: str) -> str:
    return " ".join(keys.without_keys(text).split())[:300]
