"""The site that `make docs` builds: the README, the pages in docs/ and the docstrings.

The source folder is the repository's root, so a link that works in a checkout works here too.
"""

import inspect
import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature

import n4m_metrics

ROOT = Path(__file__).parents[2]

project = "n4m-metrics"
release = n4m_metrics.__version__
root_doc = "README"
# Sphinx would walk every other folder, and follow the links in it.
SOURCES = ("README.md", "CHANGELOG.md", "docs")
exclude_patterns = [
    "docs/site",
    *(path.name for path in ROOT.iterdir() if path.name not in SOURCES),
]
templates_path = [str(ROOT / "docs/site/templates")]
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]

myst_heading_anchors = 4
smartquotes = False  # They would turn a command's --option into a dash.
default_role = "py:obj"

autosummary_ignore_module_all = False
autodoc_member_order = "bysource"
autodoc_mock_imports = ["torch", "torchmetrics"]
autodoc_typehints = "none"  # The docstrings give the types in words.
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False


def in_readme_order(pattern: str, readme: str) -> list[str]:
    """The pages that match, in the order of the README's last link to each; then the others."""
    place = {page: i for i, page in enumerate(re.findall(r"\]\(([^)#]+)", readme))}
    pages = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob(pattern))
    return sorted(pages, key=lambda page: place.get(page, len(readme)))


def add_navigation(app: Sphinx, name: str, source: list[str]) -> None:
    if name != root_doc:
        return
    readme = source[0]
    sections = {
        "Manual": [*in_readme_order("docs/*.md", readme), "CHANGELOG.md"],
        "Recipes": in_readme_order("docs/recipes/*.md", readme),
        "Reference": ["docs/reference/index.rst"],
    }
    for caption, pages in sections.items():
        lines = ["```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```"]
        source[0] += "\n" + "\n".join(lines) + "\n"


def show_constructor(
    app: Sphinx, what: str, name: str, value: type, options: object, signature: str, result: str
) -> tuple[str, str] | None:
    """A mocked base class takes any arguments, which would hide those of `__init__`."""
    if what != "class" or signature != "(*args, **kwargs)":
        return None
    parameters = list(inspect.signature(value.__init__).parameters.values())[1:]
    return stringify_signature(inspect.Signature(parameters), show_annotation=False), result


def write_front_page(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        shutil.copyfile(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("autodoc-process-signature", show_constructor)
    app.connect("build-finished", write_front_page)
