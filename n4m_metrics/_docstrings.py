"""The descriptions of the parameters that many functions share."""

import re
import textwrap
from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

_PARAMETERS = {
    "labelings": """\
reference, predicted : labels
    A label for each item: arrays, images, tensors, lists, columns of a frame, dicts of
    ``item: label`` or clusters of members; in memory, on a GPU, or in Dask, Zarr or HDF5.""",
    "weights": """\
weights : numbers, optional
    Whole numbers, 0 or more: as if each row were repeated.""",
    "noise": """\
noise : label, list or dict, optional
    The label, or labels, that mean "in no cluster". Each such item counts as a cluster of its
    own. For one side only, pass a dict such as ``{"predicted": -1}``.""",
    "drop": """\
drop : label, list or dict, optional
    The label, or labels, whose rows are left out; likewise for both sides or by side.""",
    "missing": """\
missing : {"error", "drop", "noise"} or dict
    What None, NaN, null and masked entries are, and items that only the other side has.""",
    "align": """\
align : {None, "index", "position"}
    How to pair pandas or xarray arguments whose indexes differ.""",
    "average": """\
average : {"geometric", "arithmetic", "min", "max"}
    The mean of the two entropies that divides NMI and AMI. scikit-learn's default is
    ``"arithmetic"``.""",
    "base": """\
base : float, optional
    The base of logarithms: by default e, for nats; 2 gives bits.""",
    "beta": """\
beta : float
    The weight of completeness in ``v_measure``.""",
    "measures": """\
measures : str or list of str
    Any of `n4m_metrics.MEASURES`; by default ARI and NMI.""",
    "undefined": """\
undefined : float, optional
    The value for a score that comes to 0/0, in place of NaN.""",
    "scikit_learn_labels": """\
labels_true, labels_pred : one-dimensional labels
    The classes and the clusters, paired by position.""",
    "average_method": """\
average_method : {"arithmetic", "geometric", "min", "max"}
    The mean of the two entropies that divides the score.""",
}
_GROUPS = {
    "roles": ("noise", "drop", "missing"),
    "keywords": ("weights", "noise", "drop", "missing", "align"),
    "options": ("average", "base", "beta"),
}


def _describe(found: re.Match[str]) -> str:
    indent, name = found.groups()
    text = "\n".join(_PARAMETERS[part] for part in _GROUPS.get(name, (name,)))
    return textwrap.indent(text, indent)


def documented(function: Function) -> Function:
    """Replace each line of the docstring such as ``{keywords}`` by those parameters."""
    if function.__doc__:
        function.__doc__ = re.sub(r"^( *)\{(\w+)\}$", _describe, function.__doc__, flags=re.M)
    return function
