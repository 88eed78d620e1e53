"""The command and `compare_columns`, each timed as a whole process. It needs Linux."""

import compileall
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import duckdb
from timing import best_seconds, print_table

import n4m_metrics as nm

EXAMPLES = Path(__file__).parents[1] / "examples"
COMMAND = ["-m", "n4m_metrics", "--format", "json"]

PANDAS = """
import sys, pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
rows = pd.read_csv(sys.argv[1]).merge(pd.read_csv(sys.argv[2]), on=sys.argv[3])
truth, guess = (pd.factorize(rows.iloc[:, at])[0] for at in (1, 2))
normalized_mutual_info_score(truth, guess)
print(adjusted_rand_score(truth, guess))
"""
GROUP_BY = """
import duckdb
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql("SELECT truth, guess, count(*) FROM 'rows.parquet' GROUP BY ALL").fetchnumpy()
"""
COMPARE_COLUMNS = """
import duckdb, n4m_metrics as nm
duckdb.sql("SET enable_progress_bar = false")
rows = duckdb.read_parquet("rows.parquet")
print(nm.compare_columns(rows, "truth", "guess")["adjusted_rand_index"])
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    @property
    def ari(self) -> float:
        found = json.loads(self.printed)
        return found[0]["adjusted_rand_index"] if isinstance(found, list) else found


def once(folder: str, arguments: list[str]) -> Run:
    # A child starts with its parent's peak memory, so a fresh small process must be the parent.
    measure = (
        "import os, sys, time; start = time.perf_counter();"
        "_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0);"
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024); sys.exit(status != 0)"
    )
    words = [sys.executable, "-c", measure, sys.executable, *arguments]
    *printed, last = subprocess.check_output(words, cwd=folder, text=True).splitlines()
    return Run(*map(float, last.split()), "".join(printed))


def best(folder: str, jobs: list[list[str]], repeats: int = 3) -> list[Run]:
    """Taking turns, so that a slow spell of the machine hits all alike."""
    # As pip does for every package that it installs, but not for an editable one.
    compileall.compile_dir(Path(nm.__file__).parent, quiet=1)
    rounds = [[once(folder, job) for job in jobs] for _ in range(repeats)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def write(folder: str, name: str, query: str) -> None:
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute(f"COPY ({query}) TO ?", [f"{folder}/{name}"])


def guess(clusters: int) -> str:
    """Agrees with `truth` on four rows in five."""
    return f"CASE WHEN hash(range, 1) % 5 = 0 THEN hash(range, 2) % {clusters} ELSE truth END"


def text_files() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        cases = {"60 rows": [str(EXAMPLES / "cell_types.csv"), str(EXAMPLES / "clusters.csv")]}
        for clusters in (30, 500_000):
            names = [f"truth{clusters}.csv", f"guess{clusters}.csv"]
            cases[f"2M rows, {clusters:,} clusters"] = names
            items = f"""(SELECT range, printf('cell_%010d', range) AS cell,
                hash(range) % {clusters} AS truth FROM range(2000000))"""
            write(folder, names[0], f"SELECT cell, 'type_' || truth AS label FROM {items}")
            shuffled = f"{items} ORDER BY hash(range, 3)"
            write(folder, names[1], f"SELECT cell, {guess(clusters)} AS cluster FROM {shuffled}")
        for case, names in cases.items():
            ours, peer = best(folder, [[*COMMAND, *names], ["-c", PANDAS, *names, "cell"]])
            assert math.isclose(ours.ari, peer.ari, abs_tol=1e-9)
            rows.append([case, *cells(ours), *cells(peer), f"{peer.seconds / ours.seconds:.1f}x"])
    print_table(
        ["two CSV files", "ours, s", "MB", "pandas and scikit-learn, s", "MB", "ratio"], rows
    )


def cells(run: Run) -> list[str]:
    return [f"{run.seconds:.2f}", f"{run.megabytes:,.0f}"]


def within_a_process(path: str) -> tuple[float, float]:
    """The seconds for `compare_columns` and for its GROUP BY, once all is imported."""
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        rows = connection.read_parquet(path)
        return (
            best_seconds(lambda: nm.compare_columns(rows, "truth", "guess").scores("purity"), 4),
            best_seconds(lambda: rows.aggregate("truth, guess, count(*)").fetchnumpy(), 4),
        )


def parquet(rows: int = 10**8) -> None:
    jobs = {
        "DuckDB's GROUP BY alone": ["-c", GROUP_BY],
        "the command": [*COMMAND, "rows.parquet:truth", "rows.parquet:guess"],
        "`compare_columns`": ["-c", COMPARE_COLUMNS],
    }
    with tempfile.TemporaryDirectory() as folder:
        items = f"SELECT range, (hash(range) % 100)::INTEGER AS truth FROM range({rows})"
        write(folder, "rows.parquet", f"SELECT truth, ({guess(100)})::INTEGER guess FROM ({items})")
        runs = best(folder, [*jobs.values()], repeats=5)
        ours, engine = within_a_process(f"{folder}/rows.parquet")
    assert runs[1].ari == runs[2].ari
    print_table(
        [f"{rows:,} Parquet rows", "s", "MB", "ratio"],
        [
            [name, *cells(run), f"{run.seconds / runs[0].seconds:.2f}x"]
            for name, run in zip(jobs, runs, strict=True)
        ],
    )
    print_table(
        ["within a process", "s", "GROUP BY, s", "ratio"],
        [["`compare_columns`", f"{ours:.2f}", f"{engine:.2f}", f"{ours / engine:.2f}x"]],
    )


def run() -> None:
    text_files()
    parquet()
