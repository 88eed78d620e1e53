"""Every public name says what it takes and what it gives, and shows an example."""

import importlib
import importlib.util
import inspect

import pytest
from numpydoc.docscrape import NumpyDocString

MODULES = ["n4m_metrics", "n4m_metrics.sklearn"]
if importlib.util.find_spec("torchmetrics"):
    MODULES.append("n4m_metrics.torch")


def methods(cls):
    """Those of this package's classes. A base class from elsewhere has its own manual."""
    for name, member in inspect.getmembers(cls, inspect.isroutine):
        if not name.startswith("_") and (getattr(member, "__module__", "") or "").startswith(
            "n4m_metrics"
        ):
            yield name, member


def public_callables():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value):
                yield pytest.param(value, id=f"{module.__name__}.{name}")
            if inspect.isclass(value):
                for method_name, method in methods(value):
                    yield pytest.param(method, id=f"{module.__name__}.{name}.{method_name}")


def described(doc, *sections):
    """The names that have a description. One entry may have several, as in `a, b : int`."""
    entries = [entry for section in sections for entry in doc[section] if entry.desc]
    return {name.strip(" *\\") for entry in entries for name in entry.name.split(",")}


def gaps(value):
    doc = NumpyDocString(inspect.getdoc(value) or "")
    found = [] if doc["Summary"] != [""] else ["a summary"]
    if not any(">>>" in line for line in doc["Examples"]):
        found.append("an example")
    parameters = described(doc, "Parameters", "Other Parameters")
    if inspect.isclass(value):
        # A class that only the library creates has attributes to describe, and no parameters.
        fields = set(getattr(value, "_fields", ())) - described(doc, "Attributes")
        found += [f"the attribute {name}" for name in sorted(fields)]
        if not parameters:
            return found
    signature = inspect.signature(value)
    given = set(signature.parameters) - {"self"}
    found += [f"the parameter {name}" for name in sorted(given - parameters)]
    found += [f"a parameter {name} in its signature" for name in sorted(parameters - given)]
    has_result = not inspect.isclass(value) and signature.return_annotation not in (None, "None")
    if has_result and not doc["Returns"]:
        found.append("its result")
    return found


@pytest.mark.parametrize("value", list(public_callables()))
def test_docstring_is_complete(value):
    assert gaps(value) == []


def test_gaps_are_found():
    def undocumented(labels, *, noise=None) -> float:
        """A score.

        Parameters
        ----------
        labels, weights : array
            Described.
        """

    assert gaps(undocumented) == [
        "an example",
        "the parameter noise",
        "a parameter weights in its signature",
        "its result",
    ]
