import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("STIMFORGE_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"SKIPPED: the reference data {folder} is missing")
    return folder


@pytest.fixture(scope="session")
def stimforge():
    """Runs the built program, and fails the test if it fails."""

    def run(*arguments):
        result = subprocess.run([ROOT / "build/bin/stimforge", *map(str, arguments)], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def make_renamed_set(stimforge, shared, tmp_path_factory):
    """Makes a set of COCO categories under new names, which fill in the recipe's {categories}."""

    def make(names, recipe):
        folder = tmp_path_factory.mktemp("renamed")
        annotations = json.loads((shared / "coco/instances.json").read_text())
        for category in annotations["categories"]:
            category["name"] = names.get(category["name"], category["name"])
        (folder / "instances.json").write_text(json.dumps(annotations))
        (folder / "recipe.toml").write_text(recipe.format(categories=json.dumps(list(names.values()))))
        sources = ["--annotations", folder / "instances.json", "--images", shared / "coco/images"]
        stimforge("generate", folder / "recipe.toml", *sources, "--out", folder / "set")
        return folder / "set"

    return make


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    """A page on which any script error, or any request that leaves this machine, fails the test."""
    faults = []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page = browser.new_page(viewport={"width": 1500, "height": 950})
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.route(lambda url: not url.startswith(local), lambda route: (faults.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert not faults
