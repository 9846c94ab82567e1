"""Each built-in task, played to the end in PsychoPy and Psychtoolbox, and by MWorks' player beside a stand-in."""

import csv
import json
import re
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from lab.monitors import MWorksStandIn, VirtualScreen, psychopy_command, psychtoolbox_command
from lab.observer import FRAME_MS, RT_MS, Observer

NAMES = {"bear": "<b>$bear</b> & %s\\d", "dog": "=1+2", "zebra": 'Bär 熊, "brown"', "car": "[1/0]"}
RECIPE = """
[select]
categories = {categories}
per_category = 1
[conditions]
full = {{ factors = {{ gray = 2, kind = "=plain" }} }}
None = ["fill region=context"]
mask = ["backward_mask"]
"""
# Software drawing is slow, so waits are shortened and lists are few.
EDITS = {
    "match": {
        "ms = 500": "ms = 50",
        "ms = 0": "ms = 50",
        "practice = 0": "practice = 1\npractice_shares_photos = true",
        "every = 100": "every = 4",
    },
    "passive": {"ms = 500": "ms = 50", "repeats = 1": "repeats = 2"},
    "blocks": {"ms = 500": "ms = 200", "rest_ms = 12000": "rest_ms = 410", "images = 12": "images = 4"},
    "categorize": {"ms = 500": "ms = 50", "ms = 300": "ms = 50", "# ms = 1500": "ms = 200"},
}
LISTS = {"match": 3, "passive": 1, "blocks": 1, "categorize": 1}
PLAYERS = ["psychopy", "psychtoolbox", "mworks"]


def read_rows(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def plain(name):
    """Without what guards it from a spreadsheet or from PsychoPy."""
    return name.removeprefix("'").strip()


def right_only_in_full(row, response):
    is_right = row["condition"] == "full"
    if not is_right and row["response_kind"] == "n_way" and int(row["trial_number"]) > 2:
        return None
    return next(
        (option for option in response["options"] if (option["choice"] == response["correct"]) == is_right), None
    )


@pytest.fixture(scope="module")
def imageset(make_renamed_set):
    return make_renamed_set(NAMES, RECIPE)


@pytest.fixture(scope="module")
def psychopy_python(root):
    venv = root / "build/venv-readers"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "--quiet", "--no-deps", "--no-compile", "-r", root / "tools/requirements-readers.txt"]
    subprocess.run([venv / "bin/python", "-m", "pip", *install], check=True)
    return venv / "bin/python"


@pytest.fixture
def export(imageset, stimforge, root, tmp_path):
    def run(player, task):
        text = (root / f"assets/tasks/{task}.toml").read_text()
        for old, new in EDITS[task].items():
            text, count = re.subn(rf"(?m)(^|break_){old}$", rf"\g<1>{new}", text)
            assert count
        (tmp_path / "task.toml").write_text(text)
        options = ["--task", tmp_path / "task.toml", "--lists", LISTS[task]]
        stimforge("export", imageset, "--format", player, *options, "--out", tmp_path / "task")
        return tmp_path / "task"

    return run


@pytest.fixture
def start(request, monkeypatch, tmp_path_factory):
    """Starts list 1 of an export, and returns an observer who watches it."""
    with ExitStack() as cleanup:

        def run(player, folder, hertz=60, skip=0, **variables):
            if player == "mworks":
                monitor = MWorksStandIn(folder, monkeypatch, hertz, trials_done=skip, **variables)
                return Observer(monitor, folder, 1, right_only_in_full, monitor.variables["has_keyboard"])
            scratch = tmp_path_factory.mktemp("screen")
            if player == "psychopy":
                command = psychopy_command(request.getfixturevalue("psychopy_python"), "--skip-trials", str(skip))
            else:
                command = psychtoolbox_command(folder, scratch, f"'skip_trials', {skip}")
            return Observer(VirtualScreen(command, folder, scratch, cleanup, hertz), folder, 1, right_only_in_full)

        yield run


def data_of(folder):
    return [read_rows(path) for path in sorted((folder / "data").glob("*.csv"))]


