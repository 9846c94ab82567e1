"""An observer who knows from a list what each frame must show, checks that it does, and answers."""

import json
import math

import numpy as np
from lab.monitors import COLUMNS, PIXELS_PER_DISTANCE, ROWS, WIDTH_CM, paste

FRAME_MS = 1000 / 60
# It answers after seeing this many frames, and so half a frame less after the onset.
FRAMES_TO_ANSWER = 4
RT_MS = (FRAMES_TO_ANSWER - 0.5) * FRAME_MS
POINTER = np.s_[ROWS // 2 - 12 : ROWS // 2 + 24, COLUMNS // 2 - 12 : COLUMNS // 2 + 24]
NOTHING = {"pictures": [], "cross": False, "trigger": 0}


def pixels_of(box):
    x, y = (PIXELS_PER_DISTANCE * math.tan(math.radians(box[name])) for name in ("x_deg", "y_deg"))
    sides = (2 * PIXELS_PER_DISTANCE * math.tan(math.radians(box[name] / 2)) for name in ("width_deg", "height_deg"))
    return COLUMNS / 2 + x, ROWS / 2 - y, *sides


class Observer:
    def __init__(self, monitor, folder, list_number, choose, has_keyboard=True):
        """`choose` is given a trial's row and its response, and returns an option or None."""
        self.monitor, self.folder, self.choose, self.has_keyboard = monitor, folder, choose, has_keyboard
        self.task = json.loads((folder / "task.json").read_text())
        self.items = json.loads((folder / f"lists/{list_number}.json").read_text())["items"]
        self.trials = [item for item in self.items if item["kind"] == "trial"]
        self.blank = self.expect(NOTHING)[0]
        self.zero = None
        self.triggers = []
        self.onsets = []

    def row(self, trial):
        return dict(zip(self.task["columns"], trial["row"], strict=True))

    def expect(self, screen, buttons=()):
        pixels = np.full((ROWS, COLUMNS, 3), 128, np.uint8)
        pictures = [
            paste(pixels, *pixels_of(picture), self.folder / picture["image"]) for picture in screen["pictures"]
        ]
        labels = [paste(pixels, *pixels_of(button), 64) for button in buttons]
        size = math.radians(self.task["cross_deg"]) * PIXELS_PER_DISTANCE
        for sides in [(size, size / 5), (size / 5, size)] if screen["cross"] else []:
            paste(pixels, COLUMNS / 2, ROWS / 2, *sides, 255)
        centimetre = COLUMNS // WIDTH_CM
        pixels[-centimetre:, -centimetre:] = 255 if screen["trigger"] else 0
        return pixels, pictures, labels

    def check(self, seen, screen, options=()):
        expected, pictures, labels = self.expect(screen, [option for option in options if option["label"]])
        errors = np.abs(seen.astype(int) - expected)
        if any(option["width_deg"] and not (option["key"] and self.has_keyboard) for option in options):
            assert errors[POINTER].any()
            errors[POINTER] = 0
        for place in pictures:
            assert errors[place].mean() < 1, errors[place].mean()
            errors[place] = 0
        for place in labels:
            assert np.median(seen[place]) == 64 and seen[place].max() > 128
            errors[place] = 0
        assert not errors.any()

    def frame_after_pause(self):
        """Loading may leave the screen blank for a frame or two."""
        for _ in range(3):
            if not np.array_equal(seen := self.monitor.frame(), self.blank):
                return seen
        raise AssertionError("the screen stays blank")

    def hold(self, seen, frames):
        for _ in range(frames):
            assert np.array_equal(self.monitor.frame(), seen)

    def read(self, item):
        seen = self.frame_after_pause()
        self.hold(seen, 2)
        if item["kind"] == "scanner":
            self.monitor.press("space")
            self.hold(seen, 2)
            self.monitor.press(item["key"])
            self.zero = self.monitor.time + self.monitor.frame_ms / 2
        elif self.has_keyboard:
            self.monitor.press("space")
        else:
            self.monitor.click(5, 5)
        self.hold(seen, 1)
        return seen

    def answer(self, option):
        if option["key"] and self.has_keyboard:
            self.monitor.press(option["key"])
        else:
            column, row, width, height = pixels_of(option)
            self.monitor.click(round(column + 0.4 * width), round(row - 0.4 * height))

    def wait_until(self, moment):
        """One refresh is missed on the way, if there is time to make up for it."""
        dropped = int(moment - self.monitor.time > 4 * FRAME_MS)
        while self.monitor.time + 1.5 * FRAME_MS <= moment:
            assert (self.monitor.frame(dropped)[ROWS // 2 - 30 : ROWS // 2 - 10] == 128).all()
            dropped = 0

    def watch(self, trial, until=None):
        """Returns after the first frame of the screen called `until`, if there is one."""
        response, is_scheduled = trial["response"], trial["onset_ms"] is not None
        option = self.choose(self.row(trial), response) if response else None
        if is_scheduled:
            self.wait_until(self.zero + trial["onset_ms"])
        for index, screen in enumerate(trial["screens"]):
            seen = self.frame_after_pause() if index == 0 and trial["self_paced"] else self.monitor.frame()
            is_asking = response and response["from_screen"] <= index <= response["to_screen"]
            self.check(seen, screen, response["options"] if is_asking else [])
            if index == 0:
                self.onsets.append(self.monitor.time)
            if screen["trigger"]:
                self.triggers.append((self.monitor.time, screen["trigger"]))
            if screen["name"] == until:
                return
            left = round(screen["ms"] / FRAME_MS) - 1 if screen["ms"] else 0
            if response and index + 1 == response["from_screen"]:
                # Too early to count.
                self.answer(next(other for other in response["options"] if other is not option))
            if response and not option and index == response["to_screen"] + 1:
                # Too late to count.
                self.answer(response["options"][0])
            if option and index == response["from_screen"]:
                self.hold(seen, FRAMES_TO_ANSWER - 1)
                self.answer(option)
                left = 1 if response["ends_screen"] else left - FRAMES_TO_ANSWER + 1
            if is_scheduled and screen is trial["screens"][-1]:
                self.wait_until(self.zero + trial["onset_ms"] + sum(screen["ms"] for screen in trial["screens"]))
            else:
                self.hold(seen, left)
            if trial["feedback"] and index == response["to_screen"]:
                seen = self.monitor.frame()
                assert not np.array_equal(seen, self.blank)
                self.hold(seen, 47)

    def play(self, items):
        for item in items:
            self.watch(item) if item["kind"] == "trial" else self.read(item)

    def finish(self):
        self.hold(self.blank, 1)
        assert self.monitor.frame() is None
