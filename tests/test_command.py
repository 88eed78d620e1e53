"""The command's pairing, options and output."""

import csv
import io
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import CLUSTERS, IDS, SHUFFLE, TYPES, expected, lines, run_fixture, write  # noqa: F401

import n4m_metrics as nm
from n4m_metrics.__main__ import main
from n4m_metrics._command import progress

ROOT = Path(__file__).parents[1]


def test_an_id_in_only_one_file(run):
    write("b.csv", lines([*IDS[2:], "extra"], [*CLUSTERS[2:], 1]))
    assert "a.csv has 2 ids that b.csv lacks, such as 'cell_00'" in run.error("a.csv", "b.csv")
    assert "b.csv has 1 id that a.csv lacks, such as 'extra'" in run.error(
        "a.csv", "b.csv", "--missing", "predicted=noise"
    )
    found = run.scores("a.csv", "b.csv", "--missing", "drop", "--missing", "predicted=noise")
    assert found == expected(TYPES, [None, None, *CLUSTERS[2:]], missing="noise")
    assert "a.csv has 2 ids that b.csv lacks" in run.text("a.csv", "b.csv", "--missing", "drop")


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        ([*IDS[:11], IDS[3]], "b.csv has 1 repeated id, such as 'cell_03'"),
        ([*IDS[:10], "x", "x"], "b.csv has 1 repeated id, such as 'x'"),
        ([*IDS[:11], ""], "b.csv has 1 row with no id"),
        ([name.upper() for name in IDS], "share no id"),
    ],
)
@pytest.mark.parametrize("column", ["", ":k"])
def test_faults_in_ids_that_no_option_excuses(run, ids, cause, column):
    write("b.csv", lines(ids, CLUSTERS, header="cell,k"))
    assert cause in run.error("a.csv", f"b.csv{column}", "--missing", "drop")


def test_repeats_on_both_sides_are_not_multiplied_out(run):
    """The whole join would have 10**10 rows."""
    text = lines(["same"] * 100_000, range(100_000), header="id,label")
    assert "1 repeated id" in run.error(write("a.csv", text), write("b.csv", text))


def test_two_columns_whose_first_repeats(run):
    write("both.csv", lines(TYPES, CLUSTERS, header="truth,guess"))
    write("b.txt", lines(CLUSTERS))
    for other in ("both.csv", "a.csv", "b.txt"):
        assert "its columns are 'truth', 'guess'" in run.error("both.csv", other)
    assert run.scores("both.csv:truth", "both.csv:guess") == expected()
    assert run.scores("both.csv:guess", "./both.csv:truth") == expected(CLUSTERS, TYPES)
    assert run.scores("both.csv:truth", "b.txt") == expected()


def test_ids_are_never_passed_over(run):
    write("b.txt", lines(CLUSTERS))
    assert "a.csv has ids in 'id' and b.txt has none" in run.error("a.csv", "b.txt")
    assert run.scores("a.csv", "b.txt", "--align", "position") == expected()
    assert run.scores("a.csv:type", "b.csv:cluster") == expected()

    write("a.csv", lines(TYPES, IDS, header="type,cell"))
    write("b.csv", lines(CLUSTERS, IDS, header="k,cell", order=SHUFFLE))
    assert "a column 'cell' that looks like ids" in run.error("a.csv:type", "b.csv:k")
    assert run.scores("a.csv", "b.csv", "--id", "cell") == expected()
    for name in ("a.csv", "b.csv"):
        pd.read_csv(name).to_csv(name)
    assert "a column 'cell' that looks like ids" in run.error("a.csv:type", "b.csv:k")


def test_random_files_against_a_join_in_python(run, rng):
    for _ in range(10):
        sides = [
            {
                f"{at:04}": int(rng.integers(9))
                for at in rng.permutation(400)[: rng.integers(300, 400)]
            }
            for _ in range(2)
        ]
        for name, labels in zip(("a.csv", "b.csv"), sides, strict=True):
            header = "id,label" if rng.random() < 0.5 else None
            write(
                name,
                lines(labels, labels.values(), header=header).replace(",", rng.choice([*",; \t"])),
            )
        ids = [*(sides[0] | sides[1])]
        missing = str(rng.choice(["drop", "noise"]))
        right = expected(*([side.get(key) for key in ids] for side in sides), missing=missing)
        assert run.scores("a.csv", "b.csv", "--missing", missing) == right


def test_measures(run):
    right = nm.compare(TYPES, CLUSTERS).scores(average="arithmetic")
    files = {"reference": "a.csv", "predicted": "b.csv", "n": 12}
    rows = run.rows("a.csv", "b.csv", "--measure", "all", "--average", "arithmetic")
    assert rows == [files | right]
    for words in (["purity,pair_f1"], ["purity", "pair_f1"], ["purity", "--measure", "pair_f1"]):
        rows = run.rows("--measure", *words, "a.csv", "b.csv")
        assert rows == [files | {name: right[name] for name in ("purity", "pair_f1")}]


def test_noise_and_drop(run):
    found = run.scores("a.csv", "b.csv", "--noise", "-1", "--noise", "10", "--drop", "B cell")
    assert found == expected(noise={"predicted": [-1, 10]}, drop={"reference": "B cell"})


def test_weights(run):
    weights = np.arange(12) % 4
    write("a.csv", lines(IDS, TYPES, weights, header="id,type,count"))
    write("w.csv", lines(IDS, weights, order=SHUFFLE[::-1]))
    assert run.scores("a.csv", "b.csv", "--weights", "count") == expected(weights=weights)
    assert run.scores("a.csv:type", "b.csv", "--weights", "w.csv") == expected(weights=weights)
    for bad in ("-1", "0.5", "", "inf", "many"):
        write("w.csv", lines(IDS, [bad, *[1] * 11], header="id,count"))
        assert "a whole number, 0 or more" in run.error("a.csv:type", "b.csv", "--weights", "w.csv")


