"""Run a JSON list of queries in DuckDB, and print the rows of each."""

import json
import sys

import duckdb

# The tables are tiny, so more threads would only spin.
connection = duckdb.connect(config={"threads": 1})


def rows(query: str) -> list[dict[str, object]]:
    """Return the rows of all the statements in a query."""
    found: list[dict[str, object]] = []
    for statement in connection.extract_statements(query):
        try:
            answer = connection.execute(statement)
            columns = [column[0] for column in answer.description]
            found += [dict(zip(columns, row, strict=True)) for row in answer.fetchall()]
        except duckdb.Error as error:
            sys.exit(f"{error}\n{statement.query}")
    return found


json.dump([rows(query) for query in json.load(sys.stdin)], sys.stdout, allow_nan=False)
