import functools
import json
import subprocess

import pytest
from browsers import Chromium, Firefox
from stand_ins import StandIn
from web_observer import Observer

NAMES = {"bear": "<b>bear</b> & <i>cub", "dog": "=1+2", "zebra": 'Bär 熊, "brown"'}
RECIPE = """
[select]
categories = {categories}
per_category = 1
[conditions]
full = {{ factors = {{ kind = "=plain" }} }}
plain = ["fill region=context"]
"""


@pytest.fixture(scope="session")
def category_names():
    return set(NAMES.values())


@pytest.fixture(scope="session")
def online_set(make_renamed_set):
    return make_renamed_set(NAMES, RECIPE)


@pytest.fixture(scope="session")
def node_modules(root):
    libraries = json.loads((root / "assets/players/jspsych/libraries.json").read_text())
    packages = {f"{library['package']}@{library['version']}" for library in libraries}
    options = ["--prefix", root / "build/jspsych", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(["npm", "install", *options, *packages], check=True)
    return root / "build/jspsych/node_modules"


@pytest.fixture(scope="session")
def export(stimforge, online_set, node_modules, tmp_path_factory):
    """Exports a built-in task with its own copy of jsPsych. `edits` are pairs of old and new text of its file."""

    @functools.cache
    def make(task, *flags, edits=()):
        folder = tmp_path_factory.mktemp(task)
        if edits:
            text = stimforge("task", task).stdout
            for old, new in edits:
                assert old in text
                text = text.replace(old, new)
            task = folder / f"{task}.toml"
            task.write_text(text)
        options = ["--format", "jspsych", "--task", task, "--jspsych", node_modules, *flags]
        stimforge("export", online_set, *options, "--out", folder / "export")
        return folder / "export"

    return make


@pytest.fixture(scope="session")
def short_match(export):
    """List 1 has three trials."""
    return export("match", "--lists", 4)


@pytest.fixture
def server(short_match):
    with StandIn(short_match) as server:
        yield server


@pytest.fixture
def chromium(browser):
    """Opens a page in a fresh profile, or a further one in `context`. Any script error fails the test."""
    contexts, faults = [], []

    def open_page(context=None, **options):
        if not context:
            context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
            context.on("weberror", lambda error: faults.append(str(error.error)))
            contexts.append(context)
        return Observer(Chromium(context.new_page(), touch=options.get("has_touch", False)))

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"))
    yield Observer(browser)
    browser.kill()
