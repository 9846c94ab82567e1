"""The exports that are data sets, loaded by the programs they are for."""

import csv
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from skimage.io import imread

NAMES = {"bear": "<b>bear</b> & <i>cub", "dog": "=1+2", "zebra": 'Bär 熊, "brown"', "car": "[1/0]"}
RECIPE = """
[select]
categories = {categories}
per_category = 1
[conditions]
full = {{ factors = {{ gray = 2, kind = "=plain" }} }}
cut_out = ["fill region=context"]
"""


def read_rows(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def plain(name):
    """Without what guards it from a spreadsheet."""
    return name.removeprefix("'")


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture(scope="module")
def imageset(make_renamed_set):
    return make_renamed_set(NAMES, RECIPE)


@pytest.fixture(scope="module")
def manifest(imageset):
    return {row["stimulus_id"]: row for row in read_rows(imageset / "manifest.csv")}


@pytest.fixture(scope="module")
def exports(root, imageset):
    environment = {**os.environ, "PATH": f"{root}/build/bin:{os.environ['PATH']}"}
    script = root / "examples/experiments/export_all.sh"
    subprocess.run([script, imageset, imageset.parent], env=environment, check=True)
    return imageset.parent


def test_pycocotools_reads_and_scores_the_coco_export(exports, imageset, manifest):
    coco = COCO(exports / "coco/instances.json")
    assert len(coco.anns) == len(coco.imgs) == len(manifest)
    for annotation in coco.anns.values():
        image = coco.imgs[annotation["image_id"]]
        row = manifest[image["stimulus_id"]]
        mask = imread(imageset / row["mask"]) >= 128
        assert np.array_equal(coco.annToMask(annotation), mask)
        assert annotation["area"] == mask.sum()
        y, x = np.nonzero(mask)
        assert annotation["bbox"] == [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
        assert coco.cats[annotation["category_id"]]["name"] == plain(row["category"])
        assert digest(exports / "coco/images" / image["file_name"]) == row["sha256"]
    evaluation = COCOeval(coco, coco.loadRes([{**annotation, "score": 1} for annotation in coco.anns.values()]))
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1)


# Only the download is stood in for: the export's folder is the bucket.
BRAINSCORE = """
import json, shutil, sys
from pathlib import Path
import numpy as np
from brainscore_core.supported_data_standards.brainio import assemblies, fetch, packaging, s3, upload_validator

export = Path(sys.argv[1])
fetch.BotoFetcher.download_boto = lambda self: shutil.copy(export / self.relative_path, self.output_filename)
hashes = json.loads((export / "hashes.json").read_text())
stimuli = s3.load_stimulus_set_from_s3(**hashes, bucket="bucket", csv_version_id=None, zip_version_id=None)
upload_validator.validate_stimulus_set(stimuli)

ids = list(stimuli["stimulus_id"])[::-1]
coords = {"stimulus_id": ("presentation", ids), "repetition": ("presentation", [0] * len(ids))}
coords |= {"neuroid_id": ("neuroid", [0, 1]), "region": ("neuroid", ["IT", "IT"])}
recording = assemblies.NeuroidAssembly(np.zeros((len(ids), 2)), coords=coords, dims=["presentation", "neuroid"])
packaging.write_netcdf(recording, "recording.nc")
joined = assemblies.StimulusMergeAssemblyLoader(
    cls=assemblies.NeuroidAssembly, file_path="recording.nc", stimulus_set_identifier="", stimulus_set=stimuli
).load()

own = stimuli.drop(columns="filename")
own.stimulus_paths = stimuli.stimulus_paths
result = {
    "identifier": stimuli.identifier,
    "rows": [{**row, "path": stimuli.get_stimulus(row["stimulus_id"])} for _, row in stimuli.iterrows()],
    "joined": dict(zip(joined["stimulus_id"].values, joined["object_label"].values)),
    "packaged": packaging.package_stimulus_set_locally(own, stimuli.identifier, "packaged"),
}
print(json.dumps(result, default=str))
"""


@pytest.fixture(scope="module")
def brainscore_python(root):
    venv = root / "build/venv-brainscore"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "--quiet", "--no-deps", "--no-compile", "-r", root / "tools/requirements-brainscore.txt"]
    subprocess.run([venv / "bin/python", "-m", "pip", *install], check=True)
    return venv / "bin/python"


def test_brainscore_core_loads_the_stimulus_set(exports, manifest, brainscore_python, tmp_path):
    export = exports / "brainscore"
    environment = {**os.environ, "BRAINIO_HOME": str(tmp_path / "cache")}
    command = [brainscore_python, "-c", BRAINSCORE, export]
    loaded = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=300))

    rows = loaded["rows"]
    assert loaded["identifier"] == "Lab.Objects1"
    assert [row["stimulus_id"] for row in rows] == list(manifest)
    assert all(re.fullmatch("[a-z0-9_]+", column) for column in rows[0])
    assert {plain(row["object_label"]) for row in rows} == set(NAMES.values())
    for row in rows:
        assert digest(Path(row["path"])) == manifest[row["stimulus_id"]]["sha256"]
    assert loaded["joined"] == {name: row["category"] for name, row in manifest.items()}

    # Brain-Score's own packaging gives the two files, and each image, the same names.
    table, archive = (Path(loaded["packaged"][name]) for name in ("csv_path", "zip_path"))
    assert {table.name, archive.name} <= {file.name for file in export.iterdir()}
    assert [row["filename"] for row in read_rows(tmp_path / table)] == [row["filename"] for row in rows]
