"""All of a user's files as one table, still under the names that the files use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError, quoted
from ..protocol import Protocol
from .layout import Layout, find_layout
from .mapping import EVERY_SHEET, SKIP, DataMapping, FileMapping, Kind, Question
from .names import NO_GROUP, match_names
from .records import in_row_order, read_records
from .scale import DESCRIPTIONS, FREEZING_RANGE, KINDS, guess_scale, missing_codes
from .sheets import MAX_CELLS, Sheet, read_sheets
from .words import MISSING, counted, each, listing, numbers, shock_size

MAX_FILES = 200
FROM_ONE = "Number them from 1, and remove trial 0 if it is a baseline."
TRIAL_KEY = ["group", "subject", "session", "trial"]
# These differ between files of one kind, so a saved mapping holds them under the file's name.
_POSITIONS = {"sheet", "header_row", "rows", "columns"}


@dataclass(frozen=True)
class Scores:
    # TRIAL_KEY and response, which is NaN on a trial with no score; perhaps SCHEDULE_ROLES
    frame: pd.DataFrame
    kind: Kind
    notes: tuple[str, ...]
    given: DataMapping  # as the user gave it
    mapping: DataMapping  # with the guesses filled in
    names_sessions: bool  # or else they are called after the files

    @property
    def has_schedule(self) -> bool:
        return "shock" in self.frame


def read_scores(
    files: Sequence[tuple[str, bytes]],
    protocol: Protocol | None,
    mapping: DataMapping | None = None,
) -> Scores:
    """Read (name, content) pairs. The protocol only helps to match names."""
    mapping = mapping or DataMapping()
    layouts = [one for sheets in open_files(files) for one in lay_out(sheets, mapping)]
    return gather(layouts, protocol, mapping)


def open_files(
    files: Sequence[tuple[str, bytes]], most_cells: int = MAX_CELLS
) -> list[list[Sheet]]:
    if not 1 <= len(files) <= MAX_FILES:
        raise InputError(f"Give from 1 to {MAX_FILES} data files.")
    opened, cells = [], 0
    for name, content in files:
        opened.append(read_sheets(name, content, most_cells))
        cells += sum(sheet.cells.size for sheet in opened[-1])
        if cells > most_cells:
            raise InputError(f"The files have over {most_cells:,} cells in all, the limit.")
    return opened


def lay_out(sheets: list[Sheet], mapping: DataMapping) -> list[Layout]:
    """The sheets of one file that are to be read."""
    file = sheets[0].file
    given = mapping.for_file(file)
    asked = given.sheet if sheets[0].name else None
    named = [sheet for sheet in sheets if sheet.name.casefold() == (asked or "").casefold()]
    layouts = [find_layout(sheet, given) for sheet in named or sheets]
    # A sheet of notes is passed over, but not one that has scores and raises a doubt.
    readable = [layout for layout in layouts if layout.has_scores]
    if readable and not named:
        readable[0].passed_over = [one.sheet.name for one in layouts if not one.has_scores]
    if named or (asked == EVERY_SHEET and readable):
        return readable or layouts
    if not asked and (len(readable) == 1 or len(sheets) == 1):
        return readable or layouts
    shown = (readable or layouts)[0]
    text = f"There is no sheet {quoted(asked)}." if asked else "It has several sheets."
    choices = [*(sheet.name for sheet in sheets), EVERY_SHEET]
    shown.faults.insert(0, Question(f"{quoted(file)}: {text} Which is it?", "sheet", choices, file))
    return [shown]


def gather(layouts: list[Layout], protocol: Protocol | None, given: DataMapping) -> Scores:
    frames, notes, excluded, used = [], [], [], {}
    names_sessions = False
    for layout, label in zip(layouts, _labels(layouts), strict=True):
        records = read_records(layout)
        if layout.passed_over:
            records.notes.append(f"Found no scores in the sheets {listing(layout.passed_over)}.")
        frame, mapping = _read_values(layout, records.frame, records.notes)
        has_sessions = bool((frame.session != "").any())
        names_sessions |= has_sessions
        frame["session"] = frame.session.replace("", "Unnamed" if has_sessions else label)
        frames.append(frame.assign(source=label))
        used[layout.sheet.file] = mapping.model_copy(update={"series": records.series})
        excluded += records.excluded
        where = quoted(layout.sheet.file) + (
            f", {quoted(layout.sheet.name)}" * bool(layout.sheet.name)
        )
        notes += [f"{where}: {note}" if len(layouts) > 1 else note for note in records.notes]
    kinds = {KINDS[mapping.scale] for mapping in used.values() if mapping.scale}
    if len(kinds) > 1:
        raise Question("The files seem to hold different measures. What are they?", "scale", KINDS)
    frame = pd.concat(frames, ignore_index=True)
    for role in ("group", "subject", "session"):
        frame[role] = _one_spelling(
            frame[role], _subject_key if role == "subject" else str.casefold
        )
    skipped = tuple(dict.fromkeys(excluded)) if given.skip_subjects is None else given.skip_subjects
    frame = _skip_subjects(frame, skipped, given.skip_subjects is None, notes)
    _note_odd_subjects(frame, notes)
    frame["group"] = _complete_groups(frame, notes)
    frame = _number_trials(frame, notes)
    frame = drop_repeats(frame, notes).drop(columns=["source", "row"])
    if "shock" in frame:
        _complete_schedule(frame, notes)
    mapping = _complete(given, used).model_copy(
        update={"skip_subjects": skipped or given.skip_subjects}
    )
    scores = Scores(frame, kinds.pop(), tuple(notes), given, mapping, names_sessions)
    if protocol is None or scores.has_schedule:
        return scores
    names = match_names(frame, protocol, given)
    found = {"groups": names.groups.renamed(), "sessions": names.sessions.renamed()}
    known = {key: renamed | getattr(given, key) for key, renamed in found.items()}
    return replace(scores, mapping=mapping.model_copy(update=known))


def _labels(layouts: list[Layout]) -> list[str]:
    """Each table's name, less the words that all of them share."""
    names = [layout.sheet.name if layout.sheet.one_of_several else "" for layout in layouts]
    words = [
        f"{layout.sheet.stem} {name}".replace("_", " ").split()
        for layout, name in zip(layouts, names, strict=True)
    ]
    shared = set(words[0]).intersection(*words)
    own = [" ".join(word for word in one if word not in shared) for one in words]
    labels = own if all(own) and not any(map(str.isdigit, own)) else map(" ".join, words)
    return [label or "Data" for label in labels]


