"""Each built-in task, played to its end and scored."""

import base64
import hashlib
import math
import re

import pytest
from stand_ins import real_receiver
from web_observer import PIXELS_PER_CM, WATCH_FRAMES, items_of, parse_csv, trials_of

SHORT_BLOCKS = (("rest_ms = 12000", "rest_ms = 1000"), ("repeat_share = 0.15", "repeat_share = 0.34"))
PRACTICE = ("practice = 0", "practice = 2\npractice_shares_photos = true")
TASKS = {
    "match": (("--lists", 2), (PRACTICE, ("break_every = 100", "break_every = 4"))),
    "categorize": ((), ()),
    "passive": (("--repeats", 2), ()),
    "blocks": ((), SHORT_BLOCKS),
}

# Frames at an exact rate, however busy the machine is. Time stands still while pictures are decoded.
STEADY_FRAMES = """
let waiting = [], now = 0, decoding = 0;
window.skipFrame = () => (now += 1000 / HERTZ);
window.requestAnimationFrame = (callback) => waiting.push(callback);
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
const decode = HTMLImageElement.prototype.decode;
HTMLImageElement.prototype.decode = function () {
  decoding++;
  return decode.call(this).finally(() => decoding--);
};
setInterval(() => decoding || (skipFrame(), waiting.splice(0).forEach((callback) => callback(now))), 1);
"""


def read_rows(path):
    return parse_csv(path.read_text(encoding="utf-8-sig"))


def check_pictures(seen, trials):
    """Every screen's pictures were shown, in order, at their sizes and places, and nothing else was."""

    def pixels(degrees):
        return 57 * math.tan(math.radians(degrees)) * PIXELS_PER_CM

    planned = [screen["pictures"] for trial in trials for screen in trial["screens"] if screen["pictures"]]
    for pictures, shown in zip(planned, [frame["pictures"] for frame in seen if frame["pictures"]], strict=True):
        for picture, (image, *box) in zip(pictures, shown, strict=True):
            assert image == picture["image"]
            sizes = [2 * pixels(picture[side] / 2) for side in ("width_deg", "height_deg")]
            assert box == pytest.approx([pixels(picture["x_deg"]), -pixels(picture["y_deg"]), *sizes], abs=1)


def check_scores(task, stimforge, file, out, trials):
    if task == "passive":
        with pytest.raises(AssertionError, match="a passive task has no answers to analyse"):
            stimforge("behavior", file, "--out", out)
        return
    stimforge("behavior", file, "--out", out)
    if task == "blocks":
        overall, repeats = read_rows(out / "one_back.csv")[0], sum(trial["row"]["is_repeat"] == "1" for trial in trials)
        assert [float(overall[column]) for column in ("repeats", "hit_rate", "false_alarm_rate")] == [repeats, 1, 0]
    else:
        scores = {row["condition"]: float(row["accuracy"]) for row in read_rows(out / "conditions.csv")}
        assert scores == {"full": 1, "plain": 0}
        [observer] = read_rows(out / "observers.csv")
        assert int(observer["trials"]) == sum(trial["row"]["practice"] == "0" for trial in trials)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_a_task_is_played_saved_and_scored(name, task, request, export, stimforge, tmp_path):
    observer = request.getfixturevalue(name)() if name == "chromium" else request.getfixturevalue(name)
    flags, edits = TASKS[task]
    folder = export(task, *flags, edits=edits)
    trials = trials_of(folder)
    with real_receiver(folder, tmp_path / "data") as url:
        observer.browser.goto(f"{url}/?list=1&distance_cm=57&observer==2%2B2")
        observer.evaluate(f"window.answersRepeats = {int(task == 'blocks')}; {WATCH_FRAMES}")
        observer.begin()
        observer.play(items_of(folder), with_keys=True)
        observer.sees("have been saved")
    check_pictures(observer.evaluate("seen"), trials)

    [file] = (tmp_path / "data").rglob("*.csv")
    rows = read_rows(file)
    assert [{column: row[column] for column in trials[0]["row"]} for row in rows] == [trial["row"] for trial in trials]
    assert {(row["observer"], row["attempt"], row["pauses"]) for row in rows} == {("'=2+2", "1", "")}
    for row, trial in zip(rows, trials, strict=True):
        assert all(float(row[f"{screen['name']}_ms"]) > 0 for screen in trial["screens"])

    check_scores(task, stimforge, file, tmp_path / "results", trials)


