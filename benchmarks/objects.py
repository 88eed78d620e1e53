"""Matching the objects of label images at ten thresholds, beside StarDist."""

import numpy as np
from numpy.typing import NDArray
from stardist.matching import matching_dataset
from timing import VERSUS, peak_megabytes, print_table, race, versus

import n4m_metrics as nm

Image = NDArray[np.int32]

THRESHOLDS = [percent / 100 for percent in range(50, 100, 5)]
PIXELS_PER_NUCLEUS = 2100
REACH = 20
"""How far from its centre a nucleus may extend."""


def draw_discs(side: int, centres: NDArray[np.float64], radii: NDArray[np.float64]) -> Image:
    image = np.zeros((side + 2 * REACH, side + 2 * REACH), np.int32)
    distance = np.hypot(*np.ogrid[-REACH:REACH, -REACH:REACH])
    corners = centres.clip(0, side).astype(int)
    for label, ((row, column), radius) in enumerate(zip(corners, radii, strict=True), 1):
        image[row : row + 2 * REACH, column : column + 2 * REACH][distance < radius] = label
    return image[REACH:-REACH, REACH:-REACH].copy()


def nuclei(rng: np.random.Generator, side: int) -> tuple[Image, Image]:
    """Discs, and a prediction that moves, resizes and renumbers them and misses one in twenty."""
    count = side**2 // PIXELS_PER_NUCLEUS
    centres, radii = rng.uniform(0, side, (count, 2)), rng.uniform(6, 14, count)
    found = rng.permutation(count)[count // 20 :]
    moved = centres[found] + rng.normal(0, 1.5, (len(found), 2))
    resized = radii[found] * rng.normal(1, 0.1, len(found))
    return draw_discs(side, centres, radii), draw_discs(side, moved, resized)


def ours(references: list[Image], predictions: list[Image]) -> NDArray[np.int64]:
    return nm.match_objects(references, predictions).curve(THRESHOLDS)["tp"]


def stardist(references: list[Image], predictions: list[Image]) -> list[int]:
    rows = matching_dataset(references, predictions, THRESHOLDS, show_progress=False)
    return [row.tp for row in rows]


def row(rng: np.random.Generator, count: int, side: int) -> list[str]:
    images = [list(own) for own in zip(*(nuclei(rng, side) for _ in range(count)), strict=True)]
    objects = sum(int(image.max()) for image in images[0])
    memory = peak_megabytes(lambda: ours(*images))
    timings = race(ours, {"StarDist": stardist}, *images)
    return [f"{count} of {side} x {side}", f"{objects:,}", *versus(*timings), f"{memory:.1f}"]


def run() -> None:
    rng = np.random.default_rng(0)
    stardist(*([image] for image in nuclei(rng, 128)))  # Numba compiles on the first call
    sizes = [(1, 128), (50, 512), (1, 4096)]
    header = ["images", "objects", *VERSUS, "our peak MB beyond the labels"]
    print_table(header, (row(rng, count, side) for count, side in sizes))


if __name__ == "__main__":
    run()
