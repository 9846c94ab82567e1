"""Tells experiment.mwel what to do next, a step at a time, and writes the data. It runs in MWorks' own Python."""

import json
import math
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from mworkscore import error, get_current_time_us, getvar, message, setvar  # type: ignore[import-not-found]

# MWorks runs this file in the experiment's folder, and keeps the modules of experiments that it loaded before.
FOLDER = Path.cwd()
sys.path.insert(0, str(FOLDER))
sys.modules.pop("playback", None)
sys.modules.pop("scenes", None)

from playback import Frame, Playback, Press, Record, Session, SetupError, Table, read_list, tenths  # noqa: E402
from scenes import Box, Item, Picture, Rectangle, Scene, Thing  # noqa: E402

TASK = json.loads((FOLDER / "task.json").read_text(encoding="utf-8"))
# Each image's index in the stimulus group.
PICTURES = {image: index for index, image in enumerate(json.loads((FOLDER / "pictures.json").read_text()))}
# The max_size_x and max_size_y of the labels in design.mwel.
LARGEST_LABEL = (12, 3)

# The name of one of experiment.mwel's steps, and the variables that it reads.
Step = tuple[str, dict[str, Any]]


def color_of(gray: int) -> float:
    """The value that MWorks shows as it shows this gray in a picture.

    With colour management, it decodes pictures from sRGB, takes all other colours as linear, and encodes the frame.
    Without, it changes neither.
    """
    value = gray / 255
    if not getvar("#mainScreenInfo").get("use_color_management", True):
        return value
    return value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)


class Display:
    def __init__(self, right: float, top: float, refresh_hz: float) -> None:
        # MWorks spreads its degrees evenly from edge to edge, so at the centre they are larger than true ones.
        self.width = 2 * math.tan(math.radians(right))
        self.height = self.width * top / right
        self.units_per_length = 2 * right / self.width
        self.frame_ms = 1000 / refresh_hz
        self.has_keyboard = bool(getvar("has_keyboard"))
        size, (across, up) = getvar("photodiode_deg") / self.units_per_length, getvar("photodiode_corner")
        corner = Box(across * (self.width - size) / 2, up * (self.height - size) / 2, size, size)
        self.photodiode = corner if size > 0 else None
        self.wanted: set[str] = set()
        self.loaded: set[str] = set()
        self.places: dict[Thing, tuple[str, int]] = {}
        self.scene = Scene(())
        self.presses: deque[Press] = deque()
        self.owes_reward = False

    def load(self, things: set[Thing]) -> None:
        self.wanted = {thing.image for thing in things if isinstance(thing, Picture)}

    def place(self, thing: Thing, taken: set[tuple[str, int]]) -> tuple[str, int]:
        """A stimulus that is on the screen would change before the update, so a new thing gets another."""
        if isinstance(thing, Picture):
            return "picture", PICTURES[thing.image]
        group = "rectangle" if isinstance(thing, Rectangle) else "paragraph" if thing.is_paragraph else "label"
        return next((group, index) for index in range(len(taken) + 1) if (group, index) not in taken)

    def looks(self, thing: Thing) -> dict[str, Any]:
        x, y, width, height = (length * self.units_per_length for length in thing.box)
        if isinstance(thing, Picture):
            # MWorks fits a picture into a square.
            return {"x": x, "y": y, "width": max(width, height)}
        if isinstance(thing, Rectangle):
            return {"x": x, "y": y, "width": width, "height": height, "color": color_of(thing.gray)}
        if not thing.is_paragraph:
            # Text hangs from the top of its box.
            width = min(width, LARGEST_LABEL[0])
            height = min(1.4 * thing.letter_height * self.units_per_length, LARGEST_LABEL[1])
        points = thing.letter_height / self.width * getvar("screen_width_points")
        return {"x": x, "y": y, "width": width, "height": height, "text": thing.words, "points": points}

    def steps_to_change(self, scene: Scene) -> Iterator[Step]:
        places: dict[Thing, tuple[str, int]] = {}
        for thing in scene.things:
            places[thing] = self.places.get(thing) or self.place(thing, {*self.places.values(), *places.values()})
        for group, index in set(self.places.values()) - set(places.values()):
            yield f"hide {group}", {"index": index}
        for thing, (group, index) in places.items():
            yield f"show {group}", {"index": index, **self.looks(thing)}
        if scene.shows_pointer != self.scene.shows_pointer:
            yield "centre pointer" if scene.shows_pointer else "hide pointer", {}
        if scene.shows_pointer:
            yield "show pointer", {}
        yield "update", {}
        self.places = places

    def show(self, scene: Scene) -> Generator[Step, None, Frame]:
        if self.owes_reward:
            self.owes_reward = False
            yield "reward", {}
        yield from self.steps_to_load()
        yield from [("wait", {})] if scene is self.scene else self.steps_to_change(scene)
        code = 0 if scene is self.scene else scene.trigger
        if code or getvar("trigger_code"):
            setvar("trigger_code", code)
        self.scene = scene
        return Frame(getvar("frame_time") / 1000, [self.presses.popleft() for _ in range(len(self.presses))])

    def steps_to_load(self) -> Iterator[Step]:
        if self.loaded is self.wanted:
            return
        for image in sorted(self.loaded ^ self.wanted):
            yield "load" if image in self.wanted else "unload", {"index": PICTURES[image]}
        self.loaded = self.wanted

    def is_fixating(self) -> bool:
        is_inside = bool(math.hypot(getvar("eye_x"), getvar("eye_y")) <= getvar("fixation_window_deg") / 2)
        if is_inside != getvar("eye_in_window"):
            setvar("eye_in_window", is_inside)
        return is_inside


