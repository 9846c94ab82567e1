"""Runs one list of the task in PsychoPy. Escape ends the session, and its data are kept."""

import argparse
import gc
import json
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import rig
from PIL import Image  # type: ignore[import-not-found,unused-ignore]
from playback import Frame, Press, Session, SetupError, read_list
from psychopy import core, event, visual  # type: ignore[import-not-found]
from scenes import Box, Picture, Rectangle, Scene, Thing

FOLDER = Path(__file__).resolve().parent


def positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--observer", required=True, help="letters, digits, _ and -")
    parser.add_argument("--width-cm", type=positive, required=True, help="of the screen's picture")
    parser.add_argument("--distance-cm", type=positive, required=True, help="from the eyes to the screen")
    parser.add_argument("--list", type=int, default=1, help="which list to run")
    parser.add_argument("--skip-trials", type=int, default=0, help="to go on with a list that was stopped")
    parser.add_argument("--screen", type=int, default=0)
    parser.add_argument("--refresh-hz", type=positive, help="by default it is measured")
    return parser.parse_args()


def gray(level: int) -> list[float]:
    return [level / 127.5 - 1] * 3


class Display:
    has_keyboard = True

    def __init__(self, window: visual.Window, arguments: argparse.Namespace) -> None:
        self.window = window
        self.mouse = event.Mouse(visible=False, win=window)
        refresh_hz = arguments.refresh_hz or window.getActualFrameRate()
        if not refresh_hz:
            raise SetupError("The screen's refresh rate is unsteady. If you know it, give --refresh-hz.")
        self.frame_ms: float = 1000 / refresh_hz
        self.columns, self.rows = (int(side) for side in window.frameBufferSize)
        self.width: float = arguments.width_cm / arguments.distance_cm
        self.height = self.width * self.rows / self.columns
        size, (across, up) = rig.PHOTODIODE_CM / arguments.distance_cm, rig.PHOTODIODE_CORNER
        corner = Box(across * (self.width - size) / 2, up * (self.height - size) / 2, size, size)
        self.photodiode = corner if size > 0 else None
        self.stimuli: dict[Thing, visual.BaseVisualStim] = {}
        self.scene = Scene(())
        self.trigger = 0
        self.polled = 0.0

    def make(self, thing: Thing) -> visual.BaseVisualStim:
        """Edges fall between pixels. Lengths are in screen heights, the one unit that Retina screens do not alter."""
        x, y, width, height = (length * self.columns / self.width for length in thing.box)
        pixels = [2 * max(1, round(side / 2)) for side in (width, height)]
        position = [round(x) / self.rows, round(y) / self.rows]
        size = [side / self.rows for side in pixels]
        if isinstance(thing, Picture):
            # The graphics card would shrink it without filtering, which turns fine detail into false patterns.
            with Image.open(FOLDER / thing.image) as file:
                image = file.convert("RGB").resize((pixels[0], pixels[1]), Image.Resampling.BICUBIC)
            return visual.ImageStim(self.window, image, pos=position, size=size, interpolate=False)
        if isinstance(thing, Rectangle):
            return visual.Rect(
                self.window, pos=position, size=size, fillColor=gray(thing.gray), lineColor=None, interpolate=False
            )
        letters = thing.letter_height / self.height
        return visual.TextStim(self.window, thing.words, pos=position, height=letters, wrapWidth=size[0])

    def load(self, things: set[Thing]) -> None:
        self.stimuli = {thing: self.stimuli.get(thing) or self.make(thing) for thing in things}
        # Collecting garbage can take longer than a frame, so it is done only here.
        gc.collect()

    def show(self, scene: Scene) -> Frame:
        for thing in scene.things:
            if thing not in self.stimuli:
                self.stimuli[thing] = self.make(thing)
            self.stimuli[thing].draw()
        if scene.shows_pointer != self.scene.shows_pointer:
            self.mouse.setPos((0, 0))
            self.mouse.setVisible(scene.shows_pointer)
        self.window.flip()
        now = 1000 * core.getTime()
        code = 0 if scene is self.scene else scene.trigger
        if code or self.trigger:
            rig.send_trigger(code)
        self.scene, self.trigger = scene, code
        return Frame(now, self.presses(now))

    def presses(self, now: float) -> list[Press]:
        """Input is read once a frame, so the best guess of its time is the middle of the last frame."""
        when, self.polled = (self.polled + now) / 2, now
        # Unlike psychopy.hardware.keyboard, this also reports a scanner's pulse that is over within one frame.
        presses = [Press(when, key.removeprefix("num_")) for key in event.getKeys()]
        if self.mouse.getPressed(getTime=True)[1][0]:
            self.mouse.clickReset()
            x, y = self.mouse.getPos()
            presses.append(Press(when, "", x * self.height, y * self.height))
        return presses


def run(arguments: argparse.Namespace) -> None:
    task = json.loads((FOLDER / "task.json").read_text(encoding="utf-8"))
    items = read_list(FOLDER, arguments.list, arguments.skip_trials)
    with ExitStack() as cleanup:
        rig.open_triggers()
        cleanup.callback(rig.close_triggers)
        window = visual.Window(
            screen=arguments.screen, fullscr=True, color=gray(task["ground"]), units="height", checkTiming=False
        )
        cleanup.callback(window.close)
        display = Display(window, arguments)
        session = Session(task, items, display)
        session.open_files(FOLDER / "data", arguments.observer, arguments.list)
        gc.freeze()
        gc.disable()
        with closing(session.play()) as playback, suppress(StopIteration):
            scene = next(playback)
            while True:
                scene = playback.send(display.show(scene))


if __name__ == "__main__":
    try:
        run(parse_arguments())
    except SetupError as error:
        raise SystemExit(str(error)) from None
