"""What each screen of a task looks like, in pictures, rectangles and texts.

Lengths are on a flat screen, in viewing distances from its centre, and y is up.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

# An object of task.json or of a list.
Item = dict[str, Any]

BLACK, DARK, WHITE = 0, 64, 255
KEY_NAMES = {"left": "the left arrow", "right": "the right arrow", "space": "the space bar"}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return abs(x - self.x) < self.width / 2 and abs(y - self.y) < self.height / 2


def span(degrees: float) -> float:
    return 2 * math.tan(math.radians(degrees) / 2)


def box_of(item: Item) -> Box:
    x, y = (math.tan(math.radians(item[name])) for name in ("x_deg", "y_deg"))
    return Box(x, y, span(item["width_deg"]), span(item["height_deg"]))


@dataclass(frozen=True)
class Picture:
    image: str
    box: Box


@dataclass(frozen=True)
class Rectangle:
    gray: int
    box: Box


@dataclass(frozen=True)
class Text:
    words: str
    box: Box
    letter_height: float
    is_paragraph: bool = False


Thing = Picture | Rectangle | Text


@dataclass(frozen=True)
class Scene:
    things: tuple[Thing, ...]  # From back to front.
    trigger: int = 0
    shows_pointer: bool = False


class Device(Protocol):
    width: float
    height: float
    frame_ms: float
    has_keyboard: bool
    photodiode: Box | None

    def load(self, things: set[Thing]) -> None:
        """Makes these ready to draw, and lets go of all others."""


class Layout:
    """What each screen looks like."""

    def __init__(self, task: Item, device: Device) -> None:
        self.device = device
        self.letter_height = min(device.height, 0.75 * device.width) / 32
        size = span(task["cross_deg"])
        self.cross = [Rectangle(WHITE, Box(0, 0, size, size / 5)), Rectangle(WHITE, Box(0, 0, size / 5, size))]

    def scene(self, things: Iterable[Thing], trigger: int = 0, shows_pointer: bool = False) -> Scene:
        patch = [Rectangle(WHITE if trigger else BLACK, self.device.photodiode)] if self.device.photodiode else []
        return Scene((*things, *patch), trigger, shows_pointer)

    def label(self, words: str, box: Box) -> Text:
        return Text(words, box, min(self.letter_height, box.width / (0.7 * max(1, len(words)))))

    def rest(self, has_cross: bool) -> Scene:
        return self.scene(self.cross if has_cross else [])

    def feedback(self) -> dict[str, Scene]:
        box = Box(0, 0, self.device.width / 2, self.letter_height)
        return {words: self.scene([self.label(words, box)]) for words in ("Right", "Wrong", "Too slow")}

    def needs_pointer(self, response: Item) -> bool:
        return any(box["width_deg"] and not (box["key"] and self.device.has_keyboard) for box in response["options"])

    def screen(self, trial: Item, index: int) -> Scene:
        screen, response = trial["screens"][index], trial["response"]
        things: list[Thing] = [Picture(picture["image"], box_of(picture)) for picture in screen["pictures"]]
        is_asking = bool(response) and response["from_screen"] <= index <= response["to_screen"]
        for option in response["options"] if is_asking else []:
            if option["label"]:
                things += [Rectangle(DARK, box_of(option)), self.label(option["label"], box_of(option))]
        things += self.cross if screen["cross"] else []
        return self.scene(things, screen["trigger"], is_asking and self.needs_pointer(response))

    def how_to_answer(self, response: Item) -> str:
        if self.needs_pointer(response):
            return "Click on your answer."
        keys = [
            KEY_NAMES.get(option["key"], option["key"].upper()) + (f" for {option['label']}" if option["label"] else "")
            for option in response["options"]
        ]
        return f"Answer with {' or '.join(keys)}."

    def legend(self, entries: list[Item]) -> list[Thing]:
        """A grid of named pictures in the lower half of the screen, with as many columns as makes them largest."""
        width, height = 0.9 * self.device.width, 0.42 * self.device.height
        cell, columns = max(
            (min(width / columns, height / math.ceil(len(entries) / columns)), columns)
            for columns in range(1, len(entries) + 1)
        )
        things: list[Thing] = []
        for index, entry in enumerate(entries):
            x, top = (index % columns - (columns - 1) / 2) * cell, -(index // columns) * cell
            things.append(Picture(entry["image"], Box(x, top - 0.38 * cell, 0.72 * cell, 0.72 * cell)))
            things.append(self.label(entry["label"], Box(x, top - 0.86 * cell, cell, 0.2 * cell)))
        return things

    def message(self, item: Item, progress: float | None, response: Item | None) -> Scene:
        if item["kind"] == "scanner":
            return self.scene([self.paragraph(item["text"], has_legend=False)])
        lines = [item["text"]]
        if response:
            lines.append(self.how_to_answer(response))
        lines.append("Press the space bar to go on." if self.device.has_keyboard else "Click to go on.")
        things: list[Thing] = [self.paragraph("\n\n".join(lines), has_legend=bool(item["legend"]))]
        things += self.legend(item["legend"]) if item["legend"] else []
        if progress:
            bar = Box(0, -0.46 * self.device.height, self.device.width / 2, self.letter_height / 3)
            done = bar.width * progress
            things += [Rectangle(DARK, bar), Rectangle(WHITE, bar._replace(x=(done - bar.width) / 2, width=done))]
        return self.scene(things)

    def paragraph(self, words: str, has_legend: bool) -> Text:
        width = min(0.9 * self.device.width, 40 * self.letter_height)
        box = Box(0, self.device.height / 4 if has_legend else 0, width, 0.48 * self.device.height)
        return Text(words, box, self.letter_height, is_paragraph=True)
