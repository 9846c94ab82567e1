"""The events files of block and event designs, checked by the BIDS validator."""

import csv
import gzip
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

EVENT_DESIGN = {
    'group_by = ["condition"]': "group_by = []",
    "\nimages = 12": "\nimages = 40",
    "jitter_ms = 0": "jitter_ms = 3000",
}
REPETITION_S = 2


@pytest.fixture(scope="module")
def imageset(stimforge, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bids")
    (folder / "recipe.toml").write_text(
        '[select]\nper_category = "all"\n[frame]\nsize = 64\ncrop = "slide"\n'
        '[conditions]\nfull = []\nsoft = ["blur sigma={blur:1,2}px"]\n'
    )
    demo = root / "assets/demo"
    inputs = ["--annotations", demo / "instances.json", "--images", demo]
    stimforge("generate", folder / "recipe.toml", *inputs, "--out", folder / "set")
    return folder / "set"


def blank_run(volumes):
    """A NIfTI-1 series of 2 x 2 x 2 zeros."""
    header = bytearray(352)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<8h", header, 40, 4, 2, 2, 2, volumes, 1, 1, 1)
    struct.pack_into("<2h", header, 70, 2, 8)
    struct.pack_into("<9f", header, 76, 1, 1, 1, 1, REPETITION_S, 1, 1, 1, 352)
    header[123] = 10  # millimetres and seconds
    struct.pack_into("<h", header, 252, 1)
    header[344:348] = b"n+1\0"
    return gzip.compress(bytes(header) + bytes(8 * volumes), mtime=0)


def problems(dataset):
    """The validator's errors, and its warnings about events and stimuli."""
    programs = Path(sys.executable).parent
    result = subprocess.run(
        [programs / "bids-validator-deno", dataset, "--format", "json"],
        env={"PATH": str(programs), "HOME": str(dataset.parent), "DENO_NO_UPDATE_CHECK": "1"},
        capture_output=True,
        text=True,
    )
    issues = json.loads(result.stdout)["issues"]["issues"]
    return [
        issue
        for issue in issues
        if issue["severity"] == "error" or any(word in issue["code"] for word in ("EVENT", "STIMUL", "TSV"))
    ]


@pytest.mark.parametrize("edits", [{}, EVENT_DESIGN], ids=["blocks", "events"])
def test_events_pass_the_validator(stimforge, imageset, tmp_path, edits):
    task = stimforge("task", "blocks").stdout
    for old, new in edits.items():
        assert old in task
        task = task.replace(old, new)
    (tmp_path / "objects.toml").write_text(task)
    flags = ["--task", tmp_path / "objects.toml", "--repeats", 8, "--lists", 2]
    stimforge("export", imageset, "--format", "psychopy", *flags, "--out", tmp_path / "task")

    dataset = tmp_path / "dataset"
    shutil.copytree(tmp_path / "task/bids", dataset)
    (dataset / "dataset_description.json").write_text(json.dumps({"Name": "Objects", "BIDSVersion": "1.10.0"}))
    (dataset / "task-objects_bold.json").write_text(json.dumps({"TaskName": "objects", "RepetitionTime": REPETITION_S}))
    runs = dataset / "sub-01/func"
    runs.mkdir(parents=True)
    for run in ("01", "02"):
        with (dataset / f"task-objects_run-{run}_events.tsv").open() as file:
            events = list(csv.DictReader(file, delimiter="\t"))
        assert {event["condition"] for event in events} == {"full", "soft_1", "soft_2"}
        volumes = int(float(events[-1]["onset"]) + 12) // REPETITION_S
        (runs / f"sub-01_task-objects_run-{run}_bold.nii.gz").write_bytes(blank_run(volumes))
    assert problems(dataset) == []

    # The validator does read these files.
    (dataset / "stimuli" / events[0]["stim_file"]).unlink()
    assert "STIMULUS_FILE_MISSING" in {issue["code"] for issue in problems(dataset)}
