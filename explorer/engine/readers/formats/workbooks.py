"""Workbooks of Excel and LibreOffice."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.readers.formats.files import Request, check_cells, opening
from explorer.engine.readers.formats.typed import TypedCells
from explorer.engine.readers.options import Guess

_SHEETS_TRIED = 30
_PLENTY = 1000
"""A sheet with this many numbers ends the search."""


def read_workbook(request: Request) -> TypedCells:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with opening("workbook", CalamineError):
        book = CalamineWorkbook.from_filelike(request.stream())
    request.sheets = book.sheet_names

    @lru_cache(3)
    def columns_of(name: str) -> list[np.ndarray]:
        request.progress.check()
        with opening("workbook", CalamineError):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check_cells(last_row + 1, last_column + 1)
        require_memory(50 * last_row * last_column, "Reading the sheet", "Save it as CSV.")
        return list(np.array(sheet.to_python(skip_empty_area=False), object).T)

    request.visible_sheets = [
        sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
    ]
    if "sheet" in request.options:
        name = _named(request.options["sheet"], request.sheets)
    else:
        name = _fullest(request.visible_sheets or request.sheets, columns_of)
    if len(request.sheets) > 1:
        request.guesses["sheet"] = Guess(name, "the first visible sheet that is full of numbers")
        request.notes.append(f'from sheet "{name}" of {len(request.sheets):,}')
    return TypedCells(columns_of(name), [], request.options)


def _named(sheet: str, sheets: list[str]) -> str:
    if sheet in sheets:
        return sheet
    if sheet.isdecimal() and 1 <= int(sheet) <= len(sheets):
        return sheets[int(sheet) - 1]
    raise InputError(f'There is no sheet "{sheet}". The sheets are: {", ".join(sheets)}.')


def _fullest(sheets: list[str], columns_of: Callable[[str], list[np.ndarray]]) -> str:
    """The first sheet that is about as full of numbers as any."""
    if len(sheets) == 1:
        return sheets[0]
    counts = {}
    for name in sheets[:_SHEETS_TRIED]:
        columns = columns_of(name)
        kinds = TypedCells(columns, [], {}).kinds if columns else []
        counts[name] = min(sum(row.count("n") for row in kinds), _PLENTY)
        if counts[name] == _PLENTY:
            break
    return next(name for name, count in counts.items() if 3 * count >= max(counts.values()))
