"""Monitors on which a test watches a lab player frame by frame, and answers it."""

import math
import os
import re
import runpy
import select
import struct
import subprocess
import sys
import types
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
COLUMNS, ROWS = 640, 480
WIDTH_CM, DISTANCE_CM = 32, 57
PIXELS_PER_DISTANCE = COLUMNS * DISTANCE_CM / WIDTH_CM


class Monitor:
    """Players are told of 60 Hz. What is pressed after one frame arrives half way to the next."""

    def __init__(self, hertz=60):
        self.frame_ms = 1000 / hertz
        self.time = 5000.0
        self.pressed = []
        self.triggers = []

    def press(self, key):
        self.pressed.append(key)

    def click(self, column, row):
        self.pressed.append((column, row))

    def frame(self, dropped=0):
        """The next frame's pixels, or None once the player has ended."""
        self.time += (1 + dropped) * self.frame_ms
        pressed, self.pressed = self.pressed, []
        return self.next_frame(pressed)


class VirtualScreen(Monitor):
    """An X server, with real key and mouse events. Only the refresh and the clock are stood in for."""

    def __init__(self, command, folder, scratch, cleanup, hertz=60):
        super().__init__(hertz)
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{COLUMNS}x{ROWS}x24", "-nolisten", "tcp", "-noreset"]
        screen = cleanup.enter_context(subprocess.Popen([*server, "-fbdir", scratch], stdout=subprocess.PIPE))
        cleanup.callback(screen.terminate)
        self.environment = {**os.environ, "DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(scratch)}
        self.environment.pop("PYTHONPATH", None)
        memory = np.memmap(scratch / "Xvfb_screen0", mode="r")
        assert struct.unpack(">II", memory[16:24]) == (COLUMNS, ROWS)
        self.pixels = memory[-4 * COLUMNS * ROWS :].reshape(ROWS, COLUMNS, 4)[..., 2::-1]

        (reading, to_test), (from_test, writing) = os.pipe(), os.pipe()
        pipes = {"TO_TEST": f"/dev/fd/{to_test}", "FROM_TEST": f"/dev/fd/{from_test}", "LP_NUM_THREADS": "0"}
        options = {"cwd": folder, "pass_fds": (to_test, from_test), "stdin": subprocess.DEVNULL}
        self.player = cleanup.enter_context(subprocess.Popen(command, env=self.environment | pipes, **options))
        cleanup.callback(self.player.kill)
        os.close(to_test)
        os.close(from_test)
        self.reading = cleanup.enter_context(open(reading, "rb", buffering=0))  # noqa: SIM115
        self.writing = cleanup.enter_context(open(writing, "wb", buffering=0))  # noqa: SIM115
        self.is_clicked = False
        self.shown_at = None

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True)

    def read_line(self):
        assert select.select([self.reading], [], [], 300)[0], "the player hangs"
        return self.reading.readline().strip()

    def next_frame(self, pressed):
        while (line := self.read_line()).isdigit():
            self.triggers.append((self.shown_at, int(line)))
        if not line:
            assert self.player.wait(120) == 0
            return None
        pixels, self.shown_at = np.array(self.pixels), self.time
        if self.is_clicked:
            self.xdotool("mouseup", 1)
        keys = [key for key in pressed if isinstance(key, str)]
        self.is_clicked = len(keys) < len(pressed)
        for key in pressed:
            if key in keys:
                self.xdotool("key", key.capitalize() if key in ("left", "right", "escape") else key)
            else:
                self.xdotool("mousemove", *key, "mousedown", 1)
        self.writing.write(f"{self.time:.6f} {len(keys)}".ljust(31).encode() + b"\n")
        return pixels


def psychopy_command(python, *options):
    sizes = ["--width-cm", str(WIDTH_CM), "--distance-cm", str(DISTANCE_CM), "--refresh-hz", "60"]
    return [python, "-B", HERE / "psychopy_monitor.py", "--observer", "p1", *sizes, *options]


def psychtoolbox_command(folder, scratch, options):
    """Also edits rig.m as a lab would."""
    rig = folder / "rig.m"
    hook = "function send_trigger(port, code)\n"
    line = "global to_test; fprintf(to_test, '%d\\n', code);\n"
    rig.write_text(rig.read_text().replace(line, "").replace(hook, hook + line))
    code = f"""
        warning('off', 'Octave:shadowed-function');
        symlink(which('Screen'), '{scratch}/RealScreen.mex');
        addpath('{scratch}', '{HERE}');
        run_experiment('observer', 'p1', 'width_cm', {WIDTH_CM}, 'distance_cm', {DISTANCE_CM}, {options})
    """
    return ["octave-cli", "--quiet", "--no-history", "--eval", code]


def paste(pixels, column, row, width, height, source):
    """Puts a gray level or a picture's file around a centre, with edges between pixels."""
    half_width, half_height = (max(1, round(side / 2)) for side in (width, height))
    place = np.s_[
        round(row) - half_height : round(row) + half_height, round(column) - half_width : round(column) + half_width
    ]
    if isinstance(source, Path):
        with Image.open(source) as image:
            source = image.convert("RGB").resize((2 * half_width, 2 * half_height), Image.Resampling.BICUBIC)
    pixels[place] = source
    return place


