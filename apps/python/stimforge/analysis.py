"""Features, decoders and behaviour. An argument left as None takes the command's default."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._inputs import (
    Labels,
    Trials,
    assignments,
    column_names,
    is_table,
    label_source,
    numbers,
    row_ids,
    row_tests,
    table_source,
    trial_options,
    trial_sources,
)
from ._types import FilePath, Progress
from .tables import Columns, Table


@dataclass(frozen=True)
class Results:
    """What an observer did, living or not."""

    summary: dict[str, Any]
    tables: dict[str, Table]
    """Each CSV file that the command writes, by its name without the ending."""

    @property
    def images(self) -> Table:
        """I1: the accuracy on each stimulus."""
        return self.tables["images"]

    @property
    def conditions(self) -> Table:
        """C1: the accuracy in each condition."""
        return self.tables["conditions"]

    @property
    def accuracy(self) -> float:
        return float(self.summary["accuracy"])

    def __repr__(self) -> str:
        return f"Results(summary={self.summary}, tables={list(self.tables)})"


def features(
    imageset: FilePath,
    *,
    texture: bool = False,
    name_pattern: str | None = None,
    degrees: float | None = None,
    progress: Progress | None = None,
) -> Table:
    """Each stimulus's low-level features; with `texture`, its Portilla-Simoncelli statistics too.

    For a folder of plain images, `name_pattern` finds their categories and `degrees` is their longer side.
    """
    return _native.features(imageset, texture, progress, name_pattern=name_pattern, degrees=degrees)


@dataclass(frozen=True)
class Audit:
    """What `audit` found."""

    summary: dict[str, Any]
    tables: dict[str, Table] = field(repr=False)
    """Each table of the report, by its file's name without the ending."""

    @property
    def confounded(self) -> bool:
        return bool(self.summary["confounded"])

    @property
    def verdicts(self) -> dict[str, str]:
        """For each check: confounded, look, clear or untested."""
        return {check["check"]: check["verdict"] for check in self.summary["checks"]}


