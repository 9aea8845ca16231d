"""Finding a sheet's header, and what each of its columns holds."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, quoted
from .mapping import SKIP, FileMapping, Question
from .sheets import Cells, Sheet
from .words import (
    GENERIC,
    MISSING,
    NOT_THE_CUE,
    ROLES,
    SUMMARY,
    each,
    headed,
    number,
    numbered,
    numbers,
    plain,
    shock_size,
    summaries,
)

_HEADER_SEARCH_CELLS = 50_000
_MOST_CUE_NUMBERS = 8
LONG_ROLES = ("group", "session", "trial", "response", "cue", "shock", "probe", "context", "time")
WIDE_ROLES = ("group", "session")


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _place(text: str) -> int:
    """A row's number or a column's letter, from 0."""
    if text.isdigit():
        return int(text) - 1
    return sum((ord(c) - ord("A") + 1) * 26**i for i, c in enumerate(reversed(text))) - 1


def span(text: str, key: str, size: int) -> range:
    """The rows `3-18` or the columns `C-F`, from 0."""
    one, example = ("[1-9][0-9]{0,6}", "3-18") if key == "rows" else ("[A-Z]{1,3}", "C-F")
    found = re.fullmatch(rf"({one})(?: *[-–:] *({one}))?", text.strip().upper())
    if not found or _place(found[1]) > _place(found[2] or found[1]):
        raise InputError(f"{key}: {quoted(text)} is not a range. Write one like {example}.")
    return range(_place(found[1]), min(_place(found[2] or found[1]) + 1, size))


@dataclass
class Layout:
    sheet: Sheet
    given: FileMapping
    shape: Literal["long", "wide"]
    header: int
    start: int  # the first row below the header, which may have several rows
    headings: list[str]
    subject: list[int] = field(default_factory=list)
    roles: dict[str, int] = field(default_factory=dict)
    trials: dict[int, tuple[str, int]] = field(default_factory=dict)  # wide: session and trial
    # Kept, not raised, so that the page can show the sheet beside them.
    faults: list[InputError] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # the workbook's sheets with no scores

    @property
    def has_scores(self) -> bool:
        known = self.trials or {"response", "trial"} & self.roles.keys()
        return not self.faults or bool(known and self.subject)

    @property
    def body(self) -> Cells:
        return self.sheet.cells[self.start :]

    @property
    def most_scores(self) -> int:
        return len(self.body) * max(len(self.trials), 1)

    @cached_property
    def summary(self) -> NDArray[np.bool_]:
        """Which rows of the body start with a word like `Mean`."""
        first = self.body[:, 0]
        if headed("group", [plain(self.headings[0])]):
            groups = each(lambda text: plain(text) in ("sd", "std", "all"), first, bool)
            return summaries(np.where(groups, "", first))  # Sprague-Dawley, standard
        return summaries(first)

    def reference(self, column: int) -> str:
        """How a mapping names this column."""
        heading = self.headings[column]
        usable = heading and heading != SKIP and self.headings.count(heading) == 1
        return heading if usable else letter(column)

    def find(self, key: str, reference: str) -> list[int]:
        if reference == SKIP:
            return []
        for same in (str, plain):
            if found := [
                i for i, text in enumerate(self.headings) if same(text) == same(reference)
            ]:
                return found[:1]
        if re.fullmatch("[A-Z]{1,3}", reference) and _place(reference) < len(self.headings):
            return [_place(reference)]
        self.ask(f"There is no column {quoted(reference)}. Which holds the {key}?", key)
        return []

    def ask(self, text: str, key: str, columns: list[int] | None = None) -> None:
        choices = [*map(self.reference, (columns or range(len(self.headings)))[:100])]
        choices += [SKIP] * (key != "response")
        file = self.sheet.file
        self.faults.append(Question(f"{quoted(file)}: {text}", key, choices, file))

    def as_mapping(self) -> FileMapping:
        roles = LONG_ROLES if self.shape == "long" else WIDE_ROLES
        found = {role: self.reference(self.roles[role]) for role in roles if role in self.roles}
        place = {"sheet": self.given.sheet or self.sheet.name or None, "layout": self.shape}
        subject = tuple(map(self.reference, self.subject)) or self.given.subject
        return self.given.model_copy(
            update=found | place | {"header_row": self.header + 1, "subject": subject}
        )


def find_layout(sheet: Sheet, given: FileMapping) -> Layout:
    shape, header = _find_header(sheet.cells, given)
    layout = Layout(sheet, given, shape, header, header + 1, list(sheet.cells[header]))
    try:
        if (given.header_row or 0) > len(sheet.cells):
            raise InputError(f"header_row: {quoted(sheet.file)} has only {len(sheet.cells)} rows.")
        if len(sheet.cells) == 1:
            raise InputError(f"{quoted(sheet.file)} has only one row, so no scores.")
        (_map_long if shape == "long" else _map_wide)(layout)
    except InputError as error:
        layout.faults.append(error)
    return layout


def _trial_columns(row: Cells) -> list[int]:
    """The cells of a row that read as trials' headings: `Cue 3`, or numbers that count up."""
    labels = {i: found for i, text in enumerate(row) if (found := numbered(text))}
    bare = [number(text) for text in row if not np.isnan(number(text))]
    steps = [after - before == 1 for before, after in pairwise(bare)]
    if bare and not (steps and 3 * sum(steps) >= 2 * len(steps)):
        return []
    return list(labels)


