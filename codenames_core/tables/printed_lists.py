"""Lists as programs print them into a cell: Python, NumPy, JSON, R and SQL."""

import ast
import json
import re
import warnings
from contextlib import suppress

_WRAPPED = re.compile(
    r"""(?:np\.)?array\(\[(.*)\](?:,\s*dtype=[^()]*)?\) | \[(.*)\] | \{(.*)\} | (?:c|list)\((.*)\)
        | \(\s*((?:['"].*)?)\) | (?:set\(\)|character\(0\))()""",
    re.VERBOSE | re.DOTALL,
)
_ITEM = re.compile(
    r"""(?: (?:np\.str_\()? (?P<quoted> '(?:\\.|[^'\\])*+' | "(?:\\.|[^"\\])*+" ) \)?
          | (?P<missing> None | null | NULL | NA | nan | NaN | <NA> ) (?= \s*+ (?:[,'"]|$|None|nan) )
          | (?P<bare> [^\s,'"][^,]*+ )
        ) [\s,]*+""",
    re.VERBOSE,
)


def items(cell: str) -> list[str] | None:
    """None if the cell is no such list. A missing item is empty."""
    wrapped = _WRAPPED.fullmatch(cell)
    if not wrapped:
        return None
    inside = wrapped[wrapped.lastindex or 1].strip()
    found, place = [], 0
    while place < len(inside):
        if not (item := _ITEM.match(inside, place)):
            return None
        found.append(item)
        place = item.end()
    if any(item["quoted"] for item in found):
        return [_unquoted(item["quoted"]) if item["quoted"] else item["bare"] or "" for item in found]
    # Where no item has quotes, NULL may be a word.
    return [word for item in found for word in (item["bare"] or item["missing"]).split("|")]


def _unquoted(quoted: str) -> str:
    if "\\" in quoted:
        with suppress(ValueError):
            return str(json.loads(quoted))
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(quoted))
    return quoted[1:-1]
