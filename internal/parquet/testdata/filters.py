"""Checks that filters on table.parquet find the rows that truth.json says they should."""

import json
import operator
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow.dataset as ds
import pyarrow.parquet as pq

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


def check(what: str, got: Any, want: Any) -> None:
    if not np.array_equal(got, want):
        sys.exit(f"{what}: found {len(got)} rows, and there are {len(want)}")


def check_column(path: str, name: str, cells: list[Any]) -> None:
    def from_duckdb(condition: str, *values: Any) -> Any:
        query = f'SELECT "row" FROM read_parquet(?) WHERE "{name}" {condition} ORDER BY 1'
        return duckdb.execute(query, [path, *values]).fetchnumpy()["row"]

    def from_arrow(condition: Any) -> Any:
        return ds.dataset(path).to_table(["row"], filter=condition)["row"].to_numpy()

    nulls = [row for row, cell in enumerate(cells) if cell is None]
    check(f"DuckDB, {name} is null", from_duckdb("IS NULL"), nulls)
    check(f"pyarrow, {name} is null", from_arrow(ds.field(name).is_null()), nulls)
    given_rows = np.flatnonzero([cell is not None for cell in cells])
    given = np.array(cells, dtype=object)[given_rows]
    values = sorted(set(given))
    for value in {*values[:1], *values[-1:], *values[len(values) // 2 :][:1]}:
        for sign, compare in OPERATORS.items():
            what = f"{name} {sign} {value!r}"
            want = given_rows[compare(given, value)]
            frame = pd.read_parquet(path, columns=["row"], filters=[(name, sign, value)])
            check(f"pandas, {what}", frame["row"], want)
            check(f"DuckDB, {what}", from_duckdb(f"{sign} ?", value), want)
            check(f"pyarrow, {what}", from_arrow(compare(ds.field(name), value)), want)


def main(folder: Path) -> None:
    path = str(folder / "table.parquet")
    rows = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    table = pq.read_table(path, page_checksum_verification=True)
    for name, cells in zip(table.column_names, zip(*rows, strict=True), strict=True):
        if table[name].to_pylist() != list(cells):
            sys.exit(f"pyarrow reads other values of {name}")
        check_column(path, name, list(cells))
    pq.write_table(table, folder / "arrow.parquet", compression="zstd")
    duckdb.read_parquet(path).write_parquet(str(folder / "duckdb.parquet"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
