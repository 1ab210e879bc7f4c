"""Run a JSON list of queries in DuckDB, and print the rows of each."""

import json
import sys

import duckdb


def rows(query: str) -> list[dict[str, object]]:
    """Return the rows of all the statements in a query."""
    found: list[dict[str, object]] = []
    for statement in duckdb.extract_statements(query):
        try:
            answer = duckdb.sql(statement.query)
            found += [dict(zip(answer.columns, row, strict=True)) for row in answer.fetchall()]
        except duckdb.Error as error:
            sys.exit(f"{error}\n{statement.query}")
    return found


json.dump([rows(query) for query in json.load(sys.stdin)], sys.stdout, allow_nan=False)