def test_feedback_labels_and_credits_are_shown_as_text(chromium, export, category_names):
    folder = export("categorize", edits=(PRACTICE,))
    observer, (message, *practice) = chromium(), items_of(folder)[:3]
    observer.browser.goto(f"{folder.as_uri()}/index.html?distance_cm=57")
    observer.click("Photo credits")
    for credit in read_rows(folder / "credits.csv"):
        observer.sees(f"{credit['image_id']}, {credit['license']}, {credit['source_url']}")
    observer.begin()
    observer.play([message])
    observer.evaluate("""window.verdicts = [];
      new MutationObserver(([{ target }]) => verdicts.push(target.textContent))
        .observe(document.querySelector(".feedback"), { childList: true })""")
    observer.find("Start")
    labels = observer.evaluate("[...document.querySelectorAll('.labelled')].map((node) => node.textContent)")
    assert set(labels) == category_names
    observer.play(practice)
    observer.sees("practice is over")
    assert observer.evaluate("verdicts") == [
        "Correct" if trial["row"]["condition"] == "full" else "Wrong" for trial in practice
    ]


def test_a_time_limit_ends_a_trial_without_an_answer(chromium, export):
    folder = export("categorize", "--lists", 6, edits=(("# ms = 1500", "ms = 300"),))
    observer = chromium()
    observer.browser.goto(f"{folder.as_uri()}/index.html?list=1&distance_cm=57")
    observer.begin()
    observer.play(items_of(folder)[:1])
    observer.click("Start")
    [row] = observer.rows_on_page()
    assert (row["choice"], row["rt"], row["correct"]) == ("", "", "0")


@pytest.mark.parametrize("hertz", [60, 144])
def test_screens_last_whole_frames_and_a_run_keeps_to_its_clock(hertz, chromium, export):
    folder = export("blocks", edits=(*SHORT_BLOCKS, ("ms = 500", "ms = 105")))
    observer, trials, frame = chromium(), trials_of(folder), 1000 / hertz
    observer.browser.page.add_init_script(STEADY_FRAMES.replace("HERTZ", str(hertz)))
    observer.browser.goto(f"{folder.as_uri()}/index.html?distance_cm=57")
    # One frame is dropped, just after the first picture has appeared.
    observer.evaluate("""(function look() {
      document.querySelector("img.shown") ? skipFrame() : requestAnimationFrame(look);
    })()""")
    observer.begin()
    observer.play(items_of(folder))
    rows = observer.rows_on_page()
    shown = [(row, trial) for row, trial in zip(rows, trials, strict=True) if row["stimulus_id"]]
    assert [row["dropped_frames"] for row, _ in shown] == ["1"] + ["0"] * (len(shown) - 1)
    for row, trial in shown:
        assert float(row["frame_ms"]) == pytest.approx(frame, abs=0.01)
        assert float(row["sample_ms"]) == pytest.approx(round(105 / frame) * frame, abs=0.06)
        assert float(row["onset_ms"]) == pytest.approx(trial["onset_ms"], abs=frame / 2 + 0.06)


def test_a_run_that_is_paused_goes_on_at_its_own_pace(chromium, export):
    folder = export("blocks", edits=(*SHORT_BLOCKS, ("ms = 500", "ms = 105")))
    observer, trials = chromium(), trials_of(folder)
    observer.browser.page.add_init_script(STEADY_FRAMES.replace("HERTZ", "60"))
    observer.browser.goto(f"{folder.as_uri()}/index.html?distance_cm=57")
    observer.evaluate("""(function look() {
      if (!document.querySelector("img.shown")) return requestAnimationFrame(look);
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      delete document.hidden;
    })()""")
    observer.begin()
    observer.play(items_of(folder))
    observer.sees("Paused")
    observer.click("Continue")
    rest, *rows = observer.rows_on_page()
    assert [(row["attempt"], row["pauses"]) for row in (rest, *rows[:2])] == [("1", ""), ("2", "hidden"), ("1", "")]
    delays = [float(row["onset_ms"]) - trial["onset_ms"] for row, trial in zip(rows, trials[1:], strict=True)]
    assert delays[0] > 500
    assert delays == pytest.approx([delays[0]] * len(rows), abs=1000 / 60 / 2 + 0.2)


def test_the_page_asks_for_jspsych_by_the_hashes_of_its_npm_files(stimforge, online_set, node_modules, tmp_path):
    stimforge("export", online_set, "--format", "jspsych", "--out", tmp_path / "task")
    page = (tmp_path / "task/index.html").read_text()
    links = re.findall(r'"https://unpkg.com/(.+)@[\d.]+/(\S+)" integrity="sha384-(\S+)"', page)
    assert len(links) == page.count("https://") == 3
    for package, file, integrity in links:
        assert base64.b64decode(integrity) == hashlib.sha384((node_modules / package / file).read_bytes()).digest()
