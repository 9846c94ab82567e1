"""Decoding, transfer, features and trials, each as a whole process that reads its input from disk."""

import csv
import json
from pathlib import Path

import numpy as np
from harness import PYTHON, SHARED, STIMFORGE, Row, output_of, process_cost

PEERS = Path(__file__).parent / "peers"
CATEGORIES = 10


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def activations(rng, labels, sources, width):
    """Like a network's: rectified, with few strong directions, and alike for versions of one source."""
    depth = 200
    latent = 0.3 * rng.normal(size=(CATEGORIES, depth))[labels] + rng.normal(size=(sources.max() + 1, depth))[sources]
    latent = (latent + rng.normal(size=latent.shape)) / np.arange(1, depth + 1) ** 0.5
    mixed = latent.astype(np.float32) @ rng.standard_normal((depth, width), np.float32)
    return np.maximum(mixed + 2 * rng.standard_normal(mixed.shape, np.float32), 0)


def decoder_row(scratch):
    sources = np.arange(600) // 10
    labels = sources % CATEGORIES
    features = scratch / "wide.npy"
    np.save(features, activations(np.random.default_rng(0), labels, sources, 100_352))
    table = write_table(scratch / "wide.csv", ["category", "source_id"], zip(labels, sources, strict=True))
    ours = process_cost(STIMFORGE, "decode", features, "--labels", table, "--out", scratch / "decoded")
    peer = process_cost(PYTHON, SHARED / "baselines/decoder_sklearn.py", features, table, runs=2)
    note = f"{ours.megabytes:.0f} MB against {peer.megabytes:.0f} MB"
    return Row("SVM decoder, 600 x 100,352", ours.seconds, "scikit-learn", peer.seconds, note)


def transfer_row(scratch, width):
    styles, sources = np.divmod(np.arange(13 * 120), 120)
    labels = sources % CATEGORIES
    features = scratch / "styles.npy"
    np.save(features, activations(np.random.default_rng(0), labels, sources, width))
    header = ["condition", "category", "source_id"]
    table = write_table(scratch / "styles.csv", header, zip(styles, labels, sources, strict=True))
    study = scratch / "transfer.toml"
    study.write_text(
        'stimuli.table = "styles.csv"\ndecoder.enabled = false\ntransfer = { train = "0", sweep = [] }\n'
        'models = [{ name = "model", file = "styles.npy", components = 0 }]\n'
    )
    ours = process_cost(STIMFORGE, "analyze", study, "--out", scratch / "transfer")
    accuracy = json.loads((scratch / "transfer/summary.json").read_text())["transfer"][0]["all_styles"]
    # The peer times its own loop, so its start-up and imports are not held against it.
    # It gets the better of one BLAS thread and its default, since threads can slow small products down.
    peer = [PYTHON, PEERS / "ridge_transfer.py", features, table]
    runs = [output_of("env", *setting, *peer).split() for setting in (["OPENBLAS_NUM_THREADS=1"], [])]
    note = f"accuracy {accuracy:.3f} against {float(runs[0][1]):.3f}"
    seconds = min(float(run[0]) for run in runs)
    return Row(f"ridge transfer, 1,000 splits, {width:,} features", ours.seconds, "RidgeClassifierCV", seconds, note)


def feature_rows(scratch):
    imageset, coco = scratch / "contexts", SHARED / "coco"
    sources = ["--annotations", coco / "instances.json", "--images", coco / "images"]
    output_of(STIMFORGE, "generate", "contexts", *sources, "--out", imageset)
    peer = process_cost(PYTHON, PEERS / "features_numpy.py", imageset, scratch / "theirs.csv", runs=2)
    for task, threads in [("features of the context set", []), ("the same on one thread", ["--threads", 1])]:
        ours = process_cost(STIMFORGE, "features", imageset, "--out", scratch / "ours.csv", *threads)
        a, b = (np.genfromtxt(scratch / name, delimiter=",", skip_header=1) for name in ["ours.csv", "theirs.csv"])
        gap = np.nanmax(np.abs(a[:, 4:] - b) / np.nanmax(np.abs(b), axis=0))
        yield Row(task, ours.seconds, "NumPy", peer.seconds, f"{len(a)} images; values agree to {gap:.0e}")


def trial_row(scratch):
    rng, count = np.random.default_rng(0), 1_000_000
    images = rng.integers(600, size=count)
    targets = images % CATEGORIES
    distractors = (targets + rng.integers(1, CATEGORIES, size=count)) % CATEGORIES
    choices = np.where(rng.random(count) < rng.uniform(0.5, 1, 600)[images], targets, distractors)
    columns = {
        "observer": np.char.mod("worker%04d", rng.integers(1000, size=count)),
        "stimulus_id": np.char.mod("image%04d", images),
        "condition": np.char.mod("context%d", images // 60),
        "target": np.char.mod("object%d", targets),
        "distractor": np.char.mod("object%d", distractors),
        "choice": np.char.mod("object%d", choices),
    }
    table = write_table(scratch / "trials.csv", columns, zip(*columns.values(), strict=True))
    ours = process_cost(STIMFORGE, "behavior", table, "--out", scratch / "behavior", runs=3)
    return Row("a million trials of 1,000 observers", ours.seconds, note=f"{ours.megabytes:.0f} MB")


def rows(scratch):
    yield decoder_row(scratch)
    yield transfer_row(scratch, 110)
    yield transfer_row(scratch, 4096)
    yield from feature_rows(scratch)
    yield trial_row(scratch)