def audit(
    imageset: FilePath,
    out: FilePath | None = None,
    *,
    baseline: str | None = None,
    seed: int | None = None,
    name_pattern: str | None = None,
    degrees: float | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Looks for confounds and faults in an imageset. With `out`, it keeps report.html and the tables in that folder.

    Conditions are compared with `baseline`: by default `full`, or else the first. A folder of plain images takes
    `name_pattern` and `degrees`, as in `features`.
    """
    options = {"baseline": baseline, "seed": seed, "name_pattern": name_pattern, "degrees": degrees}
    return Audit(*_native.audit(imageset, out or None, progress, **options))


def decode(
    features: ArrayLike | FilePath | Columns,
    labels: Labels | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    factors: Sequence[str] | None = None,
    independent: bool = False,
    decoder: Literal["svm", "ridge", "logistic"] | None = None,
    rule: Literal["ratio", "hard"] | None = None,
    cost: float | None = None,
    calibrate: bool | None = None,
    penalties: Sequence[float] | None = None,
    folds: int | None = None,
    repetitions: int | None = None,
    components: int | None = None,
    variable: str | None = None,
    axes: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    keep: Sequence[str | int] | None = None,
    id_column: str | None = None,
    where: Mapping[str, object] | Sequence[str] | None = None,
    onset: str | None = None,
    neural: bool = False,
    bins: tuple[float, float] | None = None,
    window: tuple[float, float] | None = None,
    region: str | None = None,
    sites: int | None = None,
    min_reliability: float | None = None,
    splits: int | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    progress: Progress | None = None,
) -> Results:
    """Decodes categories, testing each stimulus with a decoder that saw nothing of its source.

    Args:
        features: An array with a row for each row of the labels; or a table, a file or an imageset (its pixels).
        labels: An imageset, a table or a file, with `category` and perhaps `stimulus_id`, `source_id`, `condition`
            and `fold`; or the categories alone. By default, the features' own.
        columns: The column for each role that has another name.
        factors: Columns of the labels that are variables of the design, besides any `factor_NAME`.
        independent: Declares that no two stimuli are versions of one photo. Several conditions need this or a
            `source_id`.
        decoder: By default a linear SVM with calibrated probabilities.
        rule: From scores to two-choice accuracy; by default ratio if they are probabilities.
        cost: C, for the SVM and logistic regression.
        calibrate: False keeps the SVM's decision values.
        penalties: The grid that ridge chooses from.
        folds: Of the cross-validation.
        repetitions: How often the folds are drawn.
        components: More features than this are projected at random; by default 0, for never.
        variable: The array to read, in a file that holds several; or an NWB file's table of intervals.
        axes: What each axis of an array is: "stimulus", "site", "repetition" or "time". A repetition may be NaN.
        ignore: Columns of a table that are not features.
        keep: Columns that are features, although they look like labels or counts. An array's count from 1.
        id_column: The column of `features` with the stimulus ids, if the labels call it otherwise.
        where: Keeps the rows of `features` that have these values, or that meet words such as "block!=0".
        onset: The column that says when each trial of an NWB file showed its stimulus; by default start_time.
        neural: Rows are trials of a recording: no projection, and split-half reliability. The next five imply it.
        bins: The last axis is time, and these are the start and the width of its first bin, in ms from onset.
        window: The start and the end of the time to average over, in ms.
        region: Keeps the sites of an assembly or an NWB file in this region.
        sites: Keeps this many of the most reliable sites.
        min_reliability: Keeps the sites whose reliability is above this.
        splits: Of the trials, for a neural decoder's reliability.
        seed: The random seed.
        out: A folder in which to keep the results' files.
        progress: Called with the fits done and their total.
    """
    source: Any = features
    is_array = not is_table(source) and not isinstance(source, str | os.PathLike)
    found = _native.decode(
        numbers(source) if is_array else table_source(source, "features"),
        [] if axes else row_ids(labels),
        None if labels is None else label_source(labels),
        out or None,
        progress,
        columns=assignments(columns),
        factors=factors,
        independent=independent,
        decoder=decoder,
        rule=rule,
        cost=cost,
        calibrate=calibrate,
        penalties=penalties,
        folds=folds,
        repetitions=repetitions,
        components=components,
        variable=variable,
        axes=axes,
        ignore=ignore,
        keep=column_names(keep),
        id_column=id_column,
        where=row_tests(where),
        onset=onset,
        neural=neural,
        bins=bins,
        window=window,
        region=region,
        sites=sites,
        min_reliability=min_reliability,
        splits=splits,
        seed=seed,
    )
    return Results(*found)


def transfer(
    features: ArrayLike,
    labels: Labels,
    *,
    train: str | None = None,
    columns: Mapping[str, str] | None = None,
    independent: bool = False,
    keep: Sequence[int] | None = None,
    held_out: int | None = None,
    splits: int | None = None,
    penalties: Sequence[float] | None = None,
    components: int | None = None,
    seed: int | None = None,
) -> Table:
    """Trains a ridge readout on the condition `train` (by default hvm), and tests it as it is on every condition.

    Each of the `splits` tests `held_out` sources of each category, which it never trains on; or one fold, if the
    labels have `fold` but no `source_id`. Returns each `condition` with its two-choice `accuracy` and the `sd` over
    splits. The other arguments are `decode`'s.
    """
    names, means, deviations = _native.transfer(
        numbers(features),
        row_ids(labels),
        label_source(labels),
        train=train,
        columns=assignments(columns),
        factors=None,
        independent=independent,
        keep=column_names(keep),
        held_out=held_out,
        splits=splits,
        penalties=penalties,
        components=components,
        seed=seed,
    )
    return {"condition": np.array(names, dtype=object), "accuracy": np.array(means), "sd": np.array(deviations)}


def behavior(
    *trials: Trials,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, object] | Sequence[str] | None = None,
    responses: Mapping[Any, object] | None = None,
    factors: Sequence[str] | None = None,
    sheet: str | None = None,
    stimulus_pattern: str | None = None,
    average: Literal["cells", "trials"] | None = None,
    missed: Literal["wrong", "skip"] | None = None,
    exclude_conditions: Sequence[str] | None = None,
    correlation: Literal["pearson", "spearman"] | None = None,
    splits: int | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
) -> Results:
    """Turns trials into accuracies, reliability, d' and error consistency.

    Args:
        trials: Tables or files, or lists of them, with `stimulus_id`, `target`, `choice` or `correct`, and perhaps
            `distractor`, `observer`, `condition`, `source_id` and `reaction_time`.
        columns: The column for each role that has another name.
        where: Keeps the rows with these values, given by column or as words such as "phase=test" and "block!=0".
        responses: The category that each key or button stands for. "@NAME" is the category in that column, and ""
            is a miss.
        factors: Columns that are variables of the trial, such as duration, besides any `factor_NAME`.
        sheet: The sheet or MATLAB variable with the trials, if several could be.
        stimulus_pattern: Takes the stimulus id from this regular expression's first group.
        average: What an image's accuracy is the mean of; by default its cells, one for each distractor.
        missed: What becomes of a trial without a response; by default it is wrong.
        exclude_conditions: Leaves out these conditions' trials.
        correlation: For split-half reliability.
        splits: Random splits for reliability.
        seed: The random seed.
        out: A folder in which to keep the results' files.
    """
    found = _native.behavior(
        trial_sources(trials),
        out or None,
        **trial_options(columns, where, responses, factors),
        sheet=sheet,
        stimulus_pattern=stimulus_pattern,
        missed=missed,
        exclude_conditions=exclude_conditions,
        average=average,
        correlation=correlation,
        splits=splits,
        seed=seed,
    )
    return Results(*found)


def analyze(study: FilePath, out: FilePath, *, progress: Progress | None = None) -> dict[str, Table]:
    """Runs every analysis of a study file, writes report.html into `out`, and returns its tables by name."""
    _, tables = _native.analyze(study, out, progress)
    return dict(tables)
