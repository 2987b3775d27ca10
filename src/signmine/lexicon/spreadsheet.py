"""Write CSV files that spreadsheets open safely."""

from pathlib import Path

import pandas as pd

from signmine.storing import replacing

FORMULA_START = r"^([=+\-@\t\r])"


def write_csv(path: Path | str, table: pd.DataFrame) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. The BOM tells Excel it is UTF-8."""
    with replacing(path) as scratch:
        table.replace(FORMULA_START, r"'\1", regex=True).to_csv(scratch, index=False, encoding="utf-8-sig")
