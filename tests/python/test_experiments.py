"""Shards, exports and power give what the commands give."""

import json

import numpy as np
import pandas as pd
import pytest
import stimforge as sf
from test_imagesets import contents


def test_merged_shards_are_the_whole_set(stimuli, recipe, photos, tmp_path):
    shards = [sf.generate_shard(recipe, tmp_path / f"shards/{index}", index, 3, images=photos) for index in range(3)]
    with pytest.raises(sf.Error, match="missing"):
        sf.merge(shards[1:], tmp_path / "set")
    with pytest.raises(TypeError, match="list of folders"):
        sf.merge(str(tmp_path / "shards"), tmp_path / "set")
    assert contents(sf.merge((tmp_path / "shards").iterdir(), tmp_path / "set").folder) == contents(stimuli.folder)
    with pytest.raises(sf.Error):
        sf.generate_shard(recipe, tmp_path / "other", 3, 3, images=photos)


def test_a_set_with_python_steps_is_merged_and_exported(photos, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text("select.per_category = 2\nframe.size = 64\nconditions.dark = ['halve']")
    own = {"operators": {"halve": lambda image: image / 2}}
    shards = [sf.generate_shard(recipe, tmp_path / str(index), index, 2, images=photos, **own) for index in range(2)]
    merged = sf.merge(shards, tmp_path / "set", **own)
    assert merged.image(0).max() <= 128
    out = sf.export(merged, tmp_path / "task", format="psychopy", choices="words", **own)
    assert set(sf.read_table(out / "trials.csv")["stimulus_id"]) == set(merged.manifest["stimulus_id"])


@pytest.mark.parametrize(
    "options",
    [
        {"format": "brainscore", "name": "Lab.Gratings"},
        {"format": "jspsych", "choices": "words", "sample_ms": np.array([17, 50.5]), "delay_ms": 0, "seed": 3},
        {"format": "psychopy", "task": "categorize", "conditions": ["full", "blurred"], "repeats": 2, "lists": 2},
        {"format": "psychtoolbox", "choices": "words", "conditions": "full", "practice": 2},
    ],
)
def test_export_gives_the_commands_bytes(program, stimuli, tmp_path, options):
    flags = [f"--{name.replace('_', '-')}={','.join(map(str, np.ravel(value)))}" for name, value in options.items()]
    program("export", stimuli.folder, "--out", tmp_path / "theirs", *flags)
    assert contents(sf.export(stimuli, tmp_path / "ours", **options)) == contents(tmp_path / "theirs")


def test_a_task_can_be_printed_and_given_back(stimuli, tmp_path):
    (tmp_path / "own.toml").write_text(sf.task("passive"))
    own = sf.export(stimuli, tmp_path / "own", format="psychopy", task=tmp_path / "own.toml")
    built_in = sf.export(stimuli, tmp_path / "built_in", format="psychopy", task="passive")
    assert (own / "trials.csv").read_bytes() == (built_in / "trials.csv").read_bytes()


@pytest.mark.parametrize("name", ["repeats", "lists", "practice", "sample_ms"])
def test_export_refuses_negative_numbers(stimuli, tmp_path, name):
    with pytest.raises(sf.Error):
        sf.export(stimuli, tmp_path / "out", format="psychopy", choices="words", **{name: -1})


def test_power_gives_the_commands_numbers(program, tmp_path):
    rows = pd.MultiIndex.from_product([range(8), range(30), ["full", "blurred"]], names=["who", "photo", "condition"])
    pilot = rows.to_frame(index=False).assign(target="cat")
    pilot["stimulus_id"] = pilot["photo"].astype(str) + pilot["condition"]
    pilot["correct"] = np.random.default_rng(0).random(len(pilot)) < np.where(pilot["condition"] == "full", 0.9, 0.7)
    pilot.to_csv(tmp_path / "pilot.csv", index=False)
    flags = ["--column=observer=who", "--column=source_id=photo", "--observers=6,12", "--photos=40", "--studies=200"]
    flags += ["--sd=observer=0.05", "--layout=counterbalanced", "--repeats=2", "--trials=60", "--power=0.7", "--seed=2"]
    program("power", tmp_path / "pilot.csv", "--out", tmp_path / "theirs", *flags)
    found = sf.power(
        pilot,
        columns={"observer": "who", "source_id": "photo"},
        observers=np.array([6, 12]),
        photos=40,
        studies=200,
        sd={"observer": 0.05},
        layout="counterbalanced",
        repeats=2,
        trials=60,
        power=0.7,
        seed=2,
        out=tmp_path / "ours",
    )
    assert contents(tmp_path / "ours") == contents(tmp_path / "theirs")
    assert list(found.designs["trials"]) == [360, 720]
    assert found.summary["baseline"] == "full"
    written = json.loads((tmp_path / "theirs/summary.json").read_text())["smallest"]
    assert [row["observers"] for row in found.smallest] == [row["observers"] for row in written] != []


def test_power_for_a_stated_effect():
    found = sf.power(accuracy=0.8, effect=0, observers=10, photos=20, alpha=0.2)
    assert found.designs["power"][0] == pytest.approx(0.2, abs=0.04)
    assert found.smallest == []
    with pytest.raises(sf.UsageError, match="80%"):
        sf.power(accuracy=80, effect=0.1)
