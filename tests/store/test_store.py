import os
import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest

from codenames_core import Lab, LabError
from codenames_core.store.backups.restoring import set_aside_if_damaged
from codenames_core.store.database import Database, migrations
from codenames_core.store.database.migrations import MIGRATIONS
from tests.helpers import Bot, opened


def test_a_newer_database_is_refused_and_left_unchanged(tmp_path):
    with Lab("a.duckdb") as lab:
        lab.db.execute("INSERT INTO schema_version VALUES (99, '2030-01-01')")
    before = (tmp_path / "a.duckdb").read_bytes()
    with pytest.raises(LabError, match=r"newer Codenames Lab \(schema 99"):
        Lab("a.duckdb")
    assert (tmp_path / "a.duckdb").read_bytes() == before


def test_a_migration_runs_once_after_a_backup_and_keeps_the_answers(monkeypatch):
    with Lab("a.duckdb") as lab:
        Bot(study := opened(lab)).finish()
        before = study.answers()
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", [*MIGRATIONS, "CREATE TABLE later (x INTEGER)"])
        for _ in range(2):
            with Lab("a.duckdb") as lab:
                assert lab.db.rows("FROM later") == [] and lab.study("study").answers().equals(before)
    with Lab(f"a.duckdb.before-schema-{len(MIGRATIONS) + 1}") as backup:
        assert backup.study("study").answers().equals(before)


def test_a_failed_migration_changes_nothing(monkeypatch):
    Lab("a.duckdb").close()
    with monkeypatch.context() as patch, pytest.raises(LabError):
        patch.setattr(migrations, "MIGRATIONS", [*MIGRATIONS, "DROP TABLE answers; SELECT nonsense"])
        Lab("a.duckdb")
    with Lab("a.duckdb") as lab:
        assert lab.db.rows("FROM answers") == []


def test_another_programs_file_is_refused_and_left_alone(tmp_path):
    with duckdb.connect("other.duckdb") as other:
        other.execute("CREATE TABLE sales (x INTEGER)")
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    (tmp_path / "notes.txt").write_text("hello")
    for name in ("other.duckdb", "notes.csv", "notes.txt", "."):
        with pytest.raises(LabError, match=r"not a Codenames Lab database|cannot be opened"):
            Lab(name)
    assert (tmp_path / "notes.txt").read_text() == "hello"


def test_a_backup_is_in_the_oldest_storage_format_even_after_a_rewrite(lab):
    Bot(study := opened(lab)).finish()
    study.erase("someone")
    header = lab.backup().read_bytes()[8:20]
    assert (header[:4], int.from_bytes(header[4:], "little")) == (b"DUCK", 64)


@pytest.mark.install
@pytest.mark.skipif(not os.environ.get("CI"), reason="installs an old DuckDB; set CI=true to run it")
@pytest.mark.skipif(sys.version_info >= (3, 13), reason="DuckDB 1.1.0 has no wheel for this Python")
def test_a_backup_opens_in_duckdb_1_1(lab, tmp_path):
    Bot(opened(lab)).finish()
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", "old", "duckdb==1.1.0"], check=True)
    reading = """import duckdb, sys
backup = duckdb.connect(sys.argv[1], read_only=True)
rows = {name: len(backup.execute(f"FROM {name}").fetchall()) for (name,) in backup.execute("SHOW TABLES").fetchall()}
print(duckdb.__version__, rows["answers"])"""
    printed = subprocess.check_output([sys.executable, "-c", reading, lab.backup()], cwd=tmp_path / "old", text=True)
    assert printed.split() == ["1.1.0", "4"]


def test_no_other_program_takes_the_file_in_the_moment_that_a_rewrite_has_it_closed(lab, monkeypatch):
    opening = "import sys; from codenames_core import Lab; print(flush=True); input(); Lab(sys.argv[1]).close()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    connect = duckdb.connect

    def connect_after_the_other_has_tried(*arguments, **options):
        print(file=other.stdin, flush=True)
        with suppress(subprocess.TimeoutExpired):  # it should be waiting for us
            other.wait(timeout=1)
        return connect(*arguments, **options)

    with subprocess.Popen([sys.executable, "-c", opening, lab.db.path], text=True, **pipes) as other:
        other.stdout.readline()
        monkeypatch.setattr(duckdb, "connect", connect_after_the_other_has_tried)
        lab.db.rewrite()
        assert "open in another program" in other.communicate()[1]


