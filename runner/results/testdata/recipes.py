"""Runs the Python and SQL recipes of a page, and checks the row count that each states."""

import re
import sys
from pathlib import Path
from typing import Any

import duckdb


def main(page: str) -> None:
    variables: dict[str, Any] = {}
    recipes = re.findall(r"```(python|sql)\n(.*?(\d+) rows)\n```", page, re.DOTALL)
    if len(recipes) != page.count("```python") + page.count("```sql"):
        sys.exit("a recipe does not end by stating its number of rows")
    for language, code, rows in recipes:
        if language == "sql":
            variables["result"] = duckdb.sql(code).df()
        else:
            exec(code, variables)
        if len(variables["result"]) != int(rows):
            sys.exit(f"{code}\ngave\n{variables['result']}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text(encoding="utf-8"))
