"""Labelings that name their items: dicts, clusters of members, and graph libraries' results."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

import numpy as np

from .. import _native
from .._native import Array
from .column import Column, Naming
from .labels import Label, number, to_list
from .libraries import is_pandas_index, is_tensor
from .objects import Values, read_objects, read_sequence
from .policy import ANY_VALUES, Policy
from .vocabulary import Listed

_VERTEX_NAMES = ("name", "_nx_name")
"""igraph's own attribute, and the one in which it keeps NetworkX's nodes."""


def is_cluster(value: object) -> bool:
    """Whether this can only be a collection of items. A tuple may also be a compound label."""
    if isinstance(value, np.ndarray) or is_tensor(value):
        return bool(value.ndim == 1)
    return isinstance(value, (Set, list, range)) or is_pandas_index(value)


def ids_of(items: Values, name: str) -> Array:
    """Items in the form of labels, so that the same lookup serves them."""
    if (integers := _native.pack_integers(items)) is not None:
        return integers
    if (strings := _native.pack_strings(items)) is not None:
        return strings
    column = read_objects(items, f"an item of {name}", ANY_VALUES)
    return column.vocabulary.decode(column.keys)


def repeated(ids: Array) -> list[Label]:
    """The first id that occurs twice, if any does."""
    codes, first = number(ids)
    return to_list(ids[codes != np.arange(len(ids))][:1]) if len(first) < len(ids) else []


def _members(cluster: object, name: str) -> Collection[object]:
    if isinstance(cluster, (Set, list, tuple, range)):
        return cluster
    if isinstance(cluster, np.ndarray) and cluster.ndim == 1:
        return to_list(cluster)
    if is_cluster(cluster):
        return list(cluster.tolist())  # type: ignore[attr-defined]
    raise TypeError(f"{name} mixes clusters of items with {type(cluster).__name__}")


def read_clusters(clusters: Sequence[object], name: str, labels: Column | None = None) -> Column:
    """Collections of items. Without `labels`, each is labelled by its position."""
    members = [_members(cluster, name) for cluster in clusters]
    ids = ids_of(list(itertools.chain.from_iterable(members)), name)
    for item in repeated(ids):
        if isinstance(clusters[0], Set):
            raise ValueError(f"{name} has the item {item!r} in two sets; clusters must not overlap")
        raise ValueError(
            f"{name} holds lists in which {item!r} occurs twice; as clusters of members they must "
            "not overlap; pass the rows of an image as np.array(rows), and rows of id and label as "
            "dict(rows)"
        )
    if labels is None:
        positions = np.arange(len(clusters))
        labels = Column(positions, Listed(positions))
    keys = np.repeat(labels.keys, np.fromiter(map(len, members), np.intp, len(members)))
    return Column(keys, labels.vocabulary).with_items(Naming.KEYS, ids)


def read_set_of_clusters(clusters: Set[object], name: str) -> Column:
    if not clusters or not all(isinstance(cluster, Set) for cluster in clusters):
        raise TypeError(
            f"{name} is a set, which has no order; pass a list, or a dict of item: label"
        )

    def spelling(cluster: object) -> list[str]:
        return sorted(map(repr, _members(cluster, name)))

    return read_clusters(sorted(clusters, key=spelling), name)  # the same names in each run


def are_distinct_tuples(values: Values, column: Column) -> bool:
    """Whether `column`, which was read from the values, found tuples and no repeat."""
    is_tuple = bool(values) and isinstance(values[0], tuple)
    return is_tuple and len(column.listed()[1].labels) == len(values)


def read_mapping(mapping: Mapping[object, object], name: str, policy: Policy) -> Column:
    """Either ``item: label`` or ``label: members``."""
    keys, values = list(mapping), list(mapping.values())
    if values and is_cluster(values[0]) and not _are_repeated_labels(values):
        return read_clusters(values, name, read_sequence(keys, name, policy))
    column = read_sequence(values, name, policy)
    if are_distinct_tuples(values, column):
        policy.distinct_tuples(name)
    return column.with_items(Naming.KEYS, ids_of(keys, name))


def _are_repeated_labels(values: list[object]) -> bool:
    """A frozenset can be a label too, and is one if it repeats."""
    are_frozen = all(isinstance(value, frozenset) for value in values)
    return isinstance(values[0], frozenset) and (not are_frozen or len(set(values)) < len(values))


def read_graph_result(result: object, name: str, policy: Policy) -> Column | None:
    """cdlib's clusterings have `communities`, and igraph's have `membership`."""
    if isinstance(communities := getattr(result, "communities", None), list):
        return read_clusters([set(community) for community in communities], name)
    if not isinstance(membership := getattr(result, "membership", None), list):
        return None
    if membership and isinstance(membership[0], list):  # a cover: each vertex lists its clusters
        membership = [_only_cluster(clusters, name) for clusters in membership]
    column = read_sequence(membership, name, policy)
    vertices = getattr(getattr(result, "graph", None), "vs", None)
    for attribute in _VERTEX_NAMES:
        if vertices is not None and attribute in vertices.attributes():
            return column.with_items(Naming.NAMES, ids_of(vertices[attribute], name))
    return column.with_items(Naming.POSITIONS, np.arange(len(membership)))


def _only_cluster(clusters: Iterable[int], name: str) -> int | None:
    first, *others = (*clusters, None)
    if len(others) > 1:
        raise ValueError(f"{name} has a vertex in two clusters; clusters must not overlap")
    return first