def test_a_database_opens_even_if_its_lock_file_cannot(tmp_path):
    (tmp_path / "a.duckdb.lock").mkdir()
    with Lab("a.duckdb") as lab:
        lab.db.rewrite()
        assert lab.studies() == []


GERMAN = 'IO Error: Cannot open file "a.duckdb": Der Prozess kann nicht auf die Datei zugreifen, da sie belegt ist.'
FRENCH = 'IO Error: Cannot open file "a.duckdb": Le processus ne peut pas accéder au fichier'.encode("cp1252")


@pytest.mark.parametrize("error", [duckdb.IOException(GERMAN), UnicodeDecodeError("utf-8", FRENCH, 67, 68, "")])
def test_a_file_that_windows_says_is_in_use_in_any_language_is_never_moved_aside(monkeypatch, tmp_path, error):
    def refuse(*_, **__):
        raise error

    Lab("a.duckdb").close()
    monkeypatch.setattr(duckdb, "connect", refuse)
    with pytest.raises(LabError, match="open in another program"):
        Lab("a.duckdb")
    assert set_aside_if_damaged(tmp_path / "a.duckdb", tmp_path / "backup.duckdb") is None


def test_a_new_database_is_just_what_the_migrations_make_of_an_empty_one():
    def contents(db):
        columns = {table: db.rows(f"DESCRIBE {table}") for table in db.tables()}
        constraints = db.rows("SELECT table_name, constraint_text, constraint_column_names FROM duckdb_constraints()")
        sizes = {table: len(db.rows(f"FROM {table}")) for table in db.tables()}
        return columns, sorted(constraints), sizes, db.rows("SELECT count(*) FROM duckdb_indexes()")

    with Database(None) as new, Database(None, migrate=False) as migrated:
        migrations.upgrade(migrated, 0)
        assert contents(new) == contents(migrated)


@pytest.mark.slow
@pytest.mark.parametrize("tables", [["a"], ["a", "b"]], ids=["one table", "two tables"])
def test_a_write_outlasts_a_crash_straight_after_its_transaction(tables):
    script = f"""
import os, pathlib
from codenames_core.store.database import Database
db = Database(pathlib.Path("a.duckdb"), migrate=False)
db.execute("CREATE TABLE a (id INTEGER); CREATE TABLE b (id INTEGER)")
with db.transaction():
    for table in {tables}:
        db.insert(table, [dict(id=7)])
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    with duckdb.connect("a.duckdb") as reopened:
        assert reopened.sql("FROM a UNION ALL FROM b").fetchall() == [(7,)] * len(tables)


@pytest.fixture
def two_tables():
    with Database(None, migrate=False) as db:
        db.execute("CREATE TABLE a (id INTEGER PRIMARY KEY, n INTEGER NOT NULL); CREATE TABLE b (id INTEGER UNIQUE)")
        db.insert("a", [{"id": 1, "n": 0}])
        db.insert("b", [{"id": 1}])
        yield db


@pytest.mark.parametrize(("new_id", "n"), [(1, 5), (2, None)], ids=["the insert", "the update"])
def test_if_one_write_of_a_reply_is_refused_the_other_is_not_stored(two_tables, new_id, n):
    with pytest.raises(LabError, match="onstraint"), two_tables.transaction():
        two_tables.insert("b", [{"id": new_id}])
        two_tables.update("a", 1, {"n": n})
    assert (two_tables.rows("FROM a"), two_tables.rows("FROM b")) == ([(1, 0)], [(1,)])


def test_a_row_can_be_changed_in_the_transaction_that_adds_it(two_tables):
    with two_tables.transaction():
        two_tables.insert("a", [{"id": 2, "n": 0}])
        two_tables.update("a", 2, {"n": 5})
    assert two_tables.rows("FROM a ORDER BY id") == [(1, 0), (2, 5)]
