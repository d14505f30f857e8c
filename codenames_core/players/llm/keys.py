"""Which key, if any, a server may be sent. A protocol names the server, and a protocol may be a stranger's."""

import os
import tomllib
from pathlib import Path
from urllib.parse import quote, urlsplit

from codenames_core.errors import LabError

OPENAI = "https://api.openai.com/v1"
_PAIRS = (("CODENAMES_LAB_LLM_URL", "CODENAMES_LAB_LLM_KEY", ""), ("OPENAI_BASE_URL", "OPENAI_API_KEY", OPENAI))


def _setting(name: str) -> str:
    """From the environment, or else from Streamlit's secrets, which commands must read for themselves."""
    if value := os.environ.get(name, "").strip():
        return value
    for path in (Path(".streamlit/secrets.toml"), Path("~/.streamlit/secrets.toml").expanduser()):
        try:
            if value := str(tomllib.loads(path.read_text(encoding="utf-8-sig")).get(name, "")).strip():
                return value
        except FileNotFoundError:
            continue
        except (OSError, ValueError):
            raise LabError(f"{path} cannot be read as TOML.") from None
    return ""


def checked_url(url: str) -> str:
    """Without its last slash. The message never repeats the address, which may hold a key."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        plain = False
    if not plain or any(mark in url for mark in "@?#\\ "):
        raise LabError(
            "a base URL looks like http://localhost:11434/v1, with no key, password or query in it: "
            "it is stored and exported with the study"
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path}"


def default_url() -> str:
    return checked_url(next(filter(None, (_setting(url) or otherwise for url, _, otherwise in _PAIRS))))


def key_for(url: str) -> str:
    for url_name, key_name, otherwise in _PAIRS:
        key = _setting(key_name)
        key_url = _setting(url_name) or otherwise
        if key and key_url and checked_url(key_url) == url:
            if not (key.isascii() and key.isprintable()):
                raise LabError(f"{key_name} holds a character that no key has. Copy it again.")
            return key
    return ""


def advice(url: str) -> str:
    return "Set OPENAI_API_KEY." if url == OPENAI else f"Set CODENAMES_LAB_LLM_KEY, and CODENAMES_LAB_LLM_URL to {url}."


def without_keys(text: str) -> str:
    """Some servers repeat the key in their errors. One too short to be a secret, like 'ollama', may be a word."""
    for _, key_name, _ in _PAIRS:
        key = _setting(key_name)
        if len(key) >= 8:
            for form in (key, key.replace("/", "\\/"), quote(key, safe="")):
                text = text.replace(form, "[key]")
    return text
