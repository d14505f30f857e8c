"""An action does what it says, and says truly what went wrong."""

import re
from datetime import UTC, datetime

import pytest

from codenames_core import clock
from codenames_core.errors import LabError
from codenames_core.language.clue_rules import clue_fault
from codenames_core.store import backup_folders
from codenames_core.store.backups import making
from codenames_core.study.clues import clue_uploads
from codenames_core.study.dealing import WouldDiscardError
from codenames_core.tools.typed_boards import typed_board
from tests.helpers import Bot, clue_everything, collecting, draft


def test_an_upload_knows_whose_clues_it_would_replace(lab):
    study = clue_everything(draft(lab, 2))
    unchanged = study.clues().to_csv(index=False).encode()
    clue_uploads.read(lab.db, study.id, None, unchanged).check_loses_nothing()
    upload = clue_uploads.read(lab.db, study.id, None, unchanged.replace(b"zz1x", b"other"))
    with pytest.raises(WouldDiscardError, match="the place of 2 stored clues of 'theirs'"):
        upload.check_loses_nothing()


def test_a_clone_takes_unreviewed_clues_along_to_be_reviewed(lab):
    study = collecting(lab, 3)
    Bot(study, role="giver").finish()
    approved, rejected, _ = study.clues()["clue_id"]
    study.review_clues([approved], "approved")
    study.review_clues([rejected], "rejected")
    copy = study.clone()
    assert list(copy.clues()["status"]) == ["approved", "pending"]
    copy.review_clues(copy.clues()["clue_id"], "approved")
    assert list(study.clues()["status"]) == ["approved", "rejected", "pending"]


@pytest.mark.parametrize("room", [1, 100_000, 300_000])
def test_a_backup_without_room_says_that_the_database_is_unharmed(lab, room):
    resource = pytest.importorskip("resource")
    study = draft(lab)
    whole = lab.backup()
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(LabError) as refusal:
            lab.backup()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert re.fullmatch(r"No copy .* could be written in \S+: File too large\. .* is unharmed\.", str(refusal.value))
    assert list(whole.parent.glob("codenames-*")) == [whole]
    study.edit({"name": "still works"})
    assert lab.backup().is_file()


def test_backups_are_known_by_when_and_why_they_were_made(lab, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC))
    made = making.make(lab.db, kind="before-restore")
    renamed = made.with_name(f"{backup_folders.prefix(lab.db)}-mine.duckdb")
    renamed.touch()
    assert lab.backups.listed() == {made: "2026-03-04 05:06:07 UTC, made before a restore", renamed: renamed.name}


@pytest.mark.parametrize(
    ("words", "blue", "red"),
    [
        ("moon, cat", "apple, moon", "dog"),
        ("moon, moon, cat, dog", "apple, moon", "dog"),
        ("cat", "apple, moon", "moon"),
        ("cat", "apple, moon, moon", "dog"),
    ],
)
def test_the_aid_names_the_word_that_was_typed_twice(words, blue, red):
    with pytest.raises(LabError, match=r"^MOON was typed twice"):
        typed_board(words, blue, red, "")


def test_a_clue_needs_a_letter():
    for digits in ("123", "\u0661\u0662", "1-2"):
        assert clue_fault(digits, ["moon"]) == "A clue must be a word, not only digits."
    assert clue_fault("r2d2", ["moon"]) is None