def _find_header(cells: Cells, given: FileMapping) -> tuple[Literal["long", "wide"], int]:
    rows = range(min(len(cells), max(_HEADER_SEARCH_CELLS // cells.shape[1], 5), 500))
    if given.header_row:
        rows = range(min(given.header_row, len(cells)))[-1:]
    named = {plain(name) for role in LONG_ROLES if (name := getattr(given, role))}
    long, wide = {}, {}
    for row in rows:
        headings = [plain(text) for text in cells[row] if text]
        roles = {role for role in ROLES if headed(role, headings)}
        below = numbers(cells[row + 1 : row + 20, _trial_columns(cells[row])])
        wide[row] = int(np.isfinite(below).any(axis=0).sum())
        is_long = "trial" in roles and roles & {"response", "cue"} if wide[row] > 1 else True
        hits = len(roles) + len(named.intersection(headings))
        long[row] = hits if is_long and (roles & {"trial", "response"} or named) else 0
    best_long, best_wide = max(rows, key=long.__getitem__), max(rows, key=wide.__getitem__)
    wide_seen = wide[best_wide] > 1 and (long[best_long] < 2 or best_long == best_wide + 1)
    shape = given.layout or ("wide" if wide_seen or given.columns else "long")
    if shape == "wide" and wide[best_wide]:
        return shape, best_wide
    if long[best_long] > 1:
        return shape, best_long
    return shape, max(
        rows, key=lambda row: ((cells[row] != "") & np.isnan(numbers(cells[row]))).sum()
    )


def _filled(layout: Layout, column: int) -> list[str]:
    """A column's distinct values, other than its heading, which some files repeat."""
    texts = set(layout.body[~layout.summary, column]) - {layout.headings[column]}
    return [text for text in texts if text.casefold() not in MISSING]


def _suits(layout: Layout, role: str, column: int) -> bool:
    texts = _filled(layout, column)
    if role in ("shock", "probe"):
        sizes = each(shock_size, texts, float)
        return bool(np.isfinite(sizes).any() and not ((sizes < 0) | (sizes > 1)).any())
    values = numbers(texts)
    if role == "cue":  # not scores
        values = values[np.isfinite(values)]
        return bool(texts) and len(values) <= _MOST_CUE_NUMBERS and not (values % 1).any()
    return bool(np.isfinite(values).any() if role in ("response", "time") else texts)


def _assign(layout: Layout, roles: tuple[str, ...]) -> None:
    given = layout.given
    for name in given.subject or ():
        layout.subject += layout.find("subject", name)
    for role in roles:
        if (name := getattr(given, role)) and (found := layout.find(role, name)):
            layout.roles[role] = found[0]
    for role in ("subject", *roles):
        if getattr(given, role):
            continue
        taken = {*layout.subject, *layout.roles.values(), *layout.trials}
        headings = [plain(text) * (i not in taken) for i, text in enumerate(layout.headings)]
        found = [i for i in headed(role, headings) if _suits(layout, role, i)]
        if role == "response" and "response" in headings:
            rival = headings.index("response")  # the name that the plain form gives it
            found += [rival] * (rival not in found and _suits(layout, role, rival))
        if len(found) > 1:
            layout.ask(f"Several columns could hold the {role}. Which is it?", role, found)
        elif role == "subject":
            layout.subject = found
        elif found:
            layout.roles[role] = found[0]


def _map_long(layout: Layout) -> None:
    _assign(layout, LONG_ROLES)
    given, roles = layout.given, layout.roles
    headings = list(map(plain, layout.headings))
    if not given.response and "response" not in roles and not layout.faults:
        # Some programs head each score by the period that it is for: CS, US, ISI.
        scored = [i for i in headed("cue", headings) if _suits(layout, "response", i)]
        if len(scored) == 1 and (
            "cue" not in roles or max(numbers(_filled(layout, scored[0]))) > 9
        ):
            roles["response"] = scored[0]
            for role in ("cue", "shock"):
                if not getattr(given, role):
                    roles.pop(role, None)
    if "response" not in roles:
        layout.ask("Which column holds the response?", "response")
    elif not given.response:
        _refuse_split_decimals(layout)
    if not given.trial and "trial" not in roles and headed("trial", headings):
        layout.ask("The column that should number the trials is empty. Which does?", "trial")
    if not given.subject and (boxes := headed("box", headings)):
        in_use = layout.body[:, boxes[0]] != ""
        if not layout.subject or (layout.body[in_use, layout.subject[0]] == "").any():
            # An animal with no name is known by its box and its squad, which is a "trial" here.
            squads = [i for i, text in enumerate(headings) if text in ("trial", "squad", "run")]
            layout.subject += [i for i in squads if i != roles.get("trial")] + boxes[:1]


def _refuse_split_decimals(layout: Layout) -> None:
    """In a comma-separated file, an unquoted 0,25 is two cells, and its row outruns the header."""
    column = layout.roles["response"]
    if layout.sheet.name or layout.headings[-1] or column + 1 == len(layout.headings):
        return
    longer = np.flatnonzero(layout.body[:, -1] != "")
    halves = layout.body[longer, column : column + 2]
    if len(longer) and each(str.isdigit, halves, bool).all():
        raise InputError(
            f"{quoted(layout.sheet.file)}: Row {longer[0] + layout.start + 1} has more cells than "
            f"the header. If {quoted(','.join(halves[0]))} is one score, write it with a point. "
            "If not, give every column a heading."
        )


def _map_wide(layout: Layout) -> None:
    cells, header = layout.sheet.cells, layout.header
    columns = _trial_columns(cells[header])
    first = min(columns, default=1)
    # The header's other rows are the nearest ones with anything in them.
    filled = np.flatnonzero((cells != "").any(axis=1))
    before, after = filled[filled < header], filled[filled > header]
    bands = [row for row in before[-3:] if (cells[row, first:] != "").any()] or list(before)
    blank = np.full(cells.shape[1], "", object)
    above = cells[bands[-1]] if bands else blank
    below = cells[after[0]] if len(after) else blank
    for row in (above, below):
        names = {
            i: text
            for i, text in enumerate(row[:first])
            if any(headed(role, [plain(text)]) for role in ("subject", *WIDE_ROLES))
        }
        if names and not np.isfinite(numbers(row[columns])).any():
            layout.headings = [names.get(i, text) for i, text in enumerate(layout.headings)]
            if row is below:
                layout.start = int(after[0]) + 1
    band = ""  # a heading above the header holds until the next one
    for column, text in enumerate(cells[header]):
        if column and not headed("subject", [plain(above[column])]):
            band = above[column] or band
        if column in columns and (label := numbered(text)):
            words = plain(f"{band} {label[0]}")
            if not SUMMARY.search(words) and not _is_other_period(words):
                layout.trials[column] = (_session_in(f"{band} {label[0]}"), label[1])
    for text, session in (layout.given.columns or {}).items():
        for place, column in enumerate(span(text, "columns", cells.shape[1]), 1):
            label = numbered(cells[header, column])
            layout.trials[column] = (session, label[1] if label else place)
    layout.trials = {i: trial for i, trial in sorted(layout.trials.items()) if trial[0] != SKIP}
    _assign(layout, WIDE_ROLES)
    if not layout.subject and not layout.given.subject:
        taken = {*layout.roles.values(), *layout.trials}
        layout.subject = [i for i in range(first) if i not in taken and _filled(layout, i)][:1]
    if not layout.trials:
        raise InputError(
            f"{quoted(layout.sheet.file)}: No column is headed like a trial, as in 'Test 1'. "
            "Set 'header_row' or 'columns' in the mapping."
        )


def _is_other_period(words: str) -> bool:
    """`Pre CS` and `ITI` are, but `Post test` and `Pre-exposure` are sessions."""
    return bool(NOT_THE_CUE.search(re.sub(r"\b(pre|post) (test|exposure)\b", "", words)))


def _session_in(label: str) -> str:
    words = label.replace("_", " ").split()
    return " ".join(word for word in words if GENERIC.sub("", plain(word)).strip())
