"""Write cell_types.csv and clusters.csv, the made-up sample files beside this script."""

import csv
import random
import sys
from pathlib import Path

CELLS_OF_TYPE = {"T cell": 24, "B cell": 16, "monocyte": 12, "NK cell": 8}
# The clustering splits the T cells, and takes some NK cells for them.
CLUSTERS_OF_TYPE = {"T cell": [0, 0, 0, 3], "B cell": [1], "monocyte": [2], "NK cell": [4, 4, 3]}
NOISE_SHARE = 0.05


def write(path: Path, header: list[str], rows: list[tuple[str, object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main(folder: Path) -> None:
    draw = random.Random(1).random  # the one method whose results Python keeps between versions
    types = [name for name, count in CELLS_OF_TYPE.items() for _ in range(count)]
    cells = [(f"cell_{number:02}", name) for number, name in enumerate(types, 1)]
    clusters: list[tuple[str, object]] = []
    for cell, name in cells:
        choices = CLUSTERS_OF_TYPE[name]
        clusters.append((cell, -1 if draw() < NOISE_SHARE else choices[int(draw() * len(choices))]))
    write(folder / "cell_types.csv", ["cell", "type"], [*cells])
    write(folder / "clusters.csv", ["cell", "cluster"], sorted(clusters, key=lambda _: draw()))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