def test_groups(run):
    batches = np.array(["y", "x"] * 6)
    types, clusters = np.array(TYPES), np.array(CLUSTERS)
    right = [
        {"group": batch} | expected(types[batches == batch], clusters[batches == batch])
        for batch in "xy"
    ]
    write("a.csv", lines(IDS, TYPES, batches, header="id,type,batch"))
    write("b.csv", Path("b.csv").read_text() + "extra,1\n")
    for name, values in (("types", types), ("clusters", clusters), ("batches", batches)):
        np.save(name, values)
    for words in (
        ("a.csv", "b.csv", "--by", "batch", "--missing", "drop", "--plot", "groups.svg"),
        ("types.npy", "clusters.npy", "--by", "batches.npy"),
    ):
        assert run.rows(*words) == [
            {"reference": words[0], "predicted": words[1]} | r for r in right
        ]
    assert "no group to 1 item" in run.error(
        "a.csv", "b.csv", "--by", "batch", "--missing", "noise"
    )


def test_text_begins_with_what_was_read(run):
    write("c.txt", lines(IDS, CLUSTERS, delimiter="\t"))
    shown = run.text("a.csv", "b.csv", "c.txt").splitlines()
    assert shown[0].startswith("a.csv: comma-separated, header on line 1, 12 rows, columns 'id', ")
    assert shown[3].startswith("c.txt: tab-separated, no header, 12 rows")
    assert shown[-1].split()[:3] == ["c.txt", "12", f"{expected()['adjusted_rand_index']:.4f}"]


def test_undefined_scores(run):
    words = write("apart.txt", "1\n2\n"), "apart.txt", "--measure", "pair_precision"
    assert run.rows(*words)[0]["pair_precision"] is None
    assert run.text(*words, "--format", "csv").splitlines()[1] == "apart.txt,apart.txt,2,"
    assert run.text(*words).endswith("undefined\n")


def test_clusters(run):
    rows = run.rows("a.csv", "b.csv", "--clusters", "--side", "predicted")
    right = nm.compare(TYPES, CLUSTERS).clusters("predicted")
    assert {name: [row[name] for row in rows] for name in right} == {
        name: list(values) for name, values in right.items()
    }


def test_labels_stay_text(run):
    labels = ["=1+1", "+x", "-x", "@x", "a;=1", "-1", "\x1b[2J"]
    write("=.csv", lines(range(7), labels, header="id,label"))
    shown = run.text("=.csv", "=.csv", "--clusters", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(shown)))
    assert {row["label"] for row in rows} == {"'=1+1", "'+x", "'-x", "'@x", *labels[4:]}
    assert rows[0]["reference"] == "'=.csv"
    assert '"a;=1"' in shown
    assert "\x1b" not in run.text("=.csv", "=.csv", "--clusters")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required: PREDICTED"),
        ("c.csv", "there is no file 'c.csv'"),
        ("b.csv:k", "b.csv has no column 'k'; its columns are 'id', 'cluster'"),
        ("b.csv --id cell", "a.csv has no column 'cell'"),
        ("b.csv --by batch", "no column or file 'batch'"),
        ("b.csv --measure ari", "adjusted_rand_index"),
        ("b.csv --missing ignore", "--missing is one of error, drop, noise"),
        ("b.csv --noise predicted=none", "could never match"),
        ("b.csv --drop NA", "pass --missing drop"),
        ("b.csv --iou 0.5", "--iou needs --objects"),
        ("b.csv --plot figure", "ends in .png"),
        ("b.csv --encoding klingon", "unknown encoding"),
        ("b.csv --fast", "unrecognized arguments"),
    ],
)
def test_mistakes(run, words, cause):
    assert cause in run.error("a.csv", *words.split())


def test_without_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert "needs duckdb: pip install 'n4m-metrics[cli]'" in run.error("a.csv", "b.csv")


@pytest.mark.parametrize(
    ("option", "shown"), [("--version", nm.__version__), ("--help", "examples:")]
)
def test_version_and_help(option, shown, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([option])
    assert shown in capsys.readouterr().out


def test_as_a_process_it_leaves_nothing_and_imports_little(run, tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "n4m_metrics", "a.csv", "b.csv"],
        env=os.environ | {"TMPDIR": str(tmp_path), "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"duckdb", "pandas", "pyarrow", "h5py", "zarr", "PIL"} == {"duckdb"}
    assert done.stdout == run.text("a.csv", "b.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.csv"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_progress_on_a_terminal(monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with open(terminal, "w") as stderr, open(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stderr)
        line = progress.Progress(lambda: 42.0)
        line.show("reading a.csv")
        with line:
            assert b"42% reading a.csv" in shown.read(100)
        assert shown.read(100).endswith(b"\r\x1b[K")


def test_the_sample_files_are_what_their_script_writes(tmp_path):
    runpy.run_path(str(ROOT / "examples" / "make_sample_files.py"))["main"](tmp_path)
    for name in ("cell_types.csv", "clusters.csv"):
        assert (tmp_path / name).read_text() == (ROOT / "examples" / name).read_text()


def test_the_pages_show_what_is_printed(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    pages = "".join(Path(page).read_text("utf-8") for page in ("README.md", "docs/command.md"))
    shown = re.findall(r"^\$ n4m-metrics (.*)\n([^`$]*)", pages, re.MULTILINE)
    assert shown
    for words, printed in shown:
        assert run.text(*words.split()) == printed
