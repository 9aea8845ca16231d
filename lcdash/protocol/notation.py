"""The trial notation: `3A+ 10[AB- (tone)+0.5] A?` to trials, and back."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from numpy import format_float_positional

from ..errors import InputError, quoted
from ..work import checkpoint
from .limits import MAX_CUES, MAX_NAME_LENGTH, MAX_NESTED_BLOCKS, MAX_TRIALS


class Trial(NamedTuple):
    cues: tuple[str, ...]
    shock: float = 0.0
    probe: bool = False


TOO_MANY_TRIALS = f"There are more than {MAX_TRIALS:,} trials, which is the limit for a group."
TOO_MANY_CUES = f"There are more than {MAX_CUES} cues, which is the limit."

_MINUS_SIGNS = "-−–—‐‑"
_TOKEN = re.compile(
    r"""
      (?P<repeats>[0-9]*+)\[
    | (?P<close>\])
    # One trial: everything up to a separator, but names in brackets and `+0,5` stay whole.
    | (?:\([^()]*+\)|\+0,[0-9]|[^\s,;/\[\]])++
    """,
    re.VERBOSE,
)
_TRIAL = re.compile(
    rf"""
    (?P<count>[0-9]*+)
    (?P<cues>(?:[A-Za-z]|\([^()]*+\))*+)
    (?:(?P<sign>[{_MINUS_SIGNS}+?])(?P<intensity>[0-9]*+[.,][0-9]++|[0-9]++)?)?
    (?P<rest>.*)
    """,
    re.VERBOSE | re.DOTALL,
)
_CUE = re.compile(r"\(([^()]*)\)|([A-Za-z])")
_LONGEST_TOKEN = MAX_CUES * (MAX_NAME_LENGTH + 2) + 100
_RESERVED = ("CS", "US")
_LONGEST_BLOCK = 12


def parse_trials(text: str) -> tuple[Trial, ...]:
    """Expand notation to trials. Sizes are checked before anything is repeated."""
    trials: list[Trial] = []
    open_blocks: list[tuple[int, int]] = []  # where each starts in `trials`, and its count
    for token in _tokens(text):
        if token["repeats"] is not None:
            if len(open_blocks) == MAX_NESTED_BLOCKS:
                raise InputError(f"Blocks are nested more than {MAX_NESTED_BLOCKS} deep.")
            open_blocks.append((len(trials), _read_count(token["repeats"], token[0])))
            continue
        if not token["close"]:
            count, trial = _read_trial(token[0])
            repeated = [trial]
        elif open_blocks:
            start, count = open_blocks.pop()
            repeated = trials[start:]
            del trials[start:]
            if not repeated:
                raise InputError("A block '[]' has no trials in it.")
        else:
            raise InputError("A ']' has no '[' before it.")
        if len(trials) + count * len(repeated) > MAX_TRIALS:
            raise InputError(TOO_MANY_TRIALS)
        trials += repeated * count
    if open_blocks:
        raise InputError("A '[' is never closed. Add a ']'.")
    return tuple(trials)


def _tokens(text: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(text):
        checkpoint()
        if token.end() - token.start() > _LONGEST_TOKEN:
            raise InputError(f"{quoted(token[0])} is too long to be a trial.")
        yield token


def _read_count(digits: str, token: str) -> int:
    if len(digits) > 9:
        raise InputError(f"{quoted(token)}: {TOO_MANY_TRIALS}")
    if digits and int(digits) == 0:
        raise InputError(f"{quoted(token)} has a count of 0. Remove it, or count from 1.")
    return int(digits or 1)


@lru_cache(maxsize=256)
def _read_trial(token: str) -> tuple[int, Trial]:
    parts = _TRIAL.fullmatch(token)
    assert parts  # `rest` takes whatever the other groups do not
    sign, intensity, rest = parts["sign"], parts["intensity"], parts["rest"]
    if rest and intensity and "," in intensity:
        raise InputError(
            f"{quoted(token)} is ambiguous: the comma may be a decimal or a separator. "
            "Write intensities with a point, and put spaces between trials."
        )
    if rest and sign:
        raise InputError(f"{quoted(token)} goes on after its sign. Put spaces between trials.")
    if rest:
        raise InputError(
            f"{quoted(token)} is not a trial. Write cues and then +, - or ?, as in 3A+ or (tone)-."
        )
    cues = parse_cues(parts["cues"], token)
    if not sign:
        raise InputError(
            f"{quoted(token)} does not say whether there is a shock. "
            f"Write {quoted(token + '+')} or {quoted(token + '-')}, with no space."
        )
    if intensity and sign != "+":
        raise InputError(f"{quoted(token)} has an intensity but no shock. Write it as in A+0.5.")
    shock = float((intensity or "1").replace(",", ".")) if sign == "+" else 0.0
    if shock > 1:
        raise InputError(f"{quoted(token)} has an intensity over 1. Use 0 to 1, as in A+0.5.")
    return _read_count(parts["count"], token), Trial(cues, shock, probe=sign == "?")


def parse_cues(text: str, token: str = "") -> tuple[str, ...]:
    """Read the cues of one trial, such as `AB` or `(tone)(light)`."""
    where = quoted(token or text)
    if _CUE.sub("", text).strip():
        raise InputError(f"{where} is not a set of cues. Write them as in A, AB, (CS+) or (X)(Y).")
    found = _CUE.findall(text)
    letters = "".join(letter for _, letter in found)
    if text in _RESERVED or (len(letters) > 1 and not letters.isupper()):
        raise InputError(
            f"{where} is ambiguous. Write {quoted(f'({letters})')} for one cue, "
            f"or {quoted(format_cues(tuple(letters.upper())))} for {len(letters)} cues together."
            + " For a CS+ and a CS-, write (CS+)+ and (CS-)-."
            * (text == "CS")
        )
    cues = tuple(letter.upper() or name.strip() for name, letter in found)
    check_cues(cues, where)
    return cues


def check_cues(cues: tuple[str, ...], where: str) -> None:
    """Refuse cues that the notation could not write and read back."""
    if len(cues) > MAX_CUES:
        raise InputError(TOO_MANY_CUES)
    if len(set(cues)) < len(cues):
        raise InputError(f"{where} names a cue twice.")
    for cue in cues:
        if not cue or cue != cue.strip() or not cue.isprintable() or set(cue) & set("()"):
            raise InputError(f"{where} has a cue with an empty or unprintable name.")
        if len(cue) > MAX_NAME_LENGTH:
            raise InputError(f"{where} has a cue name of over {MAX_NAME_LENGTH} characters.")


@lru_cache(maxsize=1024)
def format_cues(cues: tuple[str, ...]) -> str:
    text = "".join(cue if len(cue) == 1 and "A" <= cue <= "Z" else f"({cue})" for cue in cues)
    return f"({text[0]})({text[1]})" if text in _RESERVED else text


def format_pattern(cues: tuple[str, ...]) -> str:
    """One spelling for a set of cues, so that `AB` and `BA` are the same pattern."""
    return format_cues(tuple(sorted(cues)))


@lru_cache(maxsize=1024)
def format_trial(trial: Trial) -> str:
    if trial.probe:
        outcome = "?"
    elif 0 < trial.shock < 1:
        outcome = "+" + format_float_positional(trial.shock)
    else:
        outcome = "+" if trial.shock else "-"
    return format_cues(trial.cues) + outcome


def format_trials(trials: Sequence[Trial]) -> str:
    """Write trials as notation, folding runs and blocks that repeat three times or more."""
    checkpoint()
    runs = [_counted(len(list(run)), format_trial(trial)) for trial, run in groupby(trials)]
    words, start = [], 0
    while start < len(runs):
        size, count = _repeating_block(runs, start)
        block = " ".join(runs[start : start + size])
        words.append(f"{count}[{block}]" if count > 1 else block)
        start += size * count
    return " ".join(words)


def _counted(count: int, word: str) -> str:
    return f"{count}{word}" if count > 1 else word


def _repeating_block(runs: list[str], start: int) -> tuple[int, int]:
    """The size and count of the shortest block that repeats from `start`, or (1, 1)."""
    for size in range(2, min(_LONGEST_BLOCK, (len(runs) - start) // 3) + 1):
        if runs[start] != runs[start + size]:
            continue
        block, count = runs[start : start + size], 1
        while runs[start + size * count : start + size * (count + 1)] == block:
            count += 1
        if count >= 3:
            return size, count
    return 1, 1
