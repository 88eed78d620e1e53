"""Every Python snippet in the manual and the docstrings runs, and prints what it shows."""

import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

import n4m_metrics as nm

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC_MODULES = [
    "n4m_metrics",
    *(f"n4m_metrics.{m.name}" for m in pkgutil.iter_modules(nm.__path__) if m.name[0] != "_"),
]
FLAGS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```$", "", page.read_text("utf-8"), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_docstrings(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if module == "n4m_metrics.torch":
        pytest.importorskip("torchmetrics")
    failed, attempted = doctest.testmod(importlib.import_module(module), optionflags=FLAGS)
    assert (failed, attempted > 0) == (0, True)


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_measure_has_a_row():
    rows = re.findall(
        r"^\| `(\w+)` \|", (ROOT / "docs" / "measures.md").read_text("utf-8"), re.MULTILINE
    )
    assert rows == list(nm.MEASURES)


@pytest.mark.parametrize(
    ("example", "shown"),
    [("digits", "1,797 items"), ("hdbscan_stability", "blobs, noise=-1: ARI 1.00")],
)
def test_examples(example, shown, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{example}.py"))
    assert shown in capsys.readouterr().out
