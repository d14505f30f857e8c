"""Prints the lowest version that we allow of each dependency, as constraints for pip."""

import re
import tomllib
from pathlib import Path

extras = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
required = Path("requirements.txt").read_text(encoding="utf-8").splitlines()
for requirement in [*required, *extras["decks"], *extras["llm"]]:
    bound = re.match(r"([\w-]+)>=([0-9.]+)", requirement)
    if not bound:
        raise SystemExit(f"'{requirement}' needs a lowest version.")
    print(f"{bound[1]}=={bound[2]}")
