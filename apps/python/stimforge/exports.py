"""An imageset as an experiment, or as a data set for other tools."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from . import _native
from ._functions import Function, as_operators
from ._inputs import several
from ._types import FilePath, Progress


def task(name: str) -> str:
    """The TOML of a built-in task, to edit."""
    return _native.builtin_task(name)


def export(
    imageset: FilePath,
    out: FilePath,
    *,
    format: Literal["jspsych", "psychopy", "psychtoolbox", "mworks", "brainscore", "coco"],
    task: FilePath | None = None,
    seed: int | None = None,
    conditions: str | Iterable[str] | None = None,
    repeats: int | None = None,
    lists: int | None = None,
    practice: int | None = None,
    sample_ms: float | Iterable[float] | None = None,
    mask_ms: float | Iterable[float] | None = None,
    soa_ms: float | Iterable[float] | None = None,
    delay_ms: float | Iterable[float] | None = None,
    choices: FilePath | None = None,
    choice_condition: str | None = None,
    annotations: FilePath | None = None,
    images: FilePath | None = None,
    download: bool = False,
    jspsych: FilePath | None = None,
    name: str | None = None,
    operators: Mapping[str, Function] | None = None,
    progress: Progress | None = None,
) -> Path:
    """Writes the same bytes as `stimforge export`, and returns `out`. What is None stays as the task has it.

    Args:
        imageset: A finished set.
        out: A new or empty folder.
        format: The program that will read it.
        task: "match", "passive", "blocks", "categorize" or a TOML file; by default match.
        seed: Of the trials' order and sides, and the images' names.
        conditions: Shows only these as samples.
        repeats: How often each image is shown, against each distractor if there are any.
        lists: Sessions or runs to divide the trials into.
        practice: Trials with feedback before each list.
        sample_ms: How long the sample is shown. Several durations make a factor, here and in the next three.
        mask_ms: How long the set's backward masks are shown after it.
        soa_ms: From the sample's onset to the mask's.
        delay_ms: The blank before the choices.
        choices: A folder of <category>.png, an imageset to cut pictures out of, or "words".
        choice_condition: The condition to cut choices out of.
        annotations: What a set of format version 1 was made from.
        images: Its photos, of which unused ones give the choices.
        download: Fetches those from their coco_url, into `images`.
        jspsych: A node_modules folder to copy jsPsych from, so that the page needs no network.
        name: The Brain-Score identifier.
        operators: The functions that the set's recipe names, if any.
        progress: Called with the files done and their total.
    """
    _native.export(
        imageset,
        format,
        out,
        as_operators(operators),
        progress,
        task=None if task is None else os.fspath(task),
        seed=seed,
        conditions=several(conditions),
        repeats=repeats,
        lists=lists,
        practice=practice,
        sample_ms=several(sample_ms),
        mask_ms=several(mask_ms),
        soa_ms=several(soa_ms),
        delay_ms=several(delay_ms),
        choices=choices,
        choice_condition=choice_condition,
        annotations=annotations,
        images=images,
        download=download,
        jspsych=jspsych,
        name=name,
    )
    return Path(out)