class BrokenFixation(Exception):
    pass


def fixated_screens(trial: Item) -> int:
    """How many of a trial's screens must be fixated: those before the answer, or all up to the last with a cross."""
    if trial["response"]:
        return int(trial["response"]["from_screen"])
    shown = [index for index, screen in enumerate(trial["screens"]) if screen["cross"] or screen["pictures"]]
    return max(shown, default=-1) + 1


class RigSession(Session):
    """Adds the fixation window and the reward."""

    device: Display
    unfinished: Item | None = None

    def open_files(self, folder: Path, observer: str, list_number: int) -> None:
        super().open_files(folder, observer, list_number)
        columns = ["observer", *self.task["columns"], "onset_ms", "broken_ms", "screen"]
        self.aborted = Table(folder / "aborted" / self.trials.path.name, columns)

    def play_message(self, item: Item) -> Playback:
        if item["kind"] == "scanner" or getvar("show_messages"):
            yield from super().play_message(item)

    def play_trial(self, trial: Item) -> Playback:
        # The scanner does not wait, so a trial on its clock cannot be aborted and repeated.
        self.needs_fixation = getvar("require_fixation") and trial["onset_ms"] is None
        self.unfinished = trial
        setvar("trial_number", int(self.trial_number(trial)))
        if self.needs_fixation and (trial["self_paced"] or not self.device.is_fixating()):
            yield from self.wait_for_fixation()
        try:
            yield from super().play_trial(trial)
        except BrokenFixation:
            setvar("broken_fixations", getvar("broken_fixations") + 1)
            # It comes again before the next break, and not at once, when its pictures would be expected.
            ends = (index for index, item in enumerate(self.items) if item["kind"] != "trial")
            self.items.insert(next(ends, len(self.items)), trial)
            self.unfinished = None
            blank = self.layout.rest(has_cross=False)
            yield from self.show(blank)
            end = self.frame.time + getvar("timeout_ms")
            while not self.is_due(end):
                yield from self.show(blank)

    def wait_for_fixation(self) -> Playback:
        cross, since = self.layout.rest(has_cross=True), math.inf
        while self.frame.time < since + getvar("fixation_hold_ms"):
            yield from self.show(cross)
            since = min(since, self.frame.time) if self.device.is_fixating() else math.inf

    def watch(self, record: Record, index: int) -> None:
        if not self.device.is_fixating() and self.needs_fixation and index < fixated_screens(record.trial):
            onset = min(record.onsets.values())
            times = [tenths(onset - self.zero), tenths(self.frame.time - onset)]
            self.aborted.add([[self.observer, *record.trial["row"], *times, record.trial["screens"][index]["name"]]])
            raise BrokenFixation

    def play_screen(self, record: Record, index: int) -> Playback:
        yield from super().play_screen(record, index)
        response = record.trial["response"]
        if response and index == response["to_screen"]:
            self.device.owes_reward = bool(record.answer) and record.is_correct
        elif not response and index == fixated_screens(record.trial) - 1:
            self.device.owes_reward = bool(self.needs_fixation)

    def write(self, record: Record) -> None:
        super().write(record)
        self.unfinished = None
        setvar("trials_done", getvar("trials_done") + 1)
        if record.trial["response"]:
            setvar("chosen_side", record.answer["side"] if record.answer else "")
            setvar("correct", int(record.is_correct))


