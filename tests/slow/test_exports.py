"""Exports, loaded by the programs they are for."""

import csv
import hashlib
import json
import os
import re
import subprocess
import sys
import zipfile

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
None = ["fill region=context"]
"""


def read_rows(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def plain(name):
    """Without what guards it from a spreadsheet or from PsychoPy."""
    return name.removeprefix("'").strip()


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture(scope="module")
def imageset(stimforge, shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    annotations = json.loads((shared / "coco/instances.json").read_text())
    for category in annotations["categories"]:
        category["name"] = NAMES.get(category["name"], category["name"])
    (folder / "instances.json").write_text(json.dumps(annotations))
    (folder / "recipe.toml").write_text(RECIPE.format(categories=json.dumps(list(NAMES.values()))))
    sources = ["--annotations", folder / "instances.json", "--images", shared / "coco/images"]
    stimforge("generate", folder / "recipe.toml", *sources, "--out", folder / "set")
    return folder / "set"


@pytest.fixture(scope="module")
def manifest(imageset):
    return {row["stimulus_id"]: row for row in read_rows(imageset / "manifest.csv")}


@pytest.fixture(scope="module")
def exports(root, imageset):
    environment = {**os.environ, "PATH": f"{root}/build/bin:{os.environ['PATH']}"}
    script = root / "examples/experiments/export_all.sh"
    subprocess.run([script, imageset, imageset.parent], env=environment, check=True)
    return imageset.parent


@pytest.fixture(scope="module")
def in_readers(root, tmp_path_factory):
    """Runs Python code beside PsychoPy and BrainIO, and returns what it leaves in `result`."""
    venv = root / "build/venv-readers"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "--quiet", "--no-deps", "--no-compile", "-r", root / "tools/requirements-readers.txt"]
    subprocess.run([venv / "bin/python", "-m", "pip", *install], check=True)
    home = tmp_path_factory.mktemp("home")

    def run(code, *arguments, under=()):
        script = f"import json, sys\n{code}\njson.dump(result, open('result.json', 'w'), default=str)"
        command = [*under, venv / "bin/python", "-c", script, *arguments]
        subprocess.run(command, cwd=home, env={**os.environ, "HOME": str(home)}, check=True, timeout=300)
        return json.loads((home / "result.json").read_text())

    return run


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


BRAINIO = """
from pathlib import Path
from brainio.catalogs import Catalog
from brainio.fetch import unzip, verify_sha1
from brainio.stimuli import StimulusSet
import shutil
folder = Path(shutil.copytree(sys.argv[1], "brainscore"))
catalog = Catalog.from_files("test", folder / "catalog.csv")
for _, row in catalog.iterrows():
    verify_sha1(str(folder / row["location"]), row["sha1"])
table, archive = (str(folder / name) for name in catalog["location"])
stimuli = StimulusSet.from_files(table, Path(unzip(archive)).resolve())
result = [{**row, "path": stimuli.get_stimulus(row["stimulus_id"])} for _, row in stimuli.iterrows()]
"""


def test_brainio_loads_the_stimulus_set(exports, manifest, in_readers, root):
    rows = in_readers(BRAINIO, exports / "brainscore")
    assert [row["stimulus_id"] for row in rows] == list(manifest)
    assert all(re.fullmatch("[a-z0-9_]+", column) for column in rows[0])
    assert {plain(row["object_label"]) for row in rows} == set(NAMES.values())
    for row in rows:
        assert digest(root / row["path"]) == manifest[row["stimulus_id"]]["sha256"]
    assert zipfile.ZipFile(exports / "brainscore/Lab.Objects1.zip").namelist() == [row["filename"] for row in rows]
