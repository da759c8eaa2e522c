"""From a table as people save it to one that PCA can use, with an account of every cut."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from pcalib.core.arrays import Array

_NUMBER = r"[-+−]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_DATE = r"\d{1,4}([./-])\d{1,2}\1\d{1,2}|\d{1,2}([./-])\d{1,2}\2\d{4}"
_PREFIX = r"""(?:[-+−–<>≤≥~(="'$€£¥\s]|[A-Z]{3}\s)"""
_SUFFIX = r"""(?:[%$€£¥)*"-]|\s?[a-zµ°]\S{0,8}|\s[A-Z]{1,3})"""
_TITLE = "If there is a title above the header, pass skiprows= to read_csv."
#: Ways of writing numbers that pandas leaves as text, each with its remedy.
_SPELLINGS = {
    r"[-+]?\d{1,3},\d{3}": 'Pass decimal="," or thousands="," to read_csv, whichever the comma is.',
    r"[-+]?\d{1,3}(?:,\d{3})+(?:\.\d+)?": 'Pass thousands="," to read_csv.',
    r"[-+]?\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}": (
        'Pass decimal=",", thousands="." to read_csv.'
    ),
    r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?": 'Pass decimal="," to read_csv.',
    r"[-+]?\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?": "Pass the separator to read_csv as thousands=.",
    rf"{_PREFIX}*\d[\d.,\s]*{_SUFFIX}?": (
        "Remove the signs or units, in the file or with converters= in read_csv."
    ),
}


class Cleaned(NamedTuple):
    """What :func:`clean` returns."""

    #: Numeric columns without gaps.
    table: pd.DataFrame
    #: The group of each of its rows, if a column of groups was named.
    groups: Array | None
    #: One sentence for each thing that was left out, or that needs a look.
    notes: list[str]


def clean(
    frame: pd.DataFrame, identifiers: Sequence[Hashable] | str = (), *, groups: Hashable = None
) -> Cleaned:
    """Label the rows by ``identifiers``, set ``groups`` aside, and leave out what PCA can't use.

    That is text, dates, constant columns, columns with gaps in more than a third of the rows,
    and then rows with gaps. Signs that the file was misread, such as numbers stored as text,
    raise a ``ValueError`` that names the option of ``pandas.read_csv`` that mends it.

    >>> frame = pd.DataFrame({"id": [7, 8, 9], "a": [1, 2, 4], "b": [5, 3, 4], "note": list("xyz")})
    >>> clean(frame, ["id"]).notes
    ["Left out, as not numeric: 'note'."]
    """
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"clean needs a pandas DataFrame, not {type(frame).__name__}.")
    labels: list[Hashable] = [identifiers] if isinstance(identifiers, str) else list(identifiers)
    table = frame.rename(columns=lambda name: name.strip() if isinstance(name, str) else name)
    extra = [] if groups is None or groups in labels else [groups]
    _require_header(table, labels + extra)
    notes: list[str] = []

    def leave_out(reason: str, chosen: Array | Sequence[bool]) -> pd.DataFrame:
        if np.any(chosen):
            notes.append(f"Left out, as {reason}: {_listed(table.columns[chosen])}.")
        return table.loc[:, ~np.asarray(chosen, dtype=bool)]

    kept = table.dropna(how="all")
    if len(kept) < len(frame):
        notes.append(f"Left out, as empty: {len(frame) - len(kept)} of {len(frame)} rows.")
    table = (kept.set_index(labels) if labels else kept).drop(columns=extra)
    for name in table.select_dtypes(["object", "string"]):
        table[name] = _as_numbers(table[name])
    table = leave_out("not numeric", [not is_numeric_dtype(kind) for kind in table.dtypes])
    unnamed = table.columns.astype(str).str.startswith("Unnamed")
    table = leave_out("row numbers", _counts_up(table) & unnamed)
    table = leave_out("more than a third empty", table.isna().mean() > 1 / 3)
    _require_no_summary_row(table, kept.iloc[-1:].to_numpy().ravel())
    gaps = table.isna().any(axis=1)
    if gaps.any():
        notes.append(
            f"Left out, for their gaps: {gaps.sum()} of {len(table)} rows "
            f"({_listed(table.index[gaps], 5)})."
        )
    table = table[~gaps]
    if len(table) >= 3:
        table = leave_out("constant", (table == table.iloc[0]).all())
    if len(table) < 3 or table.shape[1] < 2:
        raise ValueError(
            f"Only {len(table)} complete rows and {table.shape[1]} numeric columns are left. "
            f"{' '.join(notes)} If the file was misread, check sep= and skiprows= in read_csv."
        )
    if len(table) > 5 and (counters := _counts_up(table)).any():
        notes.append(
            f"Kept, though counting up like an identifier: {_listed(table.columns[counters])}."
        )
    return Cleaned(table, None if groups is None else kept[groups].to_numpy()[~gaps], notes)


def _counts_up(table: pd.DataFrame) -> Array:
    return np.all(np.diff(table.to_numpy(float, na_value=np.nan), axis=0) == 1, axis=0)


def _require_header(table: pd.DataFrame, identifiers: list[Hashable]) -> None:
    names = pd.Series(table.columns.map(str), dtype=object)
    if not table.columns.is_unique:
        raise ValueError(f"Duplicate column labels: {_listed(names[names.duplicated()])}.")
    lines = table.iloc[:20, :50].to_csv(sep="\0", header=False).splitlines()
    for separator in ";\t|,":
        joined = np.mean(
            [bool(re.search(rf'\d"?[{separator}] ?"?-?\d', line)) for line in lines] or 0
        )
        in_header = names.str.count(f"[{separator}]").sum() >= len(names)
        if (in_header and len(names) == 1) or (separator != "," and (in_header or joined > 0.8)):
            raise ValueError(
                f"The columns were not split: the header reads {_listed(names, 2)}. Pass "
                f'sep={separator!r} to read_csv, decimal="," if the file has decimal commas, and '
                "skiprows= if there are lines above the header."
            )
    # With fewer names than fields, pandas quietly turns the first fields into an index.
    if table.index.names[0] is None and not isinstance(table.index, pd.RangeIndex):
        if table.index.nlevels > 1:
            raise ValueError(f"The header is too short: {_listed(names, 2)}. {_TITLE}")
        if len(table) and table.iloc[:, -1].isna().all():
            raise ValueError("The rows end in a spare separator. Pass index_col=False to read_csv.")
    unnamed = names.str.startswith("Unnamed: ") & table.notna().any().to_numpy()
    if unnamed.sum() > max(1, len(names) / 2):
        raise ValueError(f"Most columns have no name, and the first is {names[0]!r}. {_TITLE}")
    missing = [name for name in identifiers if name not in table.columns]
    if missing:
        raise ValueError(
            f"No column is called {_listed(missing)}; the columns are {_listed(names, 10)}. "
            "Mend the identifiers, or check sep=, skiprows= and header= in read_csv."
        )
    numbers = pd.to_numeric(names.str.replace(",", "."), errors="coerce").dropna()
    # Years and steady series, such as wavelengths, are fair names.
    steps = np.diff(numbers)
    even = len(steps) > 1 and np.allclose(steps, steps[0], rtol=0.05)
    long = len(steps) > 6 and abs(np.sign(steps).sum()) == len(steps)
    fair = even or long or numbers.isin(range(1800, 2200)).all() or table.columns.dtype.kind == "i"
    if len(numbers) >= len(names) / 2 and not fair:
        raise ValueError(
            f"The header looks like a row of data: {_listed(names, 4)}. If it is, pass header=None "
            "to read_csv. If not, give the columns names that are not numbers."
        )


def _as_numbers(column: pd.Series) -> pd.Series:
    """The column as numbers if it plainly is; unchanged if it is text; an error if in between."""
    cells = column.astype("string").str.strip().replace("", pd.NA)
    filled = cells.dropna()
    if filled.isin(["True", "False"]).all():
        return cells.map({"True": 1.0, "False": 0.0}).astype(float)
    if filled.str.fullmatch(_DATE).mean() > 0.5:
        return column
    plain = filled.str.fullmatch(_NUMBER)
    dotted = filled[filled.str.contains(".", regex=False)]
    if plain.all() and len(dotted) and dotted.str.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}").all():
        raise ValueError(
            f"Column {column.name!r} was read as text, and in {dotted.iloc[0]!r} the dot may mark "
            'thousands. If so, pass thousands="." to read_csv; if not, convert the column yourself.'
        )
    if plain.all():
        return pd.to_numeric(cells.str.replace("−", "-"))
    odd = filled[~plain]
    spelled = {remedy: odd[odd.str.fullmatch(form)] for form, remedy in _SPELLINGS.items()}
    numeric = plain.sum() + odd.isin(pd.concat(spelled.values())).sum()
    strangers = odd[~odd.isin(pd.concat(spelled.values()))]
    # A column of numbers with one or two words for a gap is still a column of numbers.
    if numeric < len(filled) / 2 and not (numeric > 2 and strangers.nunique() <= 2):
        return column
    start = f"Column {column.name!r} holds numbers, but was read as text because of"
    end = "If it is no measurement, name it as an identifier or drop it."
    if len(strangers) < len(odd):
        remedy = max(spelled, key=lambda each: len(spelled[each]))
        raise ValueError(f"{start} entries like {spelled[remedy].iloc[0]!r}. {remedy} {end}")
    raise ValueError(
        f"{start} {_listed(strangers.unique(), 3)}. Pass na_values=[...] to read_csv for gaps, "
        f"or skiprows= or skipfooter= for lines that are not data. {end}"
    )


def _require_no_summary_row(table: pd.DataFrame, last_cells: Array) -> None:
    if len(table) > 4 and table.shape[1]:
        last, sums = table.iloc[-1].astype(float), table.iloc[:-1].astype(float).sum()
        matches = np.isclose(last, sums, rtol=1e-3, atol=0) & (last != 0)
        words = {str(cell).strip(" :").lower() for cell in last_cells}
        named = words & {"total", "sum", "average", "mean"}
        if named or matches.sum() > max(1, last.count() / 2):
            raise ValueError(
                "The last row sums up the others. Drop it, or pass skipfooter=1 to read_csv."
            )


def _listed(items: Sequence[Hashable], most: int | None = None) -> str:
    shown = [repr(item) if isinstance(item, str) else str(item) for item in list(items)[:most]]
    return ", ".join(shown) + ", …" * (len(shown) < len(items))