def check_rows(observer, rows):
    frame_ms = observer.monitor.frame_ms
    zero = observer.zero or observer.onsets[0] - float(rows[0]["onset_ms"])
    for trial, onset, row in zip(observer.trials, observer.onsets, rows, strict=True):
        assert row.items() >= {"observer": "p1", **observer.row(trial)}.items()
        assert float(row["onset_ms"]) == pytest.approx(onset - zero, abs=0.2)
        option = trial["response"] and right_only_in_full(row, trial["response"])
        assert row["correct"] == (str(int(row["condition"] == "full")) if trial["response"] else "")
        if option:
            assert (row["choice"], row["side"]) == (option["choice"], option["side"])
            assert float(row["rt"]) == pytest.approx(RT_MS * frame_ms / FRAME_MS, abs=0.3)
        else:
            assert row["choice"] == row["rt"] == ""
        is_scheduled = trial["onset_ms"] is not None
        for screen in trial["screens"][:-1] if is_scheduled else trial["screens"]:
            if screen["ms"] and not (option and screen["name"] == "choices"):
                frames = round(screen["ms"] / FRAME_MS)
                assert float(row[screen["name"] + "_ms"]) == pytest.approx(frames * frame_ms, abs=0.1)
        # The observer lets one refresh go by in each wait for the run's clock.
        assert int(row["dropped_frames"]) == is_scheduled
        if is_scheduled:
            assert abs(float(row["onset_ms"]) - trial["onset_ms"]) <= max(
                frame_ms, 1.5 * frame_ms * (trial["onset_ms"] == 0)
            )


def check_behavior(root, task, files, out):
    """For an observer who is right in the full condition and wrong in the other."""
    run = subprocess.run(
        [root / "build/bin/stimforge", "behavior", *files, "--out", out], capture_output=True, text=True
    )
    if task == "passive":
        assert "a passive task has no answers to analyse" in run.stderr
        return
    assert run.returncode == 0, run.stderr
    accuracy = {row["condition"]: float(row["accuracy"]) for row in read_rows(out / "conditions.csv")}
    assert accuracy == {"full": 1, "None": 0}
    if task == "blocks":
        rates = {
            row["condition"]: (row["hit_rate"], row["false_alarm_rate"]) for row in read_rows(out / "one_back.csv")
        }
        assert (rates["full"], rates["None"]) == (("1", "0"), ("0", "1"))


@pytest.mark.parametrize("task", EDITS)
@pytest.mark.parametrize("player", PLAYERS)
def test_a_task_is_played_to_the_end_and_scored(player, task, export, start, root, tmp_path):
    folder = export(player, task)
    # Counting the frames of this slow screen would end the run five frames late.
    observer = start(player, folder, hertz=59 if task == "blocks" else 60)
    observer.play(observer.items)
    observer.finish()

    [rows] = data_of(folder)
    check_rows(observer, rows)
    sent = [(round(time, 3), code) for time, code in observer.monitor.triggers]
    assert sent[: 2 * len(observer.triggers) : 2] == [(round(time, 3), code) for time, code in observer.triggers] != []
    assert {code for _, code in sent[1::2]} == {0}

    [frames] = map(read_rows, (folder / "data/frames").iterdir())
    for row in rows:
        own = [frame for frame in frames if frame["trial_number"] == row["trial_number"]]
        assert own[0]["time_ms"] == row["onset_ms"]
        steps = np.diff([float(frame["time_ms"]) for frame in own]) / observer.monitor.frame_ms
        assert np.sum(np.round(steps) - 1) == int(row["dropped_frames"])

    check_behavior(root, task, [*(folder / "data").glob("*.csv")], tmp_path / "behavior")


@pytest.mark.parametrize("player", ["psychopy", "psychtoolbox"])
def test_escape_keeps_the_last_answer_and_the_list_can_be_taken_up(player, export, start):
    folder = export(player, "categorize")
    observer = start(player, folder)
    observer.play(observer.items[:2])
    observer.watch(observer.trials[1], until="gap")
    assert [len(rows) for rows in data_of(folder)] == [1]
    observer.monitor.press("escape")
    observer.monitor.frame()
    assert observer.monitor.frame() is None

    observer = start(player, folder, skip=len(observer.trials) - 1)
    observer.play(observer.items[observer.items.index(observer.trials[-1]) :])
    observer.finish()
    numbers = [[row["trial_number"] for row in rows] for rows in data_of(folder)]
    assert numbers == [["1", "2"], [str(len(observer.trials))]]


