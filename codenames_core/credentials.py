"""Passwords, keys and tokens. They come from outside, and are never stored."""

import os
import tomllib
from pathlib import Path

from codenames_core.errors import LabError

PASSWORD = "CODENAMES_LAB_PASSWORD"


def given(name: str) -> str:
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


def for_a_header(name: str) -> str:
    key = given(name)
    if not (key.isascii() and key.isprintable()):
        raise LabError(f"{name} holds a character that no key has. Copy it again.")
    return key
