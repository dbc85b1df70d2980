"""A table as columns of text, such as labels to attach to series."""

from pathlib import Path
from typing import Any

from explorer.engine.core.errors import InputError


def read_columns(source: Any) -> dict[str, list[str]]:
    """From a file or a DataFrame, by heading."""
    import pandas as pd

    if isinstance(source, pd.DataFrame):
        frame = source if isinstance(source.index, pd.RangeIndex) else source.reset_index()
    else:
        try:
            if Path(source).suffix.lower() == ".xlsx":
                frame = pd.read_excel(source, dtype=str, keep_default_na=False, engine="calamine")
            else:
                frame = pd.read_csv(Path(source), sep=None, engine="python", dtype=str, keep_default_na=False)
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f'Could not read the table "{source}": {error}') from error
    return {
        str(heading): ["" if pd.isna(cell) else str(cell).strip() for cell in column]
        for heading, column in frame.items()
    }