class MWorksStandIn(Monitor):
    """Runs player.py, and takes its steps as MWorks' reference and sources say that experiment.mwel would.

    Variables, steps and stimuli are those that the export's MWEL declares. The MWEL itself is not run.
    """

    RIGHT = math.degrees(math.atan(WIDTH_CM / 2 / DISTANCE_CM))

    def __init__(self, folder, monkeypatch, hertz=60, screen_info=None, **settings):
        super().__init__(hertz)
        self.folder = folder
        self.source = "".join((folder / f"{name}.mwel").read_text() for name in ("experiment", "design", "rig"))
        declared = re.findall(r"var (\w+) = (\[.*?\]|'.*?'|\S+)", self.source)
        self.variables = {name: eval(value, {"true": True, "false": False}) for name, value in declared}
        self.variables["#mainScreenInfo"] = screen_info or {}
        self.variables |= {
            "observer": "p1",
            "data_folder": str(folder / "data"),
            "has_keyboard": "%define use_keyboard" in self.source,
        }
        self.variables["photodiode_deg"] = 2 * self.RIGHT / WIDTH_CM
        for name, value in settings.items():
            self.setvar(name, value)
        self.images = re.findall(r"image_file \w+ \(path = '(.+?)'", self.source)
        self.loaded, self.queued, self.rewards, self.errors = set(), {}, [], []
        core = types.SimpleNamespace(getvar=self.variables.__getitem__, setvar=self.setvar, message=print)
        core.error, core.get_current_time_us = self.errors.append, lambda: 1000 * (self.time - self.frame_ms / 2)
        monkeypatch.setitem(sys.modules, "mworkscore", core)
        monkeypatch.setattr(sys, "path", sys.path.copy())
        with chdir(folder):
            self.player = runpy.run_path("player.py")["player"]
        self.start()

    def setvar(self, name, value):
        assert name in self.variables
        self.variables[name] = value
        if name == "trigger_code":
            self.triggers.append((self.variables["frame_time"] / 1000, value))

    def start(self):
        self.queued = {}
        self.is_playing = self.player.start(self.RIGHT, self.RIGHT * ROWS / COLUMNS, 60)

    def gray(self, color):
        if self.variables["#mainScreenInfo"].get("use_color_management", True):
            color = 12.92 * color if color < 0.0031308 else 1.055 * color ** (1 / 2.4) - 0.055
        return round(255 * color)

    def draw(self):
        pixels = np.full((ROWS, COLUMNS, 3), self.gray(self.variables["ground"]), np.uint8)
        for (group, index), looks in self.queued.items():
            x, y, width, height = (
                looks[f"step_{name}"] * COLUMNS / 2 / self.RIGHT for name in ("x", "y", "width", "height")
            )
            column, row = COLUMNS / 2 + x, ROWS / 2 - y
            if group == "picture":
                assert index in self.loaded
                with Image.open(self.folder / self.images[index]) as image:
                    sides = np.array(image.size) * width / max(image.size)
                paste(pixels, column, row, *sides, self.folder / self.images[index])
            elif group == "rectangle":
                paste(pixels, column, row, width, height, self.gray(looks["step_color"]))
            elif group == "pointer":
                paste(pixels, COLUMNS / 2, ROWS / 2, 6, 6, 255)
            else:
                assert looks["step_text"] and looks["step_points"] > 0
                paste(pixels, column, row, 8, 4, 255)
        return pixels

    def take(self, step):
        assert f"if (step == '{step}')" in self.source
        verb, _, group = step.partition(" ")
        index = 0 if group in ("paragraph", "pointer") else self.variables["step_index"]
        if verb == "show":
            assert group in ("paragraph", "pointer") or f" {group}_{index} (" in self.source
            self.queued.pop((group, index), None)
            self.queued[group, index] = self.variables.copy()
        elif verb == "hide":
            del self.queued[group, index]
        elif verb == "load":
            self.loaded.add(index)
        elif verb == "unload":
            assert ("picture", index) not in self.queued
            self.loaded.remove(index)
        elif verb == "reward":
            self.rewards.append(self.variables["trial_number"])
        elif verb == "update":
            self.pixels = self.draw()

    def next_frame(self, pressed):
        while self.is_playing:
            step = self.variables["step"]
            self.take(step)
            if is_frame := step in ("wait", "update"):
                self.variables["frame_time"] = 1000 * self.time
                for key in pressed:
                    if not isinstance(key, str):
                        self.variables["pointer_x"] = (key[0] - COLUMNS / 2) * 2 * self.RIGHT / COLUMNS
                        self.variables["pointer_y"] = (ROWS / 2 - key[1]) * 2 * self.RIGHT / COLUMNS
                    self.player.press(key if isinstance(key, str) else "")
            self.is_playing = self.player.next_step()
            if is_frame:
                return self.pixels
        self.player.stop()
        return None