def _read_values(
    layout: Layout, frame: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, FileMapping]:
    texts = frame.text.to_numpy(object)
    values = numbers(texts)
    scored = np.isfinite(values)
    if not scored.any():
        raise InputError(f"{quoted(layout.sheet.file)}: No scores were found below the header.")
    signs = each(lambda text: text.endswith("%"), texts, bool) & scored
    scale = layout.given.scale or guess_scale(layout, values[scored], signs[scored])
    where = "a column for each trial"
    if layout.shape == "long":
        where = f"column {quoted(layout.reference(layout.roles['response']))}"
    assumed = "" if layout.given.scale else ", judging by its labels and range"
    notes.insert(0, f"Read {DESCRIPTIONS[scale]} from {where}{assumed}.")
    empty = each(lambda text: text.casefold() in MISSING, texts, bool)
    faults = {"that are not numbers": ~scored & ~empty}
    if KINDS[scale] == "freezing":
        values = np.where(signs | (scale == "percent"), values / 100, values)
        impossible = (values < FREEZING_RANGE[0]) | (values > FREEZING_RANGE[1])
        faults["far outside the range of freezing"] = impossible
        values[impossible] = np.nan
        if strays := int(((values < 0) | (values > 1)).sum()):
            notes.append(f"Kept {counted(strays, 'score')} outside 0 to 100% as written.")
    else:
        faults["with a code for no score"] = codes = missing_codes(values)
        values[codes] = np.nan
    for why, which in faults.items():
        if which.any():
            row = frame.row[which].iloc[0] + 1
            notes.append(
                f"Left out {counted(which.sum(), 'cell')} {why}, the first in row {row}: "
                f"{listing(texts[which], 3)}."
            )
    if empty.any():
        notes.append(f"No score on {counted(empty.sum(), 'trial')}; the model still learns there.")
    mapping = layout.as_mapping().model_copy(update={"scale": scale})
    return frame.drop(columns="text").assign(response=values), mapping


def _subject_key(name: str) -> str:
    """A spreadsheet turns 007 into 7, in some of a lab's files and not in others."""
    return name.lstrip("0") or "0" if name.isdigit() else name.casefold()


def _one_spelling(names: "pd.Series[str]", key: Callable[[str], str] = str.casefold) -> np.ndarray:
    """Names with the same key are one, spelled as it first appears."""
    first: dict[str, str] = {}
    return each(lambda name: first.setdefault(key(name), name), names)


def _note_odd_subjects(frame: pd.DataFrame, notes: list[str]) -> None:
    names = frame.subject.unique()
    odd = [name for name in names if not any(map(str.isdigit, name))]
    if 0 < 2 * len(odd) < len(names):
        notes.append(
            f"Kept {listing(odd)} among subjects that are otherwise numbered. "
            "List any that are summaries under 'skip_subjects' in the mapping."
        )


