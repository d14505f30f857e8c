"""Set a guesser or a spymaster beside real people, on answers that they have already given."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from codenames_core.errors import LabError
from codenames_core.players import GUESSERS, SPYMASTERS, Context, Listener, Player
from codenames_core.progress import Progress
from codenames_core.reporting import plan
from codenames_core.study import Study
from codenames_core.tables import published
from codenames_core.tools import benchmark
from codenames_core.web import server
from pages.panels import methods
from pages.widgets import actions, documents, jobs, session, text, uploads

_ROLES: dict[benchmark.Role, str] = {
    "guesser": "Answers the clues that people answered",
    "spymaster": "Clues the boards and targets that people had",
}


@dataclass(frozen=True)
class _Data:
    """The answers that the form asks for: published sets by name, studies by id, and a file with its name."""

    role: benchmark.Role
    sources: Sequence[str | int | tuple[str, bytes]]

    def read(self, progress: Progress) -> list[benchmark.PeoplesAnswers]:
        answers = []
        for done, source in enumerate(self.sources):
            progress(done / len(self.sources), "Reading people's answers")
            if isinstance(source, tuple):
                answers.append(benchmark.PeoplesAnswers.read(source[1], self.role, name=source[0]))
            else:
                named = server().lab.by_id(source) if isinstance(source, int) else source
                answers.append(benchmark.PeoplesAnswers.read(named, self.role))
        return answers


@st.cache_resource
def _outcomes() -> dict[Hashable, benchmark.Outcome]:
    """Each researcher's latest, by its job. It outlasts a reload, since it may have been paid for."""
    return {}


def show() -> None:
    st.title("Benchmark", anchor=False)
    text.styles("models.css")
    st.write("See how a model stands against real people, before you pay anyone.")
    methods.plugin_problems()
    job = ("benchmark", session.researcher())
    with text.errors_shown():
        entrant, data, our_vectors = _form()
        if not jobs.is_running(job):
            _offer_run(job, entrant, data, our_vectors)
    jobs.watch(job)
    if (outcome := _outcomes().get(job)) and not jobs.is_running(job):
        _show(outcome)


def _form() -> tuple[benchmark.Entrant, _Data, Sequence[str]]:
    captions = list(_ROLES.values())
    role = st.radio("Role", list(_ROLES), 0, str.capitalize, captions=captions, **session.kept("benchmark-role"))
    kinds = GUESSERS if role == "guesser" else SPYMASTERS
    key = f"benchmark-{role}"
    name = st.selectbox("Model", list(kinds), 0, lambda one: methods.label(kinds[one]), width=320, **session.kept(key))
    kind: type[Player] = kinds[name]
    text.plain(methods.summary(kind), quiet=True)
    sources: list[str | int | tuple[str, bytes]] = list(_chosen_data(role))
    with st.expander("Parameters, vectors and a file", kind.costly, icon=":material/tune:"):
        parameters = methods.parameters(kind, f"{key}-{name}")
        vectors = methods.vectors("The model's vectors", f"{key}-vectors", ()) if kind.uses_vectors else ()
        whose = "baselines'" if role == "guesser" else "judge's"
        our_vectors = methods.vectors(f"The {whose} vectors", f"{key}-ours", ())
        text.plain("Leave vectors empty for the defaults.", quiet=True)
        if file := uploads.kept_file("A table of people's answers, or a study's zip", "benchmark-file"):
            sources.append((file.name, file.getvalue()))
    if not sources:
        raise LabError("Choose some answers of people.")
    return benchmark.Entrant(role, name, parameters, vectors), _Data(role, sources), our_vectors


def _chosen_data(role: benchmark.Role) -> list[str | int]:
    lab = server().lab
    with_answers = lab.answer_counts()
    names: dict[str | int, str] = {published.PREFIX + name: published.PREFIX + name for name in published.every()}
    names |= {row.id: row.name for row in lab.study_rows() if row.id in with_answers and row.kind != "demo"}
    return st.multiselect(
        "People's answers",
        list(names),
        benchmark.usual_sources(role),
        names.__getitem__,
        help="A published set is downloaded from its authors the first time that you use it.",
        select_all=False,
        **session.kept("benchmark-data", role),
    )


def _offer_run(job: Hashable, entrant: benchmark.Entrant, data: _Data, our_vectors: Sequence[str]) -> None:
    """For a model that costs money, the answers are read first, so that the button can say how much."""
    method = entrant.method()
    try:
        method.check_complete()
    except LabError as error:
        text.plain(f"To run this model, set it up under its parameters: {error}")
        return
    answers, costs, is_afresh = None, [], False
    if method.costly:
        answers = jobs.result((job, "data"), data, data.read)
        if answers is None:
            return
        if benchmark.Moves(entrant).made:
            is_afresh = st.checkbox("Run afresh, without the moves that earlier runs paid for")
        costs.append(benchmark.Benchmark(entrant, answers, our_vectors, is_afresh).spending())
    downloads = method.downloads(Context(entrant.vectors)) | Listener().downloads(Context(our_vectors))
    text.plain(methods.downloads(downloads), quiet=True)
    outcomes = _outcomes()

    def run(progress: Progress) -> None:
        task = benchmark.Benchmark(entrant, answers or data.read(progress), our_vectors, is_afresh)
        outcomes[job] = server().lab.runner(task, progress)

    if methods.agreed("Run the benchmark", costs, "benchmark"):
        jobs.start(job, run)
        st.rerun()


def _show(outcome: benchmark.Outcome) -> None:
    text.heading(outcome.title)
    text.plain(" ".join(outcome.notes), quiet=True)
    overview, *details = outcome.sections()
    renderer = documents.Renderer()
    renderer.sections([overview])
    if outcome.results[0].role == "spymaster":
        with st.container(border=True), text.errors_shown():
            _offer_study(outcome)
    renderer.sections(details)
    session.file_button("Download the report", outcome.report, "benchmark.html")


def _offer_study(outcome: benchmark.Outcome) -> None:
    text.plain(
        "A study settles it. This makes a draft in which new guessers get these clues and the people's, on the same "
        "boards. The planner sizes it, and nobody has to write a clue."
    )
    names = [result.data for result in outcome.results]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        data = st.selectbox("People's clues from", names, width=280) if len(names) > 1 else names[0]
        is_wanted = actions.button("Test it on people", about=(id(outcome), data), type="primary")
    if is_wanted:
        make = partial(outcome.test_on_people, server().lab, data=data)
        actions.carry_out(make, _made, then_page="launch", then_study=lambda study: study.id)


def _made(study: Study) -> str:
    sized = study.plan()
    return " ".join([f"Created '{study.name}'.", plan.headline(sized), *plan.findings(sized)])
