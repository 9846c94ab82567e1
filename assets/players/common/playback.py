"""Plays a list of an exported task frame by frame, and writes its data. A player only draws, and reports input.

Times are in milliseconds.
"""

import csv
import json
import math
import re
import time
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import count, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from scenes import Device, Item, Layout, Rectangle, Scene, Thing, box_of, span

# No screen of a task can have this name.
FEEDBACK = "(feedback)"
FEEDBACK_MS = 800


class SetupError(Exception):
    """Something that the experimenter must put right before the session can start."""


class Escaped(Exception):
    pass


class Press(NamedTuple):
    """A key, or else a click at x and y."""

    time: float
    key: str = ""
    x: float = 0
    y: float = 0


class Frame(NamedTuple):
    """When a frame appeared, and what has been pressed since the one before."""

    time: float
    presses: list[Press]


# Yields the scene of each frame, and is sent what became of it. A screen yields one and the same object throughout.
Playback = Generator[Scene, Frame, None]


class Table:
    """A new CSV file, which appears with its first row. Rows are handed to the system at once."""

    def __init__(self, path: Path, columns: list[str]) -> None:
        self.path, self.columns, self.is_started = path, columns, False

    def add(self, rows: list[list[Any]]) -> None:
        if not self.is_started:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a" if self.is_started else "x", newline="", encoding="utf-8-sig") as file:
            csv.writer(file).writerows(rows if self.is_started else [self.columns, *rows])
        self.is_started = True


@dataclass
class Record:
    """What has happened in a trial so far."""

    trial: Item
    onsets: dict[str, float] = field(default_factory=dict)
    dropped_frames: int = 0
    opens: float = math.inf
    closes: float = math.inf
    answer: Item | None = None
    rt: float | None = None

    def take(self, press: Press) -> None:
        if self.answer or not self.opens <= press.time < self.closes:
            return
        for option in self.trial["response"]["options"]:
            if option["key"] == press.key if press.key else box_of(option).holds(press.x, press.y):
                self.answer, self.rt = option, press.time - self.opens
                return

    @property
    def choice(self) -> str:
        return str(self.answer["choice"]) if self.answer else ""

    @property
    def is_correct(self) -> bool:
        return bool(self.choice == self.trial["response"]["correct"])


def tenths(milliseconds: float | None) -> str:
    return "" if milliseconds is None else f"{milliseconds:.1f}"


def read_list(folder: Path, number: int, skipped_trials: int = 0) -> deque[Item]:
    """A run that keeps to the scanner's clock is only ever skipped whole."""
    path = folder / "lists" / f"{number}.json"
    if not path.is_file():
        raise SetupError(f"There is no list {number}. Choose one of those in {path.parent}.")
    items = json.loads(path.read_text(encoding="utf-8"))["items"]
    trials = [index for index, item in enumerate(items) if item["kind"] == "trial"]
    if not 0 <= skipped_trials < len(trials):
        raise SetupError(f"List {number} has {len(trials)} trials, so {skipped_trials} cannot be skipped.")
    start = trials[skipped_trials]
    while start > 0 and (items[start - 1]["kind"] != "trial" or items[start].get("onset_ms") is not None):
        start -= 1
    return deque(items[start:])


