"""ClusteringScores gives the score of the whole, however the items arrive."""

import copy
import datetime
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

import n4m_metrics as nm

torch = pytest.importorskip("torch")
torchmetrics = pytest.importorskip("torchmetrics")

from n4m_metrics.torch import ClusteringScores  # noqa: E402

MEASURES = ["adjusted_rand_index", "homogeneity", "matched_iou"]


def batches(sizes, k=5, seed=0):
    """Pairs of preds and target."""
    generator = torch.Generator().manual_seed(seed)
    targets = [torch.randint(k, (size,), generator=generator) for size in sizes]
    return [(t + torch.randint(3, t.shape, generator=generator), t) for t in targets]


def whole(seen, **keywords):
    preds, target = map(torch.cat, zip(*seen, strict=True))
    return nm.compare(target, preds, **keywords).scores(MEASURES)


def floats(scores):
    return {name: value.item() for name, value in scores.items()}


def test_update_forward_and_reset():
    metric, seen = ClusteringScores(MEASURES, drop={"reference": 0}), batches([50, 30, 70, 20])
    metric.update(*seen[0])
    for i in (1, 2):
        assert floats(metric(*seen[i])) == whole(seen[i : i + 1], drop={"reference": 0})
        assert floats(metric.compute()) == whole(seen[: i + 1], drop={"reference": 0})
    metric.reset()
    metric.update(*seen[3])
    assert floats(metric.compute()) == whole(seen[3:], drop={"reference": 0})


@pytest.mark.parametrize("step", ["update", "forward"])
def test_the_state_is_the_cells(step):
    metric = ClusteringScores()
    for batch in batches([200] * 20):
        getattr(metric, step)(*batch)
    assert metric.cells.shape == (15, 3)


def test_a_large_state_is_merged_in_time():
    metric, seen = ClusteringScores(MEASURES), batches([10_000] * 20, k=7000)
    for batch in seen:
        metric.update(*batch)
        assert len(metric.cells) < 2 * 21_000
    assert floats(metric.compute()) == whole(seen)


def test_a_checkpoint_loads_with_weights_only(recwarn):
    metric, seen, file = ClusteringScores(MEASURES), batches([40, 60]), io.BytesIO()
    metric.update(*seen[0])
    torch.save(torch.nn.ModuleDict({"scores": metric}).state_dict(), file)
    model = torch.nn.ModuleDict({"scores": ClusteringScores(MEASURES)})
    model.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert floats(model.scores.compute()) == whole(seen[:1])
    assert not recwarn
    model.scores.update(*seen[1])
    assert floats(model.scores.compute()) == whole(seen)


def test_copies_merges_and_casts_keep_the_counts():
    seen = [(preds + 2**40, target) for preds, target in batches([9000, 60])]
    metric = ClusteringScores(MEASURES)
    other = copy.deepcopy(metric)
    metric.update(*seen[0])
    other.update(*seen[1])
    metric.half().set_dtype(torch.float16).merge_state(other)
    assert floats(metric.compute()) == whole(seen)


def test_a_collection_shares_one_state_among_different_options():
    options = {"all": {}, "kept": {"drop": 4}, "noisy": {"noise": {"predicted": 6}}}
    collection = torchmetrics.MetricCollection(
        {name: ClusteringScores(MEASURES, **own) for name, own in options.items()}
    )
    seen = [(torch.tensor([0, 1]), torch.tensor([0, 1])), *batches([50, 60, 70])]
    for i, batch in enumerate(seen):
        (collection if i == 2 else collection.update)(*batch)
    assert len(collection.compute_groups) == 1
    found = floats(collection.compute())
    for name, own in options.items():
        assert {measure: found[f"{name}_{measure}"] for measure in MEASURES} == whole(seen, **own)


def test_missing_labels_weights_and_undefined_scores():
    preds, target = torch.tensor([0, 0, 1, 1, 1]), torch.tensor([3, np.nan, 3, 4, np.nan])
    weights = torch.tensor([1, 2, 3, 4, 5])
    metric = ClusteringScores(MEASURES, missing="noise")
    metric.update(preds, target, weights)
    assert floats(metric.compute()) == whole([(preds, target)], missing="noise", weights=weights)
    assert ClusteringScores(undefined=1)(preds[:2], preds[:2])["adjusted_rand_index"] == 1


@pytest.mark.parametrize(
    ("preds", "target", "error", "message"),
    [
        (torch.rand(2, 3), torch.tensor([0, 1]), ValueError, "argmax"),
        (torch.tensor([0, 1]), torch.tensor([0, np.nan]), ValueError, "target has 1 missing"),
        (torch.tensor([0, 1]), ["cat", "dog"], TypeError, "target must hold whole numbers"),
        (torch.tensor([0, -(2**63)]), torch.tensor([0, 1]), TypeError, "preds must hold"),
    ],
)
def test_a_bad_batch_changes_nothing(preds, target, error, message):
    metric, seen = ClusteringScores(MEASURES), batches([30])
    metric.update(*seen[0])
    for step in (metric.update, metric):
        with pytest.raises(error, match=message):
            step(preds, target)
        assert floats(metric.compute()) == whole(seen)


EPOCHS = [([50, 7, 90], [20]), ([], [40, 5]), ([30], [])]
"""The sizes of each rank's batches."""


def run_rank(rank, store):
    timeout = datetime.timedelta(seconds=60)
    torch.distributed.init_process_group("gloo", f"file://{store}", timeout, 2, rank)
    metric, found = ClusteringScores(MEASURES), []
    for epoch, sizes in enumerate(EPOCHS):
        for batch in batches(sizes[rank], 4 + rank, seed=2 * epoch + rank):
            metric(*batch)
        found.append(floats(metric.compute()))
        if epoch != 1:  # so the last epoch adds to a state that has been gathered
            metric.reset()
    found.append(floats(metric.compute()))
    torch.distributed.destroy_process_group()
    print(json.dumps(found))


def test_two_processes(tmp_path):
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    commands = [[sys.executable, __file__, str(rank), tmp_path / "store"] for rank in (0, 1)]
    ranks = [subprocess.Popen(own, stdout=subprocess.PIPE, env=environment) for own in commands]
    try:
        printed = [rank.communicate(timeout=180)[0].splitlines() for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()
    seen = [
        [batch for rank in (0, 1) for batch in batches(sizes[rank], 4 + rank, 2 * epoch + rank)]
        for epoch, sizes in enumerate(EPOCHS)
    ]
    for lines in printed:
        *scores, of_nothing = json.loads(lines[-1])
        assert scores == [whole(seen[0]), whole(seen[1]), whole(seen[1] + seen[2])]
        assert np.isnan(list(of_nothing.values())).all()


if __name__ == "__main__":
    run_rank(int(sys.argv[1]), sys.argv[2])
