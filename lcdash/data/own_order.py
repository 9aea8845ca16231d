"""A protocol's sessions in the order that each subject had, where the file tells it.

The file's cues and shocks win. All else is the protocol's: times, contexts, and unscored sessions.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import quoted
from ..protocol import Group, Protocol, Session, Trial, format_pattern
from ..work import checkpoint
from .mapping import Question
from .words import MISSING, counted, listing

Cues = tuple[str, ...]
NO_CUE = "none"


class Told(NamedTuple):
    """What a row of the file says of its trial. None is for what it does not."""

    place: int  # in its session
    cues: Cues | None
    shock: float | None


def cue_patterns(protocol: Protocol) -> dict[str, Cues]:
    """Each set of cues that the protocol shows, by its notation."""
    trials = {one for group in protocol.groups for s in group.sessions for one in s.trials}
    return dict(sorted((format_pattern(trial.cues), trial.cues) for trial in trials if trial.cues))


def in_own_order(
    frame: pd.DataFrame, protocol: Protocol, meant: Mapping[str, str], notes: list[str]
) -> tuple[tuple[Group, ...], pd.DataFrame]:
    """The distinct schedules, and the placed records with their `design`, `shock` and `shuffled`.

    `meant` gives the protocol's cue for a label of the file.
    """
    patterns = cue_patterns(protocol)
    has_cues = "cue" in frame and len(patterns) > 1
    if not has_cues and (len(patterns) > 1 or "own_shock" not in frame):
        return protocol.groups, frame
    frame = frame.sort_values(["design", "t"], kind="stable", ignore_index=True)
    unknown = [None] * len(frame)
    labels = {one: _cue(one, patterns, meant) for one in frame.cue.unique()} if has_cues else {}
    cues = [labels[one] for one in frame.cue] if has_cues else unknown
    shocks = (
        frame.own_shock.astype(object).where(frame.tells_shock, None).tolist()
        if "own_shock" in frame
        else unknown
    )
    told = list(map(Told, (frame.trial - 1).tolist(), cues, shocks))
    names = frame.session.tolist()

    designs = {group: index for index, group in enumerate(protocol.groups)}
    design, shock, guessed = frame.design.to_numpy().copy(), frame.shock.to_numpy().copy(), set()
    for rows in frame.groupby(["design", "label", "subject"], sort=False).indices.values():
        checkpoint()
        group, own = protocol.groups[design[rows[0]]], defaultdict(list)
        for row in rows:
            own[names[row]].append(told[row])
        sessions = tuple(_as_run(one, own[one.name]) for one in group.sessions)
        guessed |= {
            was.name
            for was, now in zip(group.sessions, sessions, strict=True)
            if "own_shock" not in frame and now != was and _is_partial(was)
        }
        design[rows] = designs.setdefault(
            group.model_copy(update={"sessions": sessions}), len(designs)
        )
        shock[rows] = np.array([one.shock for s in sessions for one in s.trials])[
            frame.t.to_numpy()[rows]
        ]
    if orders := len(designs) - len(protocol.groups):
        notes.append(
            f"The file's own order gives {counted(orders, 'schedule')}, at the protocol's times."
        )
    if guessed:
        notes.append(
            f"The file has no shocks, and in {listing(sorted(guessed))} only some trials of a "
            "cue have one. Which is a guess, from the order in which the protocol writes them."
        )
    named = (
        group
        if index < len(protocol.groups)
        else group.model_copy(
            update={"name": f"{group.name[:150]}, order {index + 1 - len(protocol.groups)}"}
        )
        for group, index in designs.items()
    )
    return tuple(named), frame.assign(
        design=design, shock=shock, shuffled=frame.session.isin(guessed)
    )


def _cue(label: object, patterns: Mapping[str, Cues], meant: Mapping[str, str]) -> Cues | None:
    if not isinstance(label, str):
        return None  # from a file with no such column
    wanted = {old.casefold(): new for old, new in meant.items()}.get(label.casefold(), label)
    spelled = {"".join(cues).casefold(): cues for cues in patterns.values()} | dict(patterns)
    if found := spelled.get(wanted) or spelled.get(wanted.casefold()):
        return found
    if wanted.casefold() in MISSING:
        return ()
    text = f"Which of the protocol's cues is {quoted(label)}?"
    raise Question(text, "cues", [*patterns, NO_CUE], label)


def _is_partial(session: Session) -> bool:
    kinds = set(session.trials)
    return len(kinds) > len({trial.cues for trial in kinds})


def _as_run(session: Session, told: list[Told]) -> Session:
    if not told:
        return session
    written, spare = session.trials, Counter(session.trials)
    in_place = all(one.cues in (None, written[one.place].cues) for one in told)
    by_cue: dict[Cues, list[Trial]] = defaultdict(list)
    for trial in reversed(written):
        by_cue[trial.cues].append(trial)
    known = {}
    for place, cues, shock in told:
        trial = written[place]
        if cues is not None and not in_place:  # its n-th trial of that cue, or else the last
            left = by_cue[cues] or [Trial(cues, 0.0)]
            trial = left.pop() if len(left) > 1 else left[0]
        # A plain yes agrees with a shock of any strength.
        if shock is not None and not (shock == 1 and trial.shock):
            trial = Trial(trial.cues, shock, trial.probe and not shock)
        known[place] = trial
        spare[trial] -= 1
    # Trials with no row keep their place, or else are those that are left over.
    rest = spare.elements() if not in_place else iter(())
    trials = tuple(known.get(place) or next(rest, trial) for place, trial in enumerate(written))
    return session.model_copy(update={"trials": trials, "shuffle": False})
