"""The published data sets: their download, their conversion, and their use wherever a table goes."""

import hashlib
import io
import json
import socket
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from codenames_core import LabError, results_of_file
from codenames_core.analysis.scoring import with_scores
from codenames_core.downloads import MIRROR_VARIABLE, PinnedFile
from codenames_core.tables import published
from codenames_core.tables.reading.study_file import read_for_analysis
from tests import published_stand_in as stand_in
from tests.helpers import SHARED, cli, rows_of

FILE = PinnedFile("owner/repository/commit/data.csv", hashlib.sha256(b"right").hexdigest())


@pytest.fixture(params=["folder", "file address", "server"])
def mirrored(request, tmp_path, monkeypatch):
    """The path of `FILE` in an empty mirror."""
    folder = tmp_path / "a mirror"
    (folder / FILE.path).parent.mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        addresses = {"folder": folder, "file address": folder.as_uri()}
        monkeypatch.setenv(
            MIRROR_VARIABLE, str(addresses.get(request.param, f"http://127.0.0.1:{server.server_port}/"))
        )
        yield folder / FILE.path
        server.shutdown()


@pytest.fixture
def files(tmp_path, monkeypatch):
    return stand_in.use(monkeypatch, stand_in.write(tmp_path / "mirror"))


def test_a_file_is_used_only_with_its_checksum_and_then_comes_from_the_cache(mirrored):
    with pytest.raises(LabError, match=MIRROR_VARIABLE):
        FILE.read()
    mirrored.write_bytes(b"wrong")
    with pytest.raises(LabError, match="checksum differs"):
        FILE.read()
    mirrored.write_bytes(b"right")
    assert FILE.read() == b"right"

    (cached,) = Path("cache").rglob("data.csv")
    cached.write_bytes(b"rig")
    assert FILE.read() == b"right"
    mirrored.unlink()
    assert FILE.read() == b"right"


