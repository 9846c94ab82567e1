"""Exports, loaded by the programs they are for."""

import csv
import hashlib
import json
import math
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


def check_behavior(stimforge, files, out):
    """For an observer who is right in the full condition and wrong in the other."""
    saved = [row for file in files for row in read_rows(file) if row["stimulus_id"]]
    levels = {(plain(row["condition"]), row["factor_gray"], row["factor_kind"]) for row in saved}
    assert levels == {("full", "2", "'=plain"), ("None", "", "")}
    stimforge("behavior", *files, "--out", out)
    accuracy = {row["condition"]: float(row["accuracy"]) for row in read_rows(out / "conditions.csv")}
    assert accuracy == {"full": 1, "None": 0}


def side_to_choose(trial):
    return "left" if (trial["correct_side"] == "left") == (trial["condition"] == "full") else "right"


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


PSYCHOPY_LISTS = """
from psychopy import data
result = [list(data.TrialHandler(data.importConditions(name), 1, method="sequential")) for name in sys.argv[1:]]
"""


def test_psychopy_loads_the_lists_with_names_as_text(exports, in_readers):
    files = [exports / "psychopy" / name for name in ("trials.csv", "lists/1.csv", "lists/2.csv")]
    whole, first, second = in_readers(PSYCHOPY_LISTS, *files)
    assert len(whole) == 8 * 3
    assert first + second == whole
    assert {plain(trial["target"]) for trial in whole} == set(NAMES.values())
    assert {plain(trial["condition"]) for trial in whole} == {"full", "None"}


# Only the keyboard is stood in for. Each frame's drawn images are counted, and one sample is photographed.
PSYCHOPY_SESSION = """
import runpy
from psychopy import event, visual
keys, result, drawn = iter(sys.argv[2].split()), [], []
event.waitKeys = lambda keyList: [next(keys)]
draw, flip = visual.ImageStim.draw, visual.Window.flip
def counted_draw(self):
    drawn.append(self.image.name)
    draw(self)
def counted_flip(self, *arguments):
    if drawn == [photographed]:
        self._getFrame(buffer="back").save(screenshot)
    result.append(drawn.copy())
    drawn.clear()
    return flip(self, *arguments)
visual.ImageStim.draw, visual.Window.flip = counted_draw, counted_flip
photographed, screenshot = sys.argv[3:]
sys.argv = [sys.argv[1], *"--observer p1 --width-cm 30 --distance-cm 57 --list 2 --refresh-hz 60".split()]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_psychopy_runs_the_experiment_and_behavior_reads_its_data(exports, in_readers, stimforge, tmp_path):
    folder = exports / "psychopy"
    trials = read_rows(folder / "lists/2.csv")[:6]
    keys = " ".join(["space", *map(side_to_choose, trials), "escape"])
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 640x480x24 -nolisten tcp"]
    photo = next(trial["sample_image"] for trial in trials if trial["condition"] == "full").removeprefix("images/")
    frames = in_readers(PSYCHOPY_SESSION, folder / "experiment.py", keys, photo, tmp_path / "sample.png", under=screen)

    expected = []
    for trial in trials:
        sample, left, right = (trial[f"{role}_image"].removeprefix("images/") for role in ("sample", "left", "right"))
        expected += [[]] * 18 + [[sample]] * 6 + [[]] * 6 + [[left, right]] + [[]] * 30
    start = frames.index(expected[18]) - 18
    assert frames[start : start + len(expected)] == expected
    shown = np.abs(imread(tmp_path / "sample.png")[..., 0].astype(int) - 128) > 1
    assert np.ptp(np.nonzero(shown)[1]) + 1 == pytest.approx(2 * 57 * math.tan(math.radians(4)) * 640 / 30, abs=2)
    check_behavior(stimforge, list((folder / "data").iterdir()), tmp_path / "behavior")