@pytest.mark.parametrize("player", ["psychopy", "psychtoolbox"])
def test_a_task_that_does_not_fit_the_screen_is_refused(player, export, start, capfd):
    folder = export(player, "match")
    task = json.loads((folder / "task.json").read_text())
    (folder / "task.json").write_text(json.dumps(task | {"extent_deg": [40, 8]}))
    assert start(player, folder).monitor.player.wait(300) == 1
    assert "bring it to 77% of that distance" in capfd.readouterr().err
    assert not (folder / "data").exists()


def test_mworks_shows_the_ground_as_the_pictures_gray_without_colour_management_too(export, start):
    observer = start("mworks", export("mworks", "match"), screen_info={"use_color_management": False})
    assert observer.monitor.variables["ground"] == 128 / 255
    observer.play(observer.items[:2])


def test_mworks_aborts_records_and_repeats_a_trial_with_a_broken_fixation(export, start):
    folder = export("mworks", "passive")
    observer = start("mworks", folder, require_fixation=True, show_messages=False, fixation_hold_ms=90, timeout_ms=200)
    monitor, (first, *others) = observer.monitor, observer.trials
    cross = observer.expect({"pictures": [], "cross": True, "trigger": 0})[0]

    def fixate():
        monitor.variables |= {"eye_x": 1.3, "eye_y": -1.4}
        observer.hold(cross, 7)

    # Without a gaze in the window, nothing starts.
    assert np.array_equal(observer.frame_after_pause(), cross)
    observer.hold(cross, 40)
    fixate()
    observer.watch(first, until="image_2")
    monitor.variables["eye_x"] = 1.5
    monitor.frame()
    observer.hold(observer.blank, 12)
    assert (monitor.rewards, monitor.variables["broken_fixations"], data_of(folder)) == ([], 1, [])

    # Stopping and starting again loses no trial.
    fixate()
    observer.watch(others[0])
    monitor.player.stop()
    monitor.start()
    observer.hold(observer.blank, 1)
    for trial in [*others[1:], first]:
        fixate()
        observer.watch(trial)
    observer.finish()
    order = [int(observer.row(trial)["trial_number"]) for trial in [*others, first]]
    assert monitor.rewards == order
    assert sorted(int(row["trial_number"]) for rows in data_of(folder) for row in rows) == sorted(order)
    [[aborted]] = map(read_rows, (folder / "data/aborted").iterdir())
    assert (aborted["trial_number"], aborted["screen"], aborted["broken_ms"]) == ("1", "image_2", "516.7")
    assert (monitor.variables["trials_done"], monitor.loaded) == (0, set())


def test_mworks_rewards_right_answers_only(export, start):
    observer = start("mworks", export("mworks", "categorize"))
    observer.play(observer.items)
    rows = [observer.row(trial) for trial in observer.trials]
    assert observer.monitor.rewards == [int(row["trial_number"]) for row in rows if row["condition"] == "full"]


def test_mworks_does_not_start_without_an_observer(export, start):
    monitor = start("mworks", export("mworks", "match"), observer="").monitor
    assert not monitor.is_playing
    assert "observer's name" in monitor.errors[0]


BUILDER_LISTS = """
import json, sys
from psychopy import data
lists = [list(data.TrialHandler(data.importConditions(name), 1, method="sequential")) for name in sys.argv[1:]]
json.dump(lists, open("lists.json", "w"), default=str)
"""


def test_psychopy_loads_the_conditions_files_with_names_as_text(export, psychopy_python, tmp_path):
    folder = export("psychopy", "match")
    files = [folder / "trials.csv", *sorted(folder.glob("lists/*.csv"))]
    subprocess.run(
        [psychopy_python, "-c", BUILDER_LISTS, *files], cwd=tmp_path, env={"HOME": str(tmp_path)}, check=True
    )
    whole, *lists = json.loads((tmp_path / "lists.json").read_text())
    assert [trial for trials in lists for trial in trials] == whole
    assert {plain(trial["target"]) for trial in whole} == set(NAMES.values())
    assert {plain(trial["condition"]) for trial in whole} == {"full", "None"}
    assert {trial["correct_side"] for trial in whole} == {"left", "right"}
    assert all((folder / trial[f"{role}_image"]).is_file() for trial in whole for role in ("sample", "left", "right"))