def count_trials(items: deque[Item]) -> int:
    return sum(item["kind"] == "trial" for item in items)


def position() -> tuple[str, int, int]:
    return getvar("observer"), getvar("list_number"), getvar("trials_done")


class Player:
    """What experiment.mwel calls."""

    def __init__(self) -> None:
        self.session: RigSession | None = None
        self.steps: Generator[Step, None, None] | None = None
        # Broken fixations change the order, so the number of trials done does not tell which are left.
        self.stopped: dict[tuple[str, int, int], deque[Item]] = {}

    def start(self, right: float, top: float, refresh_hz: float) -> bool:
        observer, list_number, trials_done = position()
        try:
            items = self.stopped.get(position()) or read_list(FOLDER, list_number, trials_done)
            session = RigSession(TASK, items, Display(right, top, refresh_hz))
            session.open_files(Path(getvar("data_folder")).expanduser(), str(observer), list_number)
        except SetupError as fault:
            error(str(fault))
            return False
        setvar("trials_done", count_trials(read_list(FOLDER, list_number)) - count_trials(items))
        message(f"Playing {count_trials(items)} trials of list {list_number} into {session.trials.path}")
        self.session, self.steps, self.stopped = session, self.play(session), {}
        return self.next_step()

    def play(self, session: RigSession) -> Generator[Step, None, None]:
        with closing(session.play()) as playback, suppress(StopIteration):
            scene = next(playback)
            while True:
                scene = playback.send((yield from session.device.show(scene)))
        session.device.load(set())
        yield from session.device.steps_to_load()

    def next_step(self) -> bool:
        step = next(self.steps, None) if self.steps else None
        if not step:
            return False
        setvar("step", step[0])
        for name, value in step[1].items():
            setvar(f"step_{name}", value)
        return True

    def stop(self) -> None:
        session, steps, self.session, self.steps = self.session, self.steps, None, None
        if not (session and steps):
            return
        steps.close()
        setvar("trigger_code", 0)
        if session.unfinished:
            session.items.appendleft(session.unfinished)
        if count_trials(session.items) == 0:
            setvar("trials_done", 0)
        elif getvar("trials_done") > 0 and all(item.get("onset_ms") is None for item in session.items):
            self.stopped = {position(): session.items}

    def press(self, key: str = "") -> None:
        """A key, or else a click where the pointer is."""
        if session := self.session:
            x, y = (getvar(name) / session.device.units_per_length for name in ("pointer_x", "pointer_y"))
            session.device.presses.append(Press(get_current_time_us() / 1000, key, x, y))


player = Player()
setvar("ground", color_of(TASK["ground"]))