class Session:
    def __init__(self, task: Item, items: deque[Item], device: Device) -> None:
        needed = [span(degrees) for degrees in task["extent_deg"]]
        excess = max(needed[0] / device.width, needed[1] / device.height)
        if excess > 1:
            size = " by ".join(f"{degrees:g}" for degrees in task["extent_deg"])
            raise SetupError(
                f"The task needs {size} degrees, which do not fit on this screen. Check the screen's width and "
                f"distance, or bring it to {math.floor(100 / excess)}% of that distance."
            )
        self.task, self.items, self.device = task, items, device
        self.layout = Layout(task, device)
        self.loaded: set[Thing] = set()
        self.scene = self.layout.rest(has_cross=False)
        self.frame = Frame(0, [])
        self.follows_pause = True
        self.rests_with_cross = True
        self.zero = 0.0
        self.unwritten_frames: list[list[Any]] = []

    def open_files(self, folder: Path, observer: str, list_number: int) -> None:
        if not re.fullmatch(r"\w[\w-]*", observer):
            raise SetupError(f"The observer's name may have only letters, digits, _ and -, but it is '{observer}'.")
        stem = f"{observer}_list{list_number}_{time.strftime('%Y%m%d_%H%M%S')}"
        names = (f"{stem}.csv" if attempt == 1 else f"{stem}_{attempt}.csv" for attempt in count(1))
        name = next(name for name in names if not ((folder / name).exists() or (folder / "frames" / name).exists()))
        measures = ["choice", "side", "correct", "rt", "onset_ms", "frame_ms", "dropped_frames"]
        durations = [f"{screen}_ms" for screen in self.task["screens"]]
        self.observer = observer
        self.trials = Table(folder / name, ["observer", *self.task["columns"], *measures, *durations])
        self.frames = Table(folder / "frames" / name, ["trial_number", "screen", "time_ms"])
        try:
            self.frames.add([])
        except OSError as error:
            raise SetupError(f"Data cannot be written in {folder}: {error.strerror}.") from error

    def play(self) -> Playback:
        try:
            yield from self.show(self.scene)
            self.zero = self.frame.time
            while self.items:
                item = self.items[0]
                if item["kind"] != "trial" or item["self_paced"] or not self.things_of(item) <= self.loaded:
                    yield from self.load()
                self.items.popleft()
                yield from self.play_trial(item) if item["kind"] == "trial" else self.play_message(item)
            yield from self.show(self.layout.rest(has_cross=False))
        except Escaped:
            return

    def message_scene(self, item: Item) -> Scene:
        progress = next((later["progress"] for later in self.items if later["kind"] == "trial"), None)
        response = next((later["response"] for later in self.items if later.get("response")), None)
        return self.layout.message(item, progress, response)

    def things_of(self, item: Item) -> set[Thing]:
        if item["kind"] != "trial":
            return set(self.message_scene(item).things)
        scenes = [self.layout.screen(item, index) for index in range(len(item["screens"]))]
        scenes += self.layout.feedback().values() if item["feedback"] else []
        return {thing for scene in scenes for thing in scene.things}

    def load(self) -> Playback:
        """Loads the next item and all the trials that follow it without a pause."""
        if not all(isinstance(thing, Rectangle) for thing in self.scene.things):
            yield from self.show(self.layout.rest(has_cross=False))
        unpaused = takewhile(
            lambda item: item["kind"] == "trial" and not item["self_paced"], islice(self.items, 1, None)
        )
        self.loaded = {*self.scene.things, *self.layout.rest(has_cross=True).things}
        self.loaded.update(*map(self.things_of, [self.items[0], *unpaused]))
        self.device.load(self.loaded)
        self.follows_pause = True

    def show(self, scene: Scene) -> Playback:
        self.scene = scene
        self.frame = yield scene
        self.follows_pause = False
        if any(press.key == "escape" for press in self.frame.presses):
            raise Escaped

    def is_due(self, moment: float) -> bool:
        """Whether no later frame than the next is nearer to the moment."""
        return self.frame.time + 1.5 * self.device.frame_ms > moment

    def play_message(self, item: Item) -> Playback:
        scene = self.message_scene(item)
        keys = [item["key"]] if item["kind"] == "scanner" else ["space", ""]
        yield from self.show(scene)
        onset = self.frame.time
        while not (presses := [press for press in self.frame.presses if press.key in keys and press.time >= onset]):
            yield from self.show(scene)
        if item["kind"] == "scanner":
            self.zero, self.rests_with_cross = presses[0].time, True

    def play_trial(self, trial: Item) -> Playback:
        record, response, is_complete = Record(trial), trial["response"], False
        try:
            if trial["onset_ms"] is not None:
                rest = self.layout.rest(self.rests_with_cross)
                while not self.is_due(self.zero + trial["onset_ms"]):
                    yield from self.show(rest)
                    self.unwritten_frames.append(["", "", tenths(self.frame.time - self.zero)])
            for index in range(len(trial["screens"])):
                yield from self.play_screen(record, index)
                if trial["feedback"] and response and index == response["to_screen"]:
                    yield from self.play_feedback(record)
            self.rests_with_cross, is_complete = trial["screens"][-1]["cross"], True
        finally:
            # An answer is kept even if the session stops before its trial has ended.
            if is_complete or record.answer:
                self.write(record)
            self.frames.add(self.unwritten_frames)
            self.unwritten_frames = []

    def end_of(self, trial: Item, index: int, onset: float) -> float:
        screens = trial["screens"]
        if screens[index]["ms"] is None:
            return math.inf
        if trial["onset_ms"] is not None and index == len(screens) - 1:
            # The last screen makes up for rounding and for dropped frames.
            return float(self.zero + trial["onset_ms"] + sum(screen["ms"] or 0 for screen in screens))
        return onset + math.floor(float(screens[index]["ms"]) / self.device.frame_ms + 0.5) * self.device.frame_ms

    def play_screen(self, record: Record, index: int) -> Playback:
        trial, response = record.trial, record.trial["response"]
        name, scene = trial["screens"][index]["name"], self.layout.screen(trial, index)
        ends_on_answer = bool(response) and index == response["to_screen"] and response["ends_screen"]
        while True:
            yield from self.show_in_trial(record, name, scene)
            onset = record.onsets[name]
            if response and index == response["from_screen"]:
                record.opens = onset
            if response and index == response["to_screen"] + 1:
                record.closes = min(record.closes, onset)
            for press in self.frame.presses:
                record.take(press)
            self.watch(record, index)
            if (ends_on_answer and record.answer) or self.is_due(self.end_of(trial, index, onset)):
                return

    def watch(self, record: Record, index: int) -> None:
        """Called after each frame of a screen, for a player that has more to check."""

    def play_feedback(self, record: Record) -> Playback:
        record.closes = -math.inf
        scene = self.layout.feedback()["Right" if record.is_correct else "Wrong" if record.answer else "Too slow"]
        while FEEDBACK not in record.onsets or not self.is_due(record.onsets[FEEDBACK] + FEEDBACK_MS):
            yield from self.show_in_trial(record, FEEDBACK, scene)

    def show_in_trial(self, record: Record, name: str, scene: Scene) -> Playback:
        before = None if self.follows_pause else self.frame.time
        yield from self.show(scene)
        if before is not None:
            record.dropped_frames += max(0, round((self.frame.time - before) / self.device.frame_ms) - 1)
        record.onsets.setdefault(name, self.frame.time)
        self.unwritten_frames.append([self.trial_number(record.trial), name, tenths(self.frame.time - self.zero)])

    def trial_number(self, trial: Item) -> str:
        return str(trial["row"][self.task["columns"].index("trial_number")])

    def write(self, record: Record) -> None:
        onsets = [*record.onsets.values(), self.frame.time + self.device.frame_ms]
        durations = {name: onsets[index + 1] - onsets[index] for index, name in enumerate(record.onsets)}
        row = [self.observer, *record.trial["row"], record.choice, record.answer["side"] if record.answer else ""]
        row += [int(record.is_correct) if record.trial["response"] else "", tenths(record.rt)]
        row += [tenths(onsets[0] - self.zero), f"{self.device.frame_ms:.3f}", record.dropped_frames]
        self.trials.add([row + [tenths(durations.get(name)) for name in self.task["screens"]]])
