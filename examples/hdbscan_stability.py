"""HDBSCAN finds clusters in uniform points too. Resampling tells those from real ones."""

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs

import n4m_metrics as nm

model = HDBSCAN(min_cluster_size=15, copy=True)
for seed in range(3):
    blobs, _ = make_blobs(500, centers=[[0, 0], [12, 0], [0, 12]], random_state=seed)
    uniform = np.random.default_rng(seed).random((500, 2))
    for name, points, role in [
        ("blobs", blobs, "noise"),
        ("uniform", uniform, "noise"),
        ("uniform", uniform, "drop"),
    ]:
        found = nm.cluster_stability(model, points, 20, random_state=seed, **{role: -1})
        share = found.summary["scored_share"]
        print(f"seed {seed}, {name}, {role}=-1: ARI {found.mean_ari:.2f} on {share:.0%} of rows")
