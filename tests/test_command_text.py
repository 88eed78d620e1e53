"""Text files as people save them give the score of clean ones, or a message with the cause."""

import gzip
import os
import threading
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import CLUSTERS, IDS, SHUFFLE, TYPES, expected, lines, run_fixture, write  # noqa: F401


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines())


def insert(at, line):
    def change(text):
        rows = text.splitlines(keepends=True)
        return "".join([*rows[:at], line, *rows[at:]])

    return change


def quoted(delimiter):
    return each_line(lambda line: delimiter.join(f'"{cell}"' for cell in line.split(",")))


ANY_FILE = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 4),
    "no last line end": str.rstrip,
    "blank lines at the end": lambda text: text + "\n\n",
    "blank lines at the top": lambda text: "\n\n" + text,
    "quotes": quoted(","),
    "padding": each_line(lambda line: f" {line.replace(',', ' , ')} "),
    "no header": lambda text: text.partition("\n")[2],
    "mark and no header": lambda text: "\ufeff" + text.partition("\n")[2],
    "comments": insert(0, "# made by a tool, today\n# k = 3\n"),
    "comment with a lone quote": insert(0, '# "5 inches\n'),
    "comment that would open a quote": insert(0, '# {"k":3,"seed":1}\n'),
    "title that begins with a quote": insert(0, '"Best" run\n'),
    "title wider than the table": insert(0, "Run 3, May, 2026\n"),
    "commented header": lambda text: "# " + text,
    "title": insert(0, "Results\n\n"),
    "title that names labels": insert(0, "Cluster labels,\n"),
    "title with a comma": insert(0, "Exported,2026\n"),
    "title from a spreadsheet": insert(0, "Our results,\n,\n"),
    "accents": lambda text: text.replace("B cell", "célula ß 細胞"),
    "a no-break space": lambda text: text.replace("B cell", "B\u00a0cell", 1),
    "empty last column": each_line(lambda line: line + ","),
}
WITH_IDS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "spaces": lambda text: text.replace(" ", "_").replace(",", " "),
    "spaces and quotes": quoted(" "),
    "lined up": each_line(lambda line: "{:>9}   {:12}".format(*line.replace(" ", "_").split(","))),
    "spaces and no header": lambda text: (
        text.replace(" ", "_").replace(",", " ").partition("\n")[2]
    ),
    "tabs and commas": lambda text: text.replace(",", "\t").replace(" ", ", ").partition("\n")[2],
    "semicolons and commas": lambda text: text.replace(",", ";").replace(" ", ", "),
    "commas and semicolons": lambda text: text.replace(" ", ";a;"),
    "Excel's note": lambda text: "sep=;\n" + text.replace(",", ";"),
    "blank line": insert(4, "\n"),
    "line of spaces": insert(4, "  \n"),
    "empty rows": lambda text: insert(4, ",\n")(text) + ",\n,\n",
    "ids with a hash": lambda text: text.replace("cell_0", "#"),
    "apostrophes": lambda text: text.replace("T cell", "'T").replace("B cell", "B'"),
    "line break in a label": lambda text: text.replace("B cell", '"B\ncell, ""b"""'),
    "unusual header": lambda text: "Zelle,Art\n" + text.partition("\n")[2],
}


@pytest.mark.parametrize("kind", [*ANY_FILE, *WITH_IDS])
def test_ids_and_labels(run, kind):
    """Both files change, since a line that is misread in both still finds a partner."""
    change = (ANY_FILE | WITH_IDS)[kind]
    for name in ("a.csv", "b.csv"):
        write(name, change(Path(name).read_text()))
    assert run.scores("a.csv", "b.csv") == expected()


@pytest.mark.parametrize("kind", ANY_FILE)
def test_one_column(run, kind):
    write("a.txt", ANY_FILE[kind](lines(TYPES, header="cell type")))
    write("b.txt", ANY_FILE[kind](lines(CLUSTERS, header="cluster")))
    assert run.scores("a.txt", "b.txt") == expected()


@pytest.mark.parametrize("kind", ["clean", "title", "semicolons", "spaces", "empty rows", "quotes"])
def test_several_columns(run, kind):
    text = lines(np.arange(12) / 7, CLUSTERS, IDS, header="x,k3,id", order=SHUFFLE)
    write("wide.csv", (ANY_FILE | WITH_IDS)[kind](text))
    assert run.scores("a.csv", "wide.csv:k3", "--id", "id") == expected()
    assert run.scores("a.csv", "wide.csv:2", "--id", "ID") == expected()
    assert "its columns are 'x', 'k3', 'id'" in run.error("a.csv", "wide.csv")


@pytest.mark.parametrize("kind", ["clean", "no header", "mixed line ends"])
def test_gzip(run, kind):
    write("b.csv.GZ", gzip.compress(ANY_FILE[kind](Path("b.csv").read_text()).encode()))
    assert run.scores("a.csv", "b.csv.GZ") == expected()


