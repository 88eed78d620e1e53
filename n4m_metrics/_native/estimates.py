"""Estimates from a sample of whole clusters."""

import warnings

from .calls import Result
from .configs import Config
from .library import constant, lib
from .measures import measure_name
from .table import Table

_SAMPLINGS = {"size": constant("N4M_SAMPLING_SIZE"), "uniform": constant("N4M_SAMPLING_UNIFORM")}

_REFUSALS = {
    constant("N4M_REFUSAL_NOT_A_SAMPLE"): (
        "the reference drops no item. If it is complete, use the plain score; if it is a sample, "
        'pass the prediction for all items, with missing={"reference": "drop"}'
    ),
    constant("N4M_REFUSAL_FEW_CLUSTERS"): "too few clusters were sampled; label at least 30",
    constant("N4M_REFUSAL_FEW_ERRORS"): (
        "too few of the sampled clusters differ from the rest in how well they were found; "
        "label more clusters"
    ),
    constant("N4M_REFUSAL_UNEVEN_SIZES"): (
        "the score rests on a few large clusters, which a sample like this one may miss; "
        "label more clusters, drawn by size"
    ),
    constant("N4M_REFUSAL_REPEATED_DRAWS"): (
        "the largest clusters would have been drawn several times but count once, which biases "
        "the estimate; check that predicted holds every item of the population"
    ),
}


def estimate(
    table: Table, config: Config, measure: str, sampling: str, level: float
) -> tuple[float, float, float]:
    """The estimate and its bounds. A warning to the caller's caller says why they are NaN."""
    if not isinstance(sampling, str) or sampling not in _SAMPLINGS:
        raise ValueError(
            "sampling must be 'size', if each cluster was found through a random item, or "
            f"'uniform', if every cluster had the same chance; not {sampling!r}"
        )
    name = measure_name(measure)
    result = Result(lib.n4m_preflight_estimate, config, table, name, _SAMPLINGS[sampling], level)
    if reason := _REFUSALS.get(int(result.scalar("refusal"))):
        warnings.warn(f"no interval for {measure}: {reason}", RuntimeWarning, stacklevel=3)
    return result.scalar("estimate"), result.scalar("low"), result.scalar("high")
