"""Recognising someone whose id is not kept: before they consent, and after they are erased."""

import hashlib

_MARK = "hash:"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def hashed(study: int, identity: str) -> str:
    """Salted with the study. An identity that is stored as `veiled` gives the same."""
    return identity.removeprefix(_MARK) if identity.startswith(_MARK) else digest(f"{study}:{identity}")


def veiled(study: int, identity: str) -> str:
    """What a row holds in place of an identity until its person has consented."""
    return _MARK + hashed(study, identity)
