"""Scores inside a training loop, as a torchmetrics Metric. It needs the extra ``[torch]``."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

try:
    import torch
    from torchmetrics import Metric
except ImportError as error:
    raise ImportError(
        "n4m_metrics.torch needs torch and torchmetrics, which the extra [torch] installs"
    ) from error

from . import _native
from ._count import locate
from ._count.samples import cell_rows
from ._docstrings import documented
from ._native import Array
from ._options import USUAL_MEASURES, Average, Measures, Options
from ._read.column import Column
from ._read.labels import to_list
from ._read.roles import Missing, parse_roles
from ._read.rows import Arguments, read_rows
from ._read.vocabulary import INT64, MISSING, Integers
from ._scoring_rows import Scorer

__all__ = ["ClusteringScores"]

_NAMES = ("target", "preds")
_NO_LABEL = -(2**63)
"""Stands for a missing label in the state."""
_ALWAYS_MERGED = 1 << 14
"""A state of more cells is merged only when it has doubled, so a step's cost follows its batch."""

Gather = Callable[..., list[torch.Tensor]]
Scores = dict[str, torch.Tensor]


class _Batch(NamedTuple):
    """A batch that has been checked and counted."""

    cells: torch.Tensor


# The state is raw: noise and dropped labels apply only in `compute`. So the states of all instances
# are the same, and a MetricCollection is right to share one among those with different options.
@documented
class ClusteringScores(Metric):  # type: ignore[misc]
    """The scores of all the items seen since the last ``reset()``, on all ranks.

    It keeps the nonzero cells of the contingency table, so its memory does not grow with the items
    and the result is that of `n4m_metrics.compare` on the whole data. Calling it also returns the
    scores of that batch alone. The cells are part of ``state_dict()``.

    A label must mean the same in every batch. To score each image on its own, use
    `n4m_metrics.score_batch`.

    Parameters
    ----------
    {measures}
    {roles}
    {options}
    {undefined}
    **kwargs
        Those of ``torchmetrics.Metric``, such as ``process_group``.

    Examples
    --------
    >>> metric = ClusteringScores("clustering_accuracy")
    >>> metric.update(torch.tensor([0, 0, 1]), torch.tensor([5, 5, 7]))
    >>> metric.update(torch.tensor([0]), torch.tensor([7]))
    >>> metric.compute()
    {'clustering_accuracy': tensor(0.7500, dtype=torch.float64)}
    """

    is_differentiable = False
    full_state_update = False

    cells: torch.Tensor
    """Rows of reference label, predicted label and count, in which a pair may repeat."""

    def __init__(
        self,
        measures: Measures = USUAL_MEASURES,
        *,
        noise: object = None,
        drop: object = None,
        missing: Missing = "error",
        average: Average = "geometric",
        base: float | None = None,
        beta: float = 1.0,
        undefined: float | None = None,
        **kwargs: object,
    ) -> None:
        # With a cache, a rank that has had no batch since the last `compute` would not join in the
        # next, and the others would wait for it forever.
        super().__init__(**{"compute_with_cache": False, **kwargs})
        roles = parse_roles(noise, drop, missing)
        self._scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
        self._merged_length = 0
        self.add_state("cells", torch.zeros((0, 3), dtype=torch.int64), "cat", persistent=True)

    def update(self, preds: object, target: object, weights: object = None) -> None:
        """Add a batch. As is usual in torchmetrics, the prediction comes first.

        Parameters
        ----------
        preds, target : tensors
            Of one shape, with a whole number for each item. They are counted on their device.
        weights : tensor, optional
            Whole numbers, 0 or more: as if each item were repeated.

        Examples
        --------
        >>> logits = torch.tensor([[2.0, 1.0], [0.0, 3.0]])
        >>> ClusteringScores().update(logits.argmax(dim=1), torch.tensor([4, 9]))
        """
        batch = (preds if isinstance(preds, _Batch) else self._count(preds, target, weights)).cells
        self.cells = self._merged(torch.cat([self.cells, batch])) if len(self.cells) else batch

    def forward(self, preds: object, target: object, weights: object = None) -> Scores:
        """Add a batch, and score it alone. Calling the metric does this.

        Parameters
        ----------
        preds, target, weights : tensors
            As in `update`.

        Returns
        -------
        dict
            As from `compute`, for this batch.

        Examples
        --------
        >>> ClusteringScores("purity")(torch.tensor([0, 0]), torch.tensor([4, 9]))
        {'purity': tensor(0.5000, dtype=torch.float64)}
        """
        # Counted first, since torchmetrics sets the state aside and would lose it to an error.
        scores: Scores = super().forward(self._count(preds, target, weights), None)
        return scores

    def _count(self, preds: object, target: object, weights: object) -> _Batch:
        rows = cell_rows(locate(Arguments((target, preds), _NAMES, weights)), _NAMES)
        self._scorer.roles.check(rows)
        cells = np.stack([*map(_as_integers, rows.columns, _NAMES), np.asarray(rows.weights)], 1)
        return _Batch(torch.from_numpy(cells).to(self.cells.device))

    def _merged(self, cells: torch.Tensor) -> torch.Tensor:
        if _ALWAYS_MERGED < len(cells) < 2 * self._merged_length:
            return cells
        table = _native.Table().update(*cells.numpy(force=True).T)
        merged = torch.from_numpy(np.stack(table.cells(), axis=1)).to(cells.device)
        self._merged_length = len(merged)
        return merged

    def compute(self) -> Scores:
        """Score everything that was added. Every rank must call it.

        Returns
        -------
        dict
            From each measure's name to a scalar tensor of float64, or float32 on Apple's GPUs.

        Examples
        --------
        >>> metric = ClusteringScores("purity", drop={"reference": 255})
        >>> metric.update(torch.tensor([0, 0, 1]), torch.tensor([5, 255, 7]))
        >>> float(metric.compute()["purity"])
        1.0
        """
        *labels, sizes = self.cells.numpy(force=True).T
        reference, predicted = (
            np.ma.masked_equal(own, _NO_LABEL) if _NO_LABEL in own else own for own in labels
        )
        scorer = self._scorer
        found = scorer.samples([read_rows(Arguments((reference, predicted), _NAMES, sizes))])
        dtype = torch.float32 if self.device.type == "mps" else torch.float64
        return {
            name: torch.tensor(scores[0], dtype=dtype, device=self.device)
            for name, scores in scorer.scores(found).items()
        }

    @property
    def update_called(self) -> bool:
        """Whether there was an update; a loaded checkpoint counts as one."""
        return super().update_called or len(self.cells) > 0

    def _reduce_states(self, incoming_state: dict[str, object]) -> None:
        """`forward` and `merge_state` add to the state through this."""
        super()._reduce_states(incoming_state)
        self.cells = self._merged(self.cells)

    def _sync_dist(self, dist_sync_fn: Gather, process_group: object = None) -> None:
        """torchmetrics stacks the ranks' tensors, which fails where their lengths differ. Its list
        states allow that, but a rank with no batch sends floats where the others send integers."""

        def gather_as_one(cells: torch.Tensor, group: object) -> list[torch.Tensor]:
            return [torch.cat(dist_sync_fn(cells, group=group))]

        super()._sync_dist(gather_as_one, process_group)
        self.cells = self.cells.reshape(-1, 3)

    def _apply(self, fn: Callable[[torch.Tensor], torch.Tensor], *args: object) -> "Metric":
        """Move the cells, but keep `set_dtype` from rounding them to floats."""

        def keeping_integers(tensor: torch.Tensor) -> torch.Tensor:
            changed = fn(tensor)
            return changed if tensor.is_floating_point() else tensor.to(changed.device)

        return super()._apply(keeping_integers, *args)


def _as_integers(column: Column, name: str) -> Array:
    """The labels as int64, which is all that a tensor can hold of them."""
    keys, vocabulary = column.keys, column.vocabulary
    if isinstance(vocabulary, Integers):
        integers, is_missing = keys.astype(np.int64), np.zeros(len(keys), bool)
        fit = not (vocabulary.dtype == np.uint64 and (integers < 0).any())
    else:
        is_missing = keys == MISSING
        found = INT64.keys_of(to_list(vocabulary.labels))
        fit = None not in found
        integers = np.array([*(key or 0 for key in found), _NO_LABEL], np.int64)[keys]
    if not fit or (integers[~is_missing] == _NO_LABEL).any():
        raise TypeError(
            f"{name} must hold whole numbers between -2^63 and 2^63, since the metric keeps "
            "them in a tensor; number the labels, the same way in every batch"
        )
    return integers
