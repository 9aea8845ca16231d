"""The outcome of a simulation, with all that is needed to repeat it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import unknown
from .models import Prediction, Settings
from .models.base import Floats
from .models.latent_cause import CausePrediction
from .protocol import Group, Protocol, Schedule, format_cues
from .version import __version__

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class GroupRun:
    """One group's trials and the response to each.

    Where orders are averaged, `p_shock`, `freezing` and `error` are of the average, while
    `schedule` and `prediction` are of the seed's own order.
    """

    schedule: Schedule
    prediction: Prediction
    p_shock: Floats
    freezing: Floats
    error: Floats
    warnings: tuple[str, ...]

    @property
    def is_blank(self) -> bool:
        """Nothing has been computed yet."""
        return bool(np.isnan(self.p_shock[:1]).any())


@dataclass(frozen=True)
class Result:
    protocol: Protocol
    model: str
    settings: Settings  # as used, so `shock_likelihood` shows what `auto` chose
    runs: tuple[GroupRun, ...]  # in the order of the protocol's groups
    finished: bool = True  # only the page ever sees a result that is still being sharpened
    version: str = __version__

    def __getitem__(self, name: str) -> GroupRun:
        names = [group.name for group in self.protocol.groups]
        if name not in names:
            raise unknown("group", name, names)
        return self.runs[names.index(name)]

    def groups(self) -> list[tuple[Group, GroupRun]]:
        return list(zip(self.protocol.groups, self.runs, strict=True))

    @property
    def error(self) -> float:
        """The largest estimated numerical error of any `p_shock`."""
        return max(float(run.error.max(initial=0)) for run in self.runs)

    @property
    def warnings(self) -> list[str]:
        return [f"{group.name}: {text}" for group, run in self.groups() for text in run.warnings]

    @property
    def notes(self) -> list[str]:
        """What the model decided or ignored in this protocol."""
        return self.settings.notes(self.protocol)

    def to_frame(self) -> "pd.DataFrame":
        """One row per trial."""
        import pandas as pd  # slow to import, and only tables need it

        tables = [_trial_columns(group, run) for group, run in self.groups()]
        filled = [table for table in tables if len(table["trial"])] or tables
        columns: dict[str, Any] = {
            name: np.concatenate([table[name] for table in filled]) for name in filled[0]
        }
        cause = columns["map_cause"].astype(np.int64)
        columns["map_cause"] = pd.arrays.IntegerArray(cause, mask=cause == 0)
        return pd.DataFrame(columns, copy=False)

    def cause_rows(self) -> int:
        found = (run.prediction for run in self.runs)
        return sum(
            int((one.before_cue > 0).sum()) for one in found if isinstance(one, CausePrediction)
        )

    def causes_frame(self) -> "pd.DataFrame":
        """One row per trial and cause. Cause 0 is a new cause."""
        import pandas as pd

        frames = [
            pd.DataFrame(_cause_columns(group, run, run.prediction))
            for group, run in self.groups()
            if isinstance(run.prediction, CausePrediction)
        ]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _trial_columns(group: Group, run: GroupRun) -> dict[str, Any]:
    schedule = run.schedule
    sessions = np.array([session.name for session in group.sessions], object)
    return {
        "group": np.full(len(schedule), group.name, object),
        "session": sessions[schedule.session],
        "trial": schedule.number + 1,
        "time_h": schedule.time_h,
        "cues": np.array([format_cues(trial.cues) for trial in schedule.trials], object),
        "shock": schedule.shock,
        "probe": schedule.probe,
        "p_shock": run.p_shock,
        "freezing": run.freezing,
        "map_cause": np.zeros(len(schedule), np.int32),
        "context": np.array([context or "" for context in schedule.contexts], object),
        "p_shock_error": run.error,
        **run.prediction.columns(),
    }


def _cause_columns(group: Group, run: GroupRun, causes: CausePrediction) -> dict[str, Any]:
    trials = _trial_columns(group, run)
    t, cause = np.nonzero(causes.before_cue)
    return {
        **{name: trials[name][t] for name in ("group", "session", "trial")},
        "cause": cause,
        "p_before_cue": causes.before_cue[t, cause],
        "p_after_cue": causes.after_cue[t, cause],
        "p_after_outcome": causes.after_outcome[t, cause],
        **{
            f"v_{name}": column
            for name, column in zip(
                ["shock", *causes.features], causes.strengths[t, cause].T, strict=False
            )
        },
    }
