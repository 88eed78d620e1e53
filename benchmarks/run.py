"""Print benchmark tables as Markdown: python benchmarks/run.py [SUITE ...]"""

import argparse

import containers
import coverage_of_estimates
import coverage_of_intervals
import files
import groups
import headline
import large
import objects
import scale
import shapes
import sweeps

SUITES = {
    "headline": headline.run,
    "matching": scale.matching,
    "measures": scale.measures,
    "containers": containers.run,
    "sklearn": containers.drop_in,
    "shapes": shapes.run,
    "huge": shapes.huge,
    "structure": shapes.structure,
    "groups": groups.run,
    "objects": objects.run,
    "sweeps": sweeps.run,
    "files": files.run,
    "coverage": coverage_of_intervals.run,
    "estimates": coverage_of_estimates.run,
    "streaming": large.streaming,
    "dask": large.zarr_on_dask,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; by default all"
    )
    # Dask must come last: starting a cluster sets OMP_NUM_THREADS=1 in this process.
    for name in sorted(parser.parse_args().suites or SUITES, key=list(SUITES).index):
        print(f"\n## {name}")
        SUITES[name]()
