"""The home page: start a study, or go back to one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.errors import BadRowsError, LabError, count
from codenames_core.game import guessing_rules
from codenames_core.language import codes
from codenames_core.players import SPYMASTERS
from codenames_core.progress import Progress
from codenames_core.protocol import changed, presets, read_protocol, reading_of
from codenames_core.study import Lab, StudyRow, clue_uploads, demo, from_clues
from codenames_core.tables import RuleOption, Source, StudyFile, WhichRuleError
from codenames_core.web import server
from pages.panels import clue_origins, deleted, languages, methods
from pages.studies import published_studies, research_questions
from pages.widgets import actions, forms, jobs, session, text, uploads

_LABELS = {"name": "Study name", "language": "Language"}
_LANGUAGE = "new-language"
_GUESSING_RULES = {
    "": "As the table says",
    guessing_rules.FIXED: "Every pick made with no feedback",
    guessing_rules.STOP_AT_MISS: "A miss ended the answer",
}
_HUMAN_SOURCES = (
    ("Clues that I type", "human", "researcher"),
    ("Clues that I upload", "uploaded", "file"),
    ("Clues from crowdworkers", "crowd", "crowd"),
)


def show() -> None:
    lab = server().lab
    st.title("Studies", anchor=False)
    st.space("xxsmall")
    if research_questions.is_chosen():
        research_questions.plan_and_create(lab, _language())
        return
    if rows := lab.study_rows():
        _existing(lab, rows)
    else:
        st.write("Deal boards, collect clues, send guessers a link, and see which clues work.")
    deleted.show_bin()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("What do you want to know?", anchor=False)
        languages.picker(key=_LANGUAGE, label_visibility="collapsed", width=160, persist_state="session")
    research_questions.offer(create_pilot=partial(_create, lab, presets()["hutson"], ""))
    st.header("Repeat a published study, or start another way", anchor=False)
    tabs = st.tabs(["Preset", "Form", "Protocol file", "Table of clues", "Import answers"])
    for tab, body in zip(tabs, (_from_preset, _from_form, _from_file, _from_clues, _from_answers), strict=True):
        with tab, text.errors_shown():
            body(lab)
    st.header("Look at a finished study", anchor=False)
    published_studies.offer(lab)
    _demo(lab, offered=not any(row.kind == "demo" for row in rows))


def _existing(lab: Lab, rows: list[StudyRow]) -> None:
    stored = lab.answer_counts()
    for row in rows:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.study_line(row, f"{count(stored.get(row.id, 0), 'answer')} stored")
            if st.button("View", key=f"view-{row.id}"):
                page = "results" if row.id in stored else "boards"
                session.go_to("room" if lab.by_id(row.id).room.stage else page, row.id)


def _demo(lab: Lab, offered: bool) -> None:
    def make(progress: Progress) -> None:
        lab.create_demo(progress=progress)

    if offered and not jobs.is_running("demo"):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = "See a finished study. Its clues come from a model, and its guessers are simulated."
            st.write(f"{about} {methods.downloads(demo.downloads())}")
            if st.button("Create a demo study", icon=":material/play_arrow:"):
                jobs.start("demo", make)
                st.session_state["awaits_demo"] = True
    if jobs.watch("demo") and st.session_state.pop("awaits_demo", False):
        demos = [row for row in lab.study_rows() if row.kind == "demo"]
        session.go_to("results", demos[0].id)


def _from_preset(lab: Lab) -> None:
    preset = st.selectbox("Preset", list(presets()))
    text.plain(read_protocol(presets()[preset]).description)
    with st.form("preset", border=False):
        name = _name_input("preset", preset)
        if actions.button("Create study", in_form=True, type="primary"):
            # A teacher's screen may be on the projector already, and Boards would show the class every key.
            _create(lab, presets()[preset], name, then_page="launch" if preset == "classroom" else "boards")


def _from_form(lab: Lab) -> None:
    with st.form("form", border=False):
        name = _name_input("form", "study")
        left, middle, right = st.columns(3)
        boards = left.number_input("Boards", 1, limits.BOARDS, 10)
        number = middle.number_input("Targets for each clue", 1, 9, 2)
        seed = right.number_input("Seed", 0, 10**9, None, placeholder="Random")
        st.write("Conditions: where the clues come from.")
        chosen: list[dict[str, Any]] = []
        for label, condition, source in _HUMAN_SOURCES:
            if st.checkbox(label, value=source == "researcher"):
                chosen.append({"name": condition, "source": source})
        models = st.multiselect(
            "Clues from models", list(SPYMASTERS), ["pragmatic"], lambda name: methods.label(SPYMASTERS[name])
        )
        chosen += [{"name": model, "source": "model", "spymaster": model} for model in models]
        if actions.button("Create from form", in_form=True, type="primary"):
            if not chosen:
                raise LabError("Choose at least one source of clues.")
            fields = {"boards": {"count": boards}, "clues": {"number": number}, "conditions": chosen}
            _create(lab, fields, name, seed)


def _from_file(lab: Lab) -> None:
    upload = uploads.Upload("Protocol (.toml)", "protocol", max_upload_size=limits.PROTOCOL_MB)
    protocol = upload.shown(partial(read_protocol, language=_language()), reading_of, _language())
    name = _name_input("file", protocol.name if protocol else "The name in the protocol")
    if upload.button("Create from protocol") and protocol:
        _create(lab, protocol.model_dump(), name)


def _from_clues(lab: Lab) -> None:
    st.write(
        "One row for each clue, with the columns `words`, `team`, `condition`, `clue`, and `number` or `targets`. "
        "The boards, conditions and factors all come from it."
    )
    upload = uploads.Upload("Clues (CSV, Excel or Parquet)", "table-of-clues")
    preset = st.selectbox("Rules, texts and questions of the preset", _presets_of_single_turns())
    protocol = read_protocol(presets()[preset], _language())

    def read(origins: dict[str, str]) -> tuple[from_clues.TableDesign, clue_uploads.Upload] | None:
        def tried(data: bytes) -> tuple[from_clues.TableDesign, clue_uploads.Upload]:
            table = from_clues.read(data, protocol.language, origins)
            return table, from_clues.trial(protocol, table)

        return upload.read(tried, (preset, protocol.language, *origins.items()))

    found = clue_origins.read_and_ask(
        upload.id,
        read,
        of_unknown_origin=lambda tried: tried[1].of_unknown_origin,
        show=lambda tried: uploads.show(tried[1].reading),
    )
    shares = bool(found and found[0].distinct < len(found[0].cells)) and st.checkbox(
        "Show identical clues once, and credit the answers to every condition that gave them", True
    )
    stem = _stem(upload)
    name = _name_input("clues", stem or "The file's name") or stem
    if upload.button("Create from clues", is_waiting=found is None) and found:
        design = changed(protocol, {"description": "", "guessing": {"share_identical_clues": shares}})
        actions.carry_out(
            partial(forms.with_plain_errors, partial(lab.create_from_clues, design, found[0], name or None), _LABELS),
            lambda study: f"Created '{study.name}': {', '.join(found[1].reading.counts)}.",
            then_page="launch",
            then_study=lambda study: study.id,
        )


@cache
def _presets_of_single_turns() -> list[str]:
    return [name for name, path in presets().items() if read_protocol(path).games is None]


def _stem(upload: uploads.Upload) -> str:
    return upload.file.name.rpartition(".")[0][: limits.NAME_CHARS] if upload.file else ""


def _import_options() -> tuple[RuleOption, uploads.Upload]:
    with st.expander("Guessing rule, and shared clues"):
        left, right = st.columns(2)
        rule = left.selectbox("The answers' rule", list(_GUESSING_RULES), format_func=_GUESSING_RULES.__getitem__)
        most = right.text_input("Most picks allowed", placeholder="The clue's number; or 4, or number+1")
        credits = uploads.Upload(
            "A table of clues, to credit each answer to every condition that gave its clue",
            "credits",
            emptied_by="import",
        )
    return RuleOption(rule or None, most.strip() or None), credits


def _from_answers(lab: Lab) -> None:
    st.write("One row for each answer, with the columns `words`, `clue`, `guesses`, and `team` or `targets`.")
    upload = uploads.Upload(
        "Answers (CSV, Excel or Parquet), or a study's zip", "import", max_upload_size=limits.UNPACKED_MB
    )
    option, credits = _import_options()
    clues = credits.file.getvalue() if credits.file else None

    def reader(option: RuleOption) -> Callable[[bytes], StudyFile]:
        return partial(lab.read_import, option=option, clues=clues, language=_language(), skip_bad_rows=True)

    try:
        upload.read(reader(option), (option, credits.id, _language()))
    except WhichRuleError:
        rule = st.radio(
            "Under which rule did people guess?",
            [guessing_rules.FIXED, guessing_rules.STOP_AT_MISS],
            None,
            _GUESSING_RULES.__getitem__,
            key=f"rule-{upload.id}",
        )
        option = replace(option, rule=rule)
    except LabError:
        pass  # shown below
    read = upload.shown(reader(option), lambda file: file.reading, (option, credits.id, _language()))
    stem = _stem(upload)
    name = _name_input("import", stem or "The file's name") or stem or "imported"
    skip = st.checkbox("Skip rows that cannot be used")
    if upload.button("Import", about=(option, credits.id, _language())) and read:
        if read.reading.unusable and not skip:
            raise BadRowsError(read.reading.unusable)
        actions.carry_out(
            partial(forms.with_plain_errors, partial(lab.store_import, read, name), _LABELS),
            lambda imported: " ".join(imported.messages()),
            then_page="results",
            then_study=lambda imported: imported.study.id,
        )


def _create(
    lab: Lab, protocol: Source | Mapping[str, Any], name: str, seed: int | None = None, then_page: str = "boards"
) -> None:
    create = partial(lab.create, protocol, name=name or None, seed=seed, language=_language())
    actions.carry_out(
        partial(forms.with_plain_errors, create, _LABELS),
        lambda study: f"Created '{study.name}'.",
        then_page=then_page,
        then_study=lambda study: study.id,
    )


def _language() -> str | None:
    """The language chosen for new studies. None for English, so that a protocol or a zip keeps its own."""
    chosen = codes.checked(st.session_state.get(_LANGUAGE) or codes.ENGLISH)
    return None if chosen == codes.ENGLISH else chosen


def _name_input(form: str, placeholder: str) -> str:
    return st.text_input("Study name", max_chars=limits.NAME_CHARS, placeholder=placeholder, key=f"{form}-name").strip()
