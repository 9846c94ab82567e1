"""Chromium and Firefox behind the same few calls, each with a real mouse and keyboard."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time


def eventually(look, seconds=90):
    """The first value of `look` that is true."""
    deadline = time.monotonic() + seconds
    while not (value := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Chromium:
    def __init__(self, page, touch=False):
        self.page = page
        self.click_at = page.touchscreen.tap if touch else page.mouse.click
        self.goto, self.reload, self.press = page.goto, page.reload, page.keyboard.press

    def evaluate(self, expression):
        return self.page.evaluate(expression)


class ChromiumWithProfile(Chromium):
    """A browser of its own, whose profile outlives it."""

    def __init__(self, browser_type, profile):
        profile.mkdir(exist_ok=True)
        self.pid_file, starter = profile / "pid", profile / "start"
        starter.write_text(f'#!/bin/sh\necho $$ >{shlex.quote(str(self.pid_file))}\nexec chromium "$@"\n')
        starter.chmod(0o700)
        quiet = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        context = browser_type.launch_persistent_context(profile, executable_path=starter, args=quiet)
        super().__init__(context.pages[0])

    def kill(self):
        # Playwright has made it the leader of a process group.
        os.killpg(int(self.pid_file.read_text()), signal.SIGKILL)


class Firefox:
    """By Marionette, the protocol that is built into it. Playwright drives only builds of its own."""

    def __init__(self, profile):
        self.downloads = profile / "downloads"
        self.downloads.mkdir(parents=True, exist_ok=True)
        preferences = {
            "marionette.port": 0,
            "network.dns.disabled": True,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
            "browser.sessionstore.resume_from_crash": False,
        }
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
        (profile / "user.js").write_text("".join(lines))
        port_file = profile / "MarionetteActivePort"
        port_file.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [shutil.which("firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**os.environ, "HOME": str(profile)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            port = int(eventually(lambda: port_file.exists() and port_file.read_text(), 180))
            self.stream = socket.create_connection(("127.0.0.1", port), timeout=180).makefile("rwb")
            self.read()
            self.call("NewSession")
        except BaseException:
            self.kill()
            raise

    def read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.read()
        assert not error, error
        return result

    def goto(self, url):
        self.call("Navigate", url=url)

    def reload(self):
        self.call("Refresh")

    def evaluate(self, expression):
        return self.call("ExecuteScript", script="return (0, eval)(arguments[0])", args=[expression])["value"]

    def click_at(self, x, y):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        moves += [{"type": action, "button": 0} for action in ("pointerDown", "pointerUp")]
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def press(self, key):
        value = {"Space": " ", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}.get(key, key)
        strokes = [{"type": action, "value": value} for action in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