def test_gzip_that_was_cut_short(run):
    packed = gzip.compress(lines(np.random.default_rng(1).integers(0, 999, 50_000)).encode())
    write("cut.txt.gz", packed[: len(packed) // 2])
    assert "cut.txt.gz" in run.error("cut.txt.gz", "cut.txt.gz")


def test_the_index_of_pandas(run):
    frame = pd.DataFrame({"id": IDS, "cluster": CLUSTERS})
    frame.iloc[SHUFFLE].reset_index(drop=True).to_csv("renumbered.csv")
    pd.Series(CLUSTERS, IDS).iloc[SHUFFLE].to_csv("named.csv")
    pd.DataFrame(np.c_[IDS, CLUSTERS]).to_csv("numbered_columns.csv", index=False)
    for name in ("renumbered.csv", "renumbered.csv:cluster", "named.csv", "numbered_columns.csv"):
        assert run.scores("a.csv", name) == expected()

    pd.Series(TYPES).to_csv("types.csv")
    pd.Series(CLUSTERS).iloc[SHUFFLE].to_csv("shuffled.csv")
    write("plain.txt", lines(CLUSTERS))
    assert run.scores("types.csv", "shuffled.csv") == expected()
    assert run.scores("types.csv", "plain.txt") == expected()
    assert "--align position" in run.error("shuffled.csv", "plain.txt")


def test_an_unnamed_index_between_spaces_is_no_item(run):
    pd.Series(CLUSTERS).to_csv("b.txt", sep=" ")
    assert "line 1 ('0') does not fit" in run.error("a.csv", "b.txt", "--align", "position")
    found = run.scores("a.csv", "b.txt", "--align", "position", "--skip", "predicted=1")
    assert found == expected()


def test_the_index_of_r(run):
    numbers, ids = [f'"{at}"' for at in range(1, 13)], [f'"{name}"' for name in IDS]
    pd.Series(TYPES).to_csv("from_zero.csv")
    write("from_one.csv", lines(numbers, CLUSTERS, header='"","x"'))
    write("vector.txt", lines(numbers, CLUSTERS, header='"x"', delimiter=" "))
    write("frame.tsv", lines(numbers, ids, CLUSTERS, header='"id"\t"k"', delimiter="\t"))
    assert run.scores("from_zero.csv", "from_one.csv") == expected()
    assert run.scores("from_zero.csv", "vector.txt") == expected()
    assert run.scores("a.csv", "frame.tsv:k") == run.scores("a.csv", "frame.tsv") == expected()


def test_a_first_row_whose_label_is_the_only_one(run):
    types = ["rare", *TYPES[1:]]
    write("a.csv", lines(IDS, types))
    assert run.scores("a.csv", "a.csv") == expected(types, types)

    write("names.csv", lines(list("abcdefghijkl"), types))
    assert "line 1 ('a', 'rare') could be a header or a row" in run.error("names.csv", "names.csv")
    assert run.scores("names.csv", "names.csv", "--header", "no")["n"] == 12
    assert run.scores("names.csv", "names.csv", "--header", "yes")["n"] == 11


def test_a_first_row_that_is_odd_in_one_cell(run):
    write("b.csv", lines(["first", *IDS[1:]], CLUSTERS))
    assert "could be a header or a row" in run.error("b.csv", "b.csv")
    write("b.txt", lines(["outlier", *CLUSTERS[1:]], header="label"))
    assert run.scores("b.txt", "b.txt")["n"] == 12


@pytest.mark.parametrize("header", ["id,label", "cell id,cell type", None])
@pytest.mark.parametrize("ids", [IDS, list("abcdefghijkl")])
def test_rare_labels_that_sound_like_a_header(run, header, ids):
    types = ["T cell", "wild type", "name", *TYPES[3:]]
    write("a.csv", lines(ids, types, header=header))
    assert run.scores("a.csv", "a.csv")["n"] == 12


def test_a_header_that_is_an_id_in_the_other_file(run):
    words = ["key", *"bcdefghijkl"]
    write("a.csv", lines(words, TYPES, header="word,type"))
    write("b.csv", lines(words, CLUSTERS))
    message = run.error("a.csv", "b.csv", "--missing", "drop")
    assert "the header of b.csv holds 'key', which is an id in a.csv" in message
    assert run.scores("a.csv", "b.csv", "--header", "predicted=no") == expected()
    assert run.scores("a.csv", "b.csv", "--header", "yes", "--missing", "drop")["n"] == 11


@pytest.mark.parametrize(("first", "rest"), [("7", IDS[1:]), ("inf", CLUSTERS[1:])])
def test_a_first_label_of_another_type(run, first, rest):
    write("a.txt", lines([first, *rest]))
    write("b.txt", lines(CLUSTERS))
    assert "could be a header or a row" in run.error("a.txt", "b.txt")
    assert run.scores("a.txt", "b.txt", "--header", "no") == expected([first, *map(str, rest)])


def test_a_first_label_that_is_missing(run):
    write("a.txt", lines(["NA", *TYPES[1:]]))
    write("b.txt", lines(CLUSTERS))
    assert run.scores("a.txt", "b.txt", "--missing", "drop") == expected(TYPES[1:], CLUSTERS[1:])


def test_a_title_that_sounds_like_the_header_below_it(run):
    write("a.txt", "Cluster labels\n\n" + lines(TYPES, header="cell type"))
    write("b.txt", lines(CLUSTERS))
    assert "if it is the header, pass --skip 2" in run.error("a.txt", "a.txt")
    assert run.scores("a.txt", "b.txt", "--skip", "reference=2") == expected()


def test_a_first_label_that_sounds_like_the_header_above_it(run):
    types = ["wild type", *TYPES[1:]]
    write("a.txt", lines(types, header="cell type"))
    write("b.txt", lines(CLUSTERS))
    assert "if it is a row, --header yes" in run.error("a.txt", "b.txt")
    assert run.scores("a.txt", "b.txt", "--header", "reference=yes") == expected(types)


def test_a_header_that_is_a_number(run):
    pd.Series(TYPES).to_csv("a.txt", index=False)
    pd.Series(CLUSTERS).to_csv("b.txt", index=False)
    assert "pass --header" in run.error("a.txt", "b.txt")
    assert run.scores("a.txt", "b.txt", "--header", "predicted=yes") == expected()


def test_a_title_above_an_unusual_header(run):
    write("b.csv", "Ergebnis,heute\n" + lines(IDS, CLUSTERS, header="Zelle,Art"))
    assert "if it is the header, pass --skip 1" in run.error("a.csv", "b.csv")
    assert run.scores("a.csv", "b.csv", "--skip", "predicted=1") == expected()


@pytest.mark.parametrize("at", [1, 2, 7, 13])
@pytest.mark.parametrize("row", ["cell_99\n", "cell_99,1,2\n"])
@pytest.mark.parametrize("header", ["id,cluster\n", "# no header\n"])
def test_a_ragged_row_is_never_skipped(run, at, row, header):
    write("b.csv", insert(at, row)(header + lines(IDS, CLUSTERS)))
    message = run.error("b.csv", "b.csv", "--missing", "drop")
    assert f"b.csv: line {at + 1} ({row.strip()!r}) does not fit" in message


@pytest.mark.parametrize("row", ["x\n", "x,1,2\n", 'x,"1\n'])
def test_a_fault_far_down(run, row):
    write("b.csv", insert(30_000, row)(lines(range(40_000), np.arange(40_000) % 7)))
    assert "line 30001" in run.error("b.csv", "b.csv")


def test_blank_lines_far_down(run):
    text = lines(range(5000), np.arange(5000) % 7)
    clean = run.scores(write("a.csv", text), "a.csv")
    assert run.scores("a.csv", write("b.csv", insert(3000, "\n,\n")(text))) == clean
    write("b.csv", insert(3000, " \t\n")(text) + "  ")
    assert "line 3001 is blank but not empty; pass --encoding utf-8" in run.error("a.csv", "b.csv")
    assert run.scores("a.csv", "b.csv", "--encoding", "utf-8") == clean


def test_empty_cells_between_spaces(run):
    frame = pd.DataFrame({"id": IDS, "note": ["x", None] * 6, "k": [*CLUSTERS[:-1], None]})
    frame.to_csv("b.txt", sep=" ", index=False)
    found = run.scores("a.csv", "b.txt:k", "--missing", "drop")
    assert found == expected(TYPES[:-1], CLUSTERS[:-1])


def test_line_ends_that_change_far_down(run):
    text = lines(range(5000), np.arange(5000) % 7)
    write("b.csv", "\ufeff" + text.replace("\n", "\r\n", 4000))
    assert "line ends change far down; pass --encoding utf-8" in run.error("b.csv", "b.csv")
    found = run.scores(write("a.csv", text), "b.csv", "--encoding", "utf-8")
    assert found == run.scores("a.csv", "a.csv")


def test_another_encoding_far_down(run):
    write("b.csv", lines(range(5000), ["a"] * 4999 + ["é"]).encode("cp1252"))
    assert "b.csv is not UTF-8 text; pass its --encoding" in run.error("b.csv", "b.csv")
    assert run.scores("b.csv", "b.csv", "--encoding", "cp1252")["n"] == 5000


def test_a_header_with_a_stray_quote(run):
    write("b.csv", lines(IDS, CLUSTERS, header='"id" x,cluster'))
    assert run.scores("a.csv", "b.csv") == expected()


@pytest.mark.parametrize("repeats", [1, 100])
def test_files_concatenated_with_their_headers(run, repeats):
    write("b.txt", lines(CLUSTERS * repeats, header="cluster") * 2)
    assert "holds 'cluster' among numbers" in run.error("b.txt", "b.txt")


def test_blank_lines_in_one_column(run):
    write("a.txt", lines(TYPES))
    write("stray.txt", insert(3, "\n")(lines(CLUSTERS)))
    assert run.scores("a.txt", "stray.txt") == expected()
    for at in (0, 3, 11):
        labels = [None if row == at else label for row, label in enumerate(CLUSTERS)]
        for nothing in ("", '""', "NA", "nan"):
            write("gap.txt", lines([nothing if x is None else x for x in labels], header="label"))
            assert "gap.txt has 1 missing label" in run.error("a.txt", "gap.txt")
            found = run.scores("a.txt", "gap.txt", "--missing", "noise")
            assert found == expected(TYPES, labels, missing="noise")


def test_ids_and_labels_stay_as_written(run):
    ids = ["007", "7", "07", "7.0", "9007199254740993", "9007199254740992"]
    labels = ["01", "1", "1", "1234567890123456789", "1234567890123456788", "1.0"]
    write("a.csv", lines(ids, labels, header="id,label"))
    write("b.csv", lines(ids, "abbcde", header="id,label", order=[5, 4, 3, 2, 1, 0]))
    assert run.scores("a.csv", "b.csv") == expected(labels, list("abbcde"))
    assert {row["label"] for row in run.rows("a.csv", "b.csv", "--clusters")} == {*labels}
    assert run.scores("a.csv", "b.csv", "--drop", "reference=1")["n"] == 3


@pytest.mark.parametrize("spelling", ["{}", "{:.1f}", "{:.18e}"])
def test_noise_matches_whole_numbers_however_written(run, spelling):
    write("b.csv", lines(IDS, map(spelling.format, CLUSTERS)))
    noisy = expected(noise={"predicted": -1})
    assert run.scores("a.csv", "b.csv", "--noise=-1") == noisy != expected()
    write("b.csv", Path("b.csv").read_text().replace(f",{spelling.format(10)}", ",other"))
    assert run.scores("a.csv", "b.csv", "--noise", "predicted=-1") == noisy


def test_words_that_are_missing_only_among_numbers(run):
    labels = ["nan", "None", "eng", "null"] * 3
    write("b.csv", lines(IDS, labels))
    assert run.scores("a.csv", "b.csv") == expected(TYPES, labels)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [(np.arange(12) / 13, "look like scores"), (["1.23457E+18"] * 12, "has lost digits")],
)
def test_numbers_that_are_not_labels(run, labels, cause):
    assert cause in run.error("a.csv", write("b.csv", lines(IDS, labels)))


def test_accents_stored_apart(run):
    ids = [f"{name}é" for name in IDS]
    write("a.csv", lines(ids, TYPES))
    write("b.csv", unicodedata.normalize("NFD", lines(ids, CLUSTERS)))
    assert run.scores("a.csv", "b.csv") == expected()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings(run, encoding):
    write("a.csv", Path("a.csv").read_text().replace("NK", "é").encode(encoding))
    assert "a.csv is not UTF-8 text; pass its --encoding" in run.error("a.csv", "b.csv")
    assert run.scores("a.csv", "b.csv", "--encoding", f"reference={encoding}") == expected()


@pytest.mark.parametrize("text", ["", "\n", "id,label\n", "# nothing\n"])
def test_no_rows(run, text):
    assert "no rows" in run.error("a.csv", write("b.csv", text))


@pytest.mark.skipif(os.name != "posix", reason="only POSIX allows these names")
@pytest.mark.parametrize(
    "name",
    ["*.csv", "[a].csv", "?.csv", "a.csv:type", "x'); --.csv", "k=1", "\\*", "s3:", "\udce9"],
)
def test_a_file_name_means_that_file(run, name):
    Path("b.csv").rename(name)
    assert run.scores("a.csv", name) == run.scores("a.csv", f"{name}:cluster") == expected()


def test_a_column_name_is_not_sql(run):
    name = "x\"'); DROP TABLE t0; --: ?"
    frame = pd.DataFrame({"i d": IDS, "c0": 0, name: CLUSTERS})
    frame.to_csv("b.csv", index=False)
    frame.to_parquet("b.parquet")
    for file in ("b.csv", "b.parquet"):
        assert run.scores("a.csv", f"{file}:{name}", "--id", "predicted=i d") == expected()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(run):
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", Path("b.csv").read_text()), daemon=True).start()
    assert run.scores("a.csv", "pipe") == expected()
