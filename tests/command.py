"""Runs the command in this process, on files in the current folder."""

import json
from pathlib import Path

import pytest

import n4m_metrics as nm
from n4m_metrics.__main__ import main

IDS = [f"cell_{number:02}" for number in range(12)]
TYPES = ["T cell"] * 5 + ["B cell"] * 4 + ["NK cell"] * 3
CLUSTERS = [0, 0, 0, 1, -1, 1, 1, 1, -1, 2, 2, 10]
SHUFFLE = [7, 2, 11, 0, 5, 9, 3, 10, 1, 8, 6, 4]
MEASURES = ["adjusted_rand_index", "normalized_mutual_info", "clustering_accuracy"]


def expected(reference=TYPES, predicted=CLUSTERS, **keywords):
    comparison = nm.compare(reference, predicted, **keywords)
    return {"n": comparison.n, **comparison.scores(MEASURES)}


def lines(*columns, header=None, order=None, delimiter=","):
    rows = [delimiter.join(map(str, row)) for row in zip(*columns, strict=True)]
    rows = rows if order is None else [rows[at] for at in order]
    return "".join(f"{row}\n" for row in ([header] if header else []) + rows)


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


class Command:
    """Starts with a clean reference, a.csv, and a prediction in another order, b.csv."""

    def __init__(self, capture):
        self._capture = capture
        write("a.csv", lines(IDS, TYPES, header="id,type"))
        write("b.csv", lines(IDS, CLUSTERS, header="id,cluster", order=SHUFFLE))

    def text(self, *words):
        status = main(words)
        out, err = self._capture.readouterr()
        assert (status, err) == (0, "")
        return out

    def rows(self, *words):
        return json.loads(self.text(*words, "--format", "json"), parse_constant=pytest.fail)

    def scores(self, *words):
        (row,) = self.rows(*words)
        return {name: row[name] for name in ("n", *MEASURES)}

    def error(self, *words):
        status = main(words)
        out, err = self._capture.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err


@pytest.fixture(name="run")
def run_fixture(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    return Command(capfd)
