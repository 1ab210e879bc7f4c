"""Runs the Python and SQL recipes of a page, and checks the row count and any output that each shows."""

import re
import sys
from pathlib import Path
from typing import Any

import duckdb


def main(page: str) -> None:
    variables: dict[str, Any] = {}
    recipe = r"```(python|sql)\n(.*?(\d+) rows)\n```(?:\n\n```text\n(.*?)```)?"
    recipes = re.findall(recipe, page, re.DOTALL)
    if len(recipes) != page.count("```python") + page.count("```sql"):
        sys.exit("a recipe does not end by stating its number of rows")
    for language, code, rows, shown in recipes:
        if language == "sql":
            variables["result"] = duckdb.sql(code).df()
        else:
            exec(code, variables)
        result = variables["result"]
        if len(result) != int(rows) or (shown and shown.split() != str(result).split()):
            sys.exit(f"{code}\ngave\n{result}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text(encoding="utf-8"))