def _skip_subjects(
    frame: pd.DataFrame, names: tuple[str, ...], guessed: bool, notes: list[str]
) -> pd.DataFrame:
    lowered = set(map(_subject_key, names))
    skipped = each(lambda name: _subject_key(name) in lowered, frame.subject, bool)
    if skipped.any():
        why = "a remark in the row says 'excluded'" if guessed else "the mapping says"
        notes.append(f"Left out {listing(frame.subject[skipped])}, as {why}.")
    if absent := lowered - set(map(_subject_key, frame.subject[skipped].unique())):
        notes.append(f"The mapping skips {listing(sorted(absent))}, but there is no such subject.")
    if skipped.all():
        raise InputError("Every subject is left out. Change 'skip_subjects' in the mapping.")
    return frame[~skipped].copy()


def _complete_groups(frame: pd.DataFrame, notes: list[str]) -> "pd.Series[str]":
    groups = frame.group.mask(frame.group == "")
    if groups.isna().all():
        if (frame.groupby("session").source.nunique() > 1).all() and frame.source.nunique() > 1:
            subjects = frame.groupby("source").subject.nunique()
            if (subjects > 1).all():
                notes.append("The files share their sessions and name no groups, so each is one.")
                return frame.source
        return groups.fillna(NO_GROUP)
    # A subject's group may be written in only some of its rows.
    by_subject = groups.groupby(frame.subject)
    known = by_subject.transform("first").where(by_subject.transform("nunique") == 1)
    return groups.fillna(known).fillna("No group")


def _number_trials(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    from_zero = frame.groupby("source").trial.transform("min") == 0
    frame["from_zero"] = from_zero
    if from_zero.any():
        starts = frame[from_zero].groupby(["source", "session"]).trial.min()
        if "shock" not in frame and (starts == 1).any():
            zero, one = (starts.index[starts == first][0][1] for first in (0, 1))
            raise InputError(
                f"Trials start at 0 in {quoted(zero)} but at 1 in {quoted(one)}. {FROM_ONE}"
            )
        notes.append("The trials are numbered from 0, which is taken as trial 1.")
        frame["trial"] += from_zero
    if (
        "cue" in frame
        and frame.duplicated(TRIAL_KEY).any()
        and not frame.duplicated([*TRIAL_KEY, "cue"]).any()
    ):
        notes.append("Each cue has its own trial numbers, so the order of the rows is used.")
        frame["trial"] = in_row_order(frame)
    return frame


def drop_repeats(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Keep one record of each trial, unless they disagree."""
    if not frame.duplicated(TRIAL_KEY).any():
        return frame
    scores = frame.groupby(TRIAL_KEY, sort=False).response
    clashes = frame[scores.transform("max") - scores.transform("min") > 1e-9]
    if len(clashes):
        first = clashes.iloc[0]
        raise InputError(
            f"Subject {quoted(first.subject)} has different scores for trial {first.trial} of "
            f"{quoted(first.session)}. Set 'subject', 'session' or 'trial' in the mapping to the "
            "columns that tell them apart."
        )
    kept = frame.assign(response=scores.transform("first")).drop_duplicates(TRIAL_KEY)
    notes.append(f"Left out {counted(len(frame) - len(kept), 'exact repeat')} of a score.")
    return kept


def _complete_schedule(frame: pd.DataFrame, notes: list[str]) -> None:
    texts = frame.shock.fillna("").to_numpy(object)
    shock = each(shock_size, texts, float)
    empty = np.isnan(shock) & each(lambda text: text.casefold() in MISSING, texts, bool)
    if (bad := ~empty & ~((shock >= 0) & (shock <= 1))).any():
        raise InputError(
            f"A shock is yes, no, or from 0 to 1, but the data has {listing(texts[bad], 3)}. "
            f"Set 'shock' in the mapping to another column, or to '{SKIP}'."
        )
    if empty.any():
        notes.append(f"An empty shock cell, on {counted(empty.sum(), 'trial')}, means no shock.")
    frame["tells_shock"] = frame.shock.notna()  # not in a file with no such column
    frame["shock"] = np.nan_to_num(shock)
    if "probe" in frame:
        frame["probe"] = each(shock_size, frame.probe.fillna(""), float) > 0
        if (both := frame.probe & (frame.shock > 0)).any():
            raise InputError(
                f"Subject {quoted(frame.subject[both].iloc[0])} has a shock on a probe trial. "
                f"Correct it, or set 'probe' in the mapping to '{SKIP}'."
            )
    for role in ("cue", "context"):
        if role in frame:
            frame[role] = _one_spelling(frame[role].fillna(""))


def _complete(given: DataMapping, used: dict[str, FileMapping]) -> DataMapping:
    """What all the files share goes at the top, so that it holds for the next ones too."""
    entries = {name: mapping.model_dump(exclude_none=True) for name, mapping in used.items()}
    shared = {
        key: value
        for key, value in next(iter(entries.values())).items()
        if key not in _POSITIONS and all(one.get(key) == value for one in entries.values())
    }
    files = {
        name: FileMapping(**{key: value for key, value in one.items() if key not in shared})
        for name, one in entries.items()
    }
    return given.model_copy(update=shared | {"files": files})
