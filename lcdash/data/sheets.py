"""A file's bytes as grids of text, whether it is a workbook or delimited."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from unicodedata import normalize

import numpy as np
from charset_normalizer import from_bytes
from numpy.typing import NDArray

from ..errors import InputError, quoted
from ..protocol.files import FILE_TOO_LARGE
from ..protocol.limits import MAX_FILE_BYTES
from ..work import checkpoint

MAX_UNZIPPED_BYTES = 100 * 2**20
MAX_ROWS = 2**20
MAX_COLUMNS = 2**14
MAX_CELLS = 5_000_000
MAX_SHEETS = 200
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]

Cells = NDArray[np.object_]


@dataclass(frozen=True)
class Sheet:
    file: str
    name: str  # empty for a text file
    cells: Cells  # [row, column], numbered as a spreadsheet shows them
    one_of_several: bool = False

    @property
    def stem(self) -> str:
        return PurePath(self.file).stem


def read_sheets(file: str, content: bytes, most_cells: int = MAX_CELLS) -> list[Sheet]:
    """The sheets that have anything in them."""
    try:
        if len(content) > MAX_FILE_BYTES:
            raise InputError(FILE_TOO_LARGE)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("This workbook is .xls, or has a password. Save it as plain .xlsx.")
        is_workbook = content.startswith(b"PK\x03\x04")
        grids = _workbook(content, most_cells) if is_workbook else {"": _text(content, most_cells)}
        if grids := {name: cells for name, cells in grids.items() if cells.size}:
            return [Sheet(file, name, cells, len(grids) > 1) for name, cells in grids.items()]
        raise InputError("The file is empty.")
    except _TooManyCells:
        raise InputError(
            f"{quoted(file)}: There are over {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
            f"{most_cells:,} cells, the limit."
        ) from None
    except InputError as error:
        raise InputError(f"{quoted(file)}: {error}") from None


class _TooManyCells(InputError):
    pass


def _text(content: bytes, most_cells: int) -> Cells:
    # With no sample to judge by its looks, whatever is valid UTF-8 is read as that.
    decoded = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise InputError("This is not a CSV, TSV or xlsx file. If it is text, save it as UTF-8.")
    if text.count("\n") > MAX_ROWS:
        raise _TooManyCells
    try:
        return _grid(_closed_rows(text, _delimiter(text[:200_000])), most_cells)
    except csv.Error:
        raise InputError("This cannot be read as a table. Is a quote left open?") from None


def _split(text: str, delimiter: str) -> Iterable[list[str]]:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _closed_rows(text: str, delimiter: str) -> Iterable[list[str]]:
    """A cell may have several lines, but one that holds a whole row began with a stray quote."""
    marks = 2
    for number, row in enumerate(_split(text, delimiter), 1):
        marks = max(marks, len(row) - 1)
        if "\n" in "".join(row):
            lines = (line for cell in row for line in cell.split("\n")[1:])
            if any(line.count(delimiter) >= marks for line in lines):
                raise InputError(f'A quote (") in row {number} is left open. Close or remove it.')
        yield row


def _delimiter(sample: str) -> str:
    """csv.Sniffer is misled by preambles and decimal commas, so count the split lines."""
    split = {
        mark: sum(len(row) > 1 for row in islice(_split(sample, mark), 500)) for mark in "\t;|,"
    }
    return next((mark for mark, lines in split.items() if 2 * lines > max(split.values())), " ")


def _workbook(content: bytes, room: int) -> dict[str, Cells]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise InputError(f"It unpacks to over {MAX_UNZIPPED_BYTES >> 20} MB, the limit.")
        with warnings.catch_warnings(action="ignore"):  # about formatting, which is not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            if len(book.worksheets) > MAX_SHEETS:
                raise InputError(f"There are over {MAX_SHEETS} sheets, the limit.")
            grids = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write them wrongly
                grids[sheet.title] = _grid(sheet.iter_rows(values_only=True), room)
                room -= grids[sheet.title].size
            return grids
    except InputError:
        raise
    except Exception:  # a damaged archive fails in a different way in each layer under openpyxl
        raise InputError("This is not an xlsx workbook, or it is damaged.") from None


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # an animal's number is not 12.0
    return "" if value is None else " ".join(normalize("NFC", str(value)).split())


def _grid(rows: Iterable[Sequence[object]], room: int) -> Cells:
    kept: dict[int, list[str]] = {}
    width = seen = 0
    text_of = lru_cache(maxsize=100_000, typed=True)(
        _cell_text
    )  # so that equal cells are one object
    for index, row in enumerate(rows):
        if index % 64 == 0:
            checkpoint()
        seen += len(row)
        if index >= MAX_ROWS or len(row) > MAX_COLUMNS or seen > 4 * MAX_CELLS:
            raise _TooManyCells
        texts = list(map(text_of, row))
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            kept[index], width = texts, max(width, len(texts))
            if (index + 1) * width > room:
                raise _TooManyCells
    cells = np.full((max(kept, default=-1) + 1, width), "", object)
    for index, texts in kept.items():
        cells[index, : len(texts)] = texts
    return cells