def test_without_a_network_there_is_one_plain_line_and_no_password(monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(MIRROR_VARIABLE, f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}")
        done = cli("results", "published:connector", check=False)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "could not be downloaded" in line
    assert "secret" not in line


def test_an_unknown_name_gets_the_list():
    with pytest.raises(LabError, match=r"Did you mean 'connector'\? The sets are alignment, connector, "):
        results_of_file("published:conector")


@pytest.mark.parametrize(
    ("name", "rows", "conditions", "language"),
    [
        ("connector", 36, 3, "en"),
        ("connector-games", 48, 3, "en"),
        ("alignment", 142, 4, "en"),
        ("cultural-codes", 9, 1, "en"),
        ("cserhati-en", 24, 8, "en"),
        ("cserhati-hu", 9, 2, "hu"),
    ],
)
def test_each_set_becomes_a_table_with_its_credit_and_nothing_about_its_people(files, name, rows, conditions, language):
    read = read_for_analysis(f"published:{name}")
    assert (len(read.answers), read.answers["condition"].nunique(), read.language) == (rows, conditions, language)
    assert not read.reading.skipped
    assert set(read.answers["data_credit"]) == {published.called(name).credit}
    assert not any(private in read.answers.to_csv() for private in ("cookie", "somewhere"))


def test_connectors_unusable_rows_are_listed_and_spoil_only_what_depends_on_them(files):
    stand_in.add_rows(
        files,
        "raw_data.csv",
        "E1,E1.0,cat,dog,Easy,pet,cat,dog,na,,na,",  # row 38
        "E1,E1.7,cat,dog,Easy,na,cat,dog,na,,na,",
        "E1,E1.7,sun,moon,Easy,sky,sun,mooon,na,,na,",
        "E1,E1.7,cat,sun,Easy,warm,cat,sun,na,,na,",
        "E1,E1.8,cat,dog,Easy,pet,cat,sun,fur,{SHIFT}cat{-}dog9,na,",
        "E1,E1.8,paris,car,Hard,taxi,car,sun,France,car{-}paris9,na,",
    )
    first_attempts, games = (read_for_analysis(f"published:{name}") for name in ("connector", "connector-games"))
    assert [str(problem) for problem in first_attempts.reading.skipped] == [
        "row 38, column guesses: the same person answered this in row 2 (in raw_data.csv)",
        "row 39, column Clue1: the clue is missing (in raw_data.csv)",
        "row 40, column P2W1 and P2W2: not on the board: MOOON (in raw_data.csv)",
        "row 41, column Word1: no board has this pair (in raw_data.csv)",
    ]
    assert [problem.row for problem in games.reading.skipped] == [38, 39, 40, 41, 42]
    assert games.answers["guesses"].tail(2).tolist() == ["car|sun", "car|paris"]


@pytest.mark.parametrize(
    ("name", "file", "row", "cause"),
    [
        ("connector", "raw_data.csv", f"E1,E1.7,cat,dog,Easy,{'x' * 200},cat,dog,na,,na,", "characters (in raw_data"),
        ("alignment", "listener_counts.csv", "cat-dog,pet,cat-cat,3", "picked twice: CAT, in 3 answers"),
        ("alignment", "listener_counts.csv", "cat-dog,fur,cat-dog,1", "not among the stimuli"),
        ("cultural-codes", "test.csv", "9,\"remaining: ['a', 'b'], hint: c\",,", "a guess is missing (in test.csv)"),
        ("cultural-codes", "val.csv", "9,\"remaining: ['a', 'b'], hint: \",,a", "the clue are missing"),
        ("cultural-codes", "val.csv", "9,\"remaining: ['a'], hint: c\",,a", "a board has 2 to"),
        ("cserhati-hu", "dataclips_userdata_hu.csv", "cookie0,0,1,2,sun,moon", "answered this in row 2"),
        ("cserhati-en", "dataclips_userdata_en.csv", "new,0,3,2,sun,moon", "no such clue"),
        ("cserhati-en", "dataclips_userdata_en.csv", "new,0,0,0", "a guess is missing"),
    ],
)
def test_a_bad_row_of_an_authors_file_is_listed_and_the_rest_is_read(files, name, file, row, cause):
    whole = len(read_for_analysis(f"published:{name}").answers)
    stand_in.add_rows(files, file, row)
    read = read_for_analysis(f"published:{name}")
    (problem,) = read.reading.skipped
    (path,) = files.rglob(file)
    assert cause in problem.cause
    assert problem.row == len(rows_of(path.read_text(encoding="utf-8"))) + 1
    assert len(read.answers) == whole


@pytest.mark.slow
def test_the_credit_and_the_skipped_rows_reach_the_results_and_the_exports(files):
    stand_in.add_rows(files, "raw_data.csv", "E1,E1.7,sun,moon,Easy,sky,sun,mooon,na,,na,")
    credit = published.called("connector").credit
    shown = cli("results", "published:connector").stdout
    assert credit in shown
    assert "Left out 1 row of the authors' files" in shown
    assert {row["data_credit"] for row in rows_of(cli("export", "published:connector").stdout)} == {credit}
    cli("export", "published:connector", "--out", "all.zip")
    assert not Path("codenames.duckdb").exists()
    with zipfile.ZipFile(io.BytesIO(Path("all.zip").read_bytes())) as archive:
        assert "Kumar, Steyvers and Balota 2021" in archive.read("report.html").decode()
        assert "MOOON" in archive.read("skipped_rows.csv").decode()
    assert cli("results", "all.zip").stdout.count(credit) == 1
    assert "MOOON" in cli("import", "published:connector", "--name", "theirs").stderr
    assert json.loads(cli("results", "theirs", "--json").stdout)["answers"] == 36


@pytest.mark.slow
def test_a_published_study_is_imported_once_and_keeps_its_language(files, lab):
    study = lab.open_published("cserhati-hu")
    assert (study.name, study.language) == ("cserhati-hu (published)", "hu")
    assert lab.open_published("published:cserhati-hu").id == study.id


@pytest.mark.parametrize(
    ("name", "sets", "clues", "language"),
    [
        ("alignment", 9, 36, "en"),
        ("connector", 9, 36, "en"),
        ("connector-games", 9, 36, "en"),
        ("cserhati-hu", 3, 9, "hu"),
    ],
)
@pytest.mark.slow
def test_a_published_studys_clues_make_a_draft_that_can_open(files, lab, name, sets, clues, language):
    study = lab.create("connector", clues=f"published:{name}")
    assert (len(study.boards()), len(study.clues()), study.language) == (sets, clues, language)
    assert set(study.clues()["data_credit"]) == {published.called(name).credit}
    assert study.missing_clues() == []


def test_a_set_without_a_key_cannot_give_a_study_its_clues(lab):
    with pytest.raises(LabError, match="'cultural-codes' has no key"):
        lab.create(clues="published:cultural-codes")


@pytest.mark.reference
@pytest.mark.slow
def test_the_authors_files_give_the_reference_values(monkeypatch):
    stand_in.use(monkeypatch, SHARED / "public")
    checksums = json.loads((SHARED / "public/checksums.json").read_text())
    pinned = []
    monkeypatch.setattr(PinnedFile, "matches", lambda file, data: not pinned.append(file))

    def means(name, measure):
        found = results_of_file(f"published:{name}", measure=measure).to_dict()
        return {condition: of["measures"][measure]["mean"] for condition, of in found["conditions"].items()}

    near = partial(pytest.approx, abs=5e-5)
    # The reference counts one easy game twice, as the authors' file does. It found neither target.
    assert means("connector", "targets") == near({"easy": 1.6766 * 501 / 500, "medium": 1.2738, "hard": 1.1392})
    assert means("cserhati-hu", "team_precision") == near({"for 2": 0.7561, "for 3": 0.7089})
    english = with_scores(read_for_analysis("published:cserhati-en").answers)
    assert len(english) == 677
    assert english.groupby("condition")["team_precision"].mean()["fasttext harmonic 2"] == near(0.7955)
    assert english.groupby("relatedness")["team_precision"].mean().tolist() == near([0.7681, 0.6922, 0.6902, 0.6440])
    references = {"connector-games": "connector-games", "alignment": "listeners", "cultural-codes": "duet"}
    for name, reference in references.items():
        ours, theirs = (read_for_analysis(s).answers for s in (f"published:{name}", SHARED / f"human/{reference}.csv"))
        compared = ["participant", "condition", "board_id", "targets", "clue", "number", "guesses"]
        assert ours[compared].equals(theirs[compared])
    assert {file.path: file.sha256 for file in pinned} == {
        path: known["sha256"] for path, known in checksums.items() if "LWOW" not in path
    }
