"""The tournament command."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from codenames_core.cli.models import VectorsOption
from codenames_core.cli.terminal import ShowProgress
from codenames_core.errors import LabError

NamesOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Repeat it for more. Default: all that cost nothing and call no server."),
]


def tournament(
    spymaster: NamesOption = None,
    guesser: NamesOption = None,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="Games for each pair.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="Deals the boards, and seeds the random methods.")] = 0,
    vectors: VectorsOption = None,
    guesser_vectors: Annotated[
        list[str] | None, typer.Option(metavar="NAME_OR_PATH", help="Default: the same as --vectors.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="METHOD.KEY=VALUE", help="A parameter. Repeat it for more.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each pair.")] = False,
) -> None:
    """Play every spymaster with every guesser over seeded games."""
    from codenames_core.players.base import Context
    from codenames_core.players.registry import GUESSERS, SPYMASTERS
    from codenames_core.players.seats import Team
    from codenames_core.players.settings import parse_settings
    from codenames_core.tools.tournament import as_text, run

    givers = list(dict.fromkeys(map(str.lower, spymaster or SPYMASTERS.free())))
    pickers = list(dict.fromkeys(map(str.lower, guesser or GUESSERS.free())))
    parameters, progress = parse_settings(settings or (), depth=3), ShowProgress()
    for name, method_parameters in parameters.items():
        if name not in (*givers, *pickers) or not isinstance(method_parameters, dict):
            raise LabError(f"--set takes METHOD.KEY=VALUE, such as somers.c=3, and no method '{name}' is playing.")
    contexts = Context(vectors, seed, progress), Context(guesser_vectors or vectors, seed, progress)
    teams = [
        Team(SPYMASTERS.build(giver, parameters.get(giver)), GUESSERS.build(picker, parameters.get(picker)), *contexts)
        for giver in givers
        for picker in pickers
    ]
    standings = run(teams, games, seed, progress)
    print("\n".join(json.dumps(asdict(standing)) for standing in standings) if as_json else as_text(standings))
