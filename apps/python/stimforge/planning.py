"""How large a study must be. An argument left as None takes the command's default."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._inputs import Trials, several, trial_options, trial_sources
from ._types import FilePath, Progress
from .tables import Table


@dataclass(frozen=True)
class Power:
    """What `power` found."""

    summary: dict[str, Any]
    tables: dict[str, Table] = field(repr=False)
    """Each table of the report, by its file's name without the ending."""

    @property
    def designs(self) -> Table:
        """The `power` of each number of `observers` and `photos`. `low` and `high` bound the simulation's error."""
        return self.tables["designs"]

    @property
    def smallest(self) -> list[dict[str, Any]]:
        """The rows of the smallest designs that reach the wanted power. There may be none."""
        return list(self.summary.get("smallest", []))


def power(
    *pilot: Trials,
    baseline: str | None = None,
    condition: str | None = None,
    accuracy: float | None = None,
    effect: float | None = None,
    sd: Mapping[str, float] | None = None,
    observers: int | Iterable[int] | None = None,
    photos: int | Iterable[int] | None = None,
    layout: Literal["crossed", "counterbalanced", "between_observers", "between_photos"] | None = None,
    repeats: int | None = None,
    trials: int | None = None,
    distractors: int | None = None,
    distractor_order: Literal["balanced", "random"] | None = None,
    alpha: float | None = None,
    power: float | None = None,
    studies: int | None = None,
    seed: int | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, object] | Sequence[str] | None = None,
    responses: Mapping[Any, object] | None = None,
    factors: Sequence[str] | None = None,
    sheet: str | None = None,
    stimulus_pattern: str | None = None,
    missed: Literal["wrong", "skip"] | None = None,
    exclude_conditions: Sequence[str] | None = None,
    out: FilePath | None = None,
    progress: Progress | None = None,
) -> Power:
    """Simulates how often studies of each size would find a difference in accuracy between two conditions.

    The arguments from `columns` to `exclude_conditions` say how to read the pilot, as in `behavior`.

    Args:
        pilot: A pilot's trials, as `behavior` takes them. Without one, give `accuracy` and `effect`.
        baseline: One of the pilot's conditions; by default `full`, or else the first.
        condition: The one to compare it with, if the pilot has more than two.
        accuracy: In the baseline, from 0 to 1; by default the pilot's.
        effect: The baseline's accuracy less the other condition's; by default the pilot's, with its uncertainty.
        sd: How much true accuracy varies, by any of the names photo, photo_effect, observer, observer_effect,
            meeting and meeting_effect. Each replaces the pilot's or the usual value.
        observers: The numbers to try.
        photos: The numbers to try.
        layout: Who sees what; by default crossed, unless the pilot is between observers or photos.
        repeats: How often an observer sees each stimulus.
        trials: The most that one observer does in the two conditions.
        distractors: How many each stimulus has; by default the pilot's, or 1.
        distractor_order: By default the pilot's, or balanced.
        alpha: The level of the test.
        power: The power that you want.
        studies: How many are simulated of each design.
        seed: The random seed.
        out: A folder in which to keep report.html and the tables.
        progress: Called with the designs done and their total.
    """
    found = _native.power(
        trial_sources(pilot),
        out or None,
        progress,
        baseline=baseline,
        condition=condition,
        accuracy=accuracy,
        effect=effect,
        sd=sd,
        observers=several(observers),
        photos=several(photos),
        layout=layout,
        repeats=repeats,
        trials=trials,
        distractors=distractors,
        distractor_order=distractor_order,
        alpha=alpha,
        power=power,
        studies=studies,
        seed=seed,
        **trial_options(columns, where, responses, factors),
        sheet=sheet,
        stimulus_pattern=stimulus_pattern,
        missed=missed,
        exclude_conditions=exclude_conditions,
    )
    return Power(*found)
