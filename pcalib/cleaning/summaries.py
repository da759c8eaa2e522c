"""Rows that sum up other rows, known by their numbers, wherever they stand."""

import warnings

import numpy as np
import pandas as pd

from pcalib.core import Array

#: A row is a summary if an ordinary one would match so well with less than this probability.
CHANCE = 1e-3
#: Beside a summary, a weaker match will do.
PLAUSIBLE = 0.1
#: The most summaries that are looked for in one block.
BLOCK = 9
# Places in the list of statistics. The quartiles come last, led by the minimum and maximum.
_SUM, _MEAN, _DEVIATION, _QUARTILES = 0, 1, 2, 8


def summary_rows(values: Array) -> Array:
    """Which rows hold a sum, mean, spread, count or quartile of the others, or of a group."""
    # The few columns with the most varied values are evidence enough.
    variety = np.sum(np.diff(np.sort(values[:200], axis=0), axis=0) > 0, axis=0)
    values = values[:, np.argsort(-variety, kind="stable")[: 12 if len(values) < 10_000 else 5]]
    n, found = len(values), np.zeros(len(values), dtype=bool)
    # Empty columns give NaN, which matches nothing.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found[_of_groups(values) or [n - 1 - row for row in _of_groups(values[::-1])]] = True
        for search in (_at_the_ends, _anywhere):
            rest = np.flatnonzero(~found)
            found[rest[search(values[rest])]] = True
    return found


def named_as_summaries(labels: pd.Series) -> Array:
    """Which labels say so outright. A weighted or partial summary shows in no other way."""
    words = labels.astype(str).str.lower().str.strip(" :")
    is_total = words.str.fullmatch(r"(grand |sub-?)?totals?")
    # These can be ratings too, but then they repeat.
    is_other = words.isin(["sum", "mean", "average", "median"]) & ~words.duplicated(keep=False)
    return (is_total | is_other).to_numpy(bool) & (words.nunique() > len(words) / 2)


def _at_the_ends(values: Array) -> list[int]:
    """The shortest block, above or below the samples, that holds the most summaries of them."""
    n, best, most = len(values), [], 0
    sizes = [(head, tail) for head in range(BLOCK) for tail in range(BLOCK) if min(head, tail) < 2]
    for head, tail in sorted(sizes, key=sum):
        if 0 < head + tail <= min(n - 3, n / 2 + 1):
            body, rows = _Body(values[head : n - tail]), [*range(head), *range(n - tail, n)]
            # A published total may show only three digits.
            chances = np.array([body.chance(values[row], slack=5e-3) for row in rows])
            by_row, by_statistic = chances.min(axis=1), chances.min(axis=0)
            # A minimum and a maximum confirm each other, unless they end a sorted table.
            extremes = np.inf if head and tail else by_statistic[_QUARTILES : _QUARTILES + 2].prod()
            count = int(np.sum(by_row < PLAUSIBLE))
            if min(*by_row, extremes) < CHANCE and np.mean(by_row <= 1) > 0.5 and count > most:
                best, most = rows, count
    return best


def _anywhere(values: Array) -> list[int]:
    """The most summaries that can be found among the samples, as in a table that was sorted."""
    likely = [
        [_SUM],
        [_MEAN],
        [_MEAN, _DEVIATION],
        [_SUM, _MEAN, _DEVIATION],
        [*range(_QUARTILES + 5)],
    ]
    return max((_matching(values, statistics) for statistics in likely), key=len)


def _matching(values: Array, statistics: list[int]) -> list[int]:
    """Suspect the row nearest to each statistic, and clear suspects until the rest all match."""
    n = len(values)
    suspects: list[int] = []
    for _ in range(3):  # Summaries spoil the statistics until they are set aside.
        body = _Body(np.delete(values, suspects, axis=0))
        nearest = (int(body.misfit(values, each).argmin()) for each in body.statistics[statistics])
        before, suspects = suspects, list(dict.fromkeys(nearest))[: max(n - 4, 0) // 2]
        if suspects == before:
            break
    while suspects:
        body = _Body(np.delete(values, suspects, axis=0))
        chances = np.array([body.chance(values[row]) for row in suspects])
        # An ordinary row may well be a median or an extreme, so those alone prove nothing.
        doubtful = chances.min(axis=1) >= PLAUSIBLE
        if (n * chances[:, :_QUARTILES] < CHANCE).any() and not doubtful.any():
            break
        misfits = np.min([body.misfit(values[suspects], each) for each in body.statistics], axis=0)
        suspects.pop(int(np.argmax(misfits + doubtful)))
    return suspects


def _of_groups(values: Array) -> list[int]:
    """Summaries below each of several runs of rows, beginning with the run's sum or mean."""
    found, start, groups, rounding = [], 0, 0, _rounding(values, 0)
    while len(run := values[start:]) > 2:
        sums = np.nancumsum(run, axis=0)[1:-1]
        for running in (sums, sums / np.cumsum(np.isfinite(run), axis=0)[1:-1]):
            near = np.sum(np.abs(run[2:] - running) <= rounding[start + 2 :], axis=1)
            ends = start + 2 + np.flatnonzero(near > values.shape[1] / 2)[:20]
            if end := next((int(e) for e in ends if _sums_up(values[e], values[start:e])), None):
                break
        else:
            break
        body, start, groups = _Body(values[start:end]), end, groups + 1
        while start < len(values) and body.chance(values[start]).min() < PLAUSIBLE:
            found.append(start)
            start += 1
    return found if groups > 1 and len(values) - start <= BLOCK else []


def _sums_up(row: Array, group: Array) -> bool:
    return len(group) * _Body(group).chance(row)[[_SUM, _MEAN]].min() < 10 * CHANCE


class _Body:
    """Some samples, and the statistics that a spreadsheet might show for them."""

    def __init__(self, values: Array) -> None:
        count, self.mean = np.isfinite(values).sum(axis=0), np.nanmean(values, axis=0)
        variances = np.nanvar(values, axis=0) * count / np.array([count - 1, count])
        self.values, self.deviation = values, np.sqrt(variances[0])
        self.decimals = _decimals(values[:200]).max(axis=0)
        moments = [self.mean * count, self.mean, *np.sqrt(variances), *variances]
        quartiles = _quantiles(values, count, [0, 1, 0.5, 0.25, 0.75])
        self.statistics = np.array([*moments, self.deviation / np.sqrt(count), count, *quartiles])

    def misfit(self, rows: Array, statistic: Array) -> Array:
        """How far each row is from a statistic, from 0 to 1. Blank cells do not count."""
        gaps = np.abs(rows - statistic)
        shares = gaps / (gaps + np.maximum(self.deviation, np.abs(statistic - self.mean)))
        return np.nan_to_num(np.nanmean(shares, axis=1), nan=1)

    def chance(self, row: Array, slack: float = 0) -> Array:
        """For each statistic, how likely a sample is to match it as well as this row does.

        It is infinite where the row does not match. A sum may be off by the share ``slack``.
        """
        # A row of totals often holds means in the columns where a sum would make no sense.
        statistics, nearer = (
            self.statistics.copy(),
            np.abs(row - self.statistics[:2]).argmin(axis=0),
        )
        statistics[_SUM] = np.choose(nearer, statistics[:2])
        tolerances = np.tile(_rounding(row, self.decimals), (len(statistics), 1))
        tolerances[_SUM] += slack * np.abs(statistics[_SUM] - self.mean)
        matches = np.abs(row - statistics) <= tolerances
        matches[_DEVIATION:_QUARTILES] &= row != 0  # A dead sensor is no small spread.
        # A sum is often left out of some columns. Samples match quartiles too easily for that.
        filled, is_quartile = np.isfinite(row).sum(), np.arange(len(matches)) >= _QUARTILES
        needed = np.maximum(np.where(is_quartile, 0.9, 0.55) * filled, np.clip(filled, 2, 3))
        chances = np.full(len(matches), np.inf)
        for i in np.flatnonzero(matches.sum(axis=1) >= needed):
            chance = self._chance_to_hit(statistics[i], tolerances[i], matches[i])
            chances[i] = min(chance * (20 if is_quartile[i] else 1), 1)
        return chances

    def _chance_to_hit(self, point: Array, tolerance: Array, columns: Array) -> float:
        """The probability that a sample lies so near a point, in the three most telling ways."""
        alike = (np.abs(self.values - point) <= tolerance)[:, columns]
        if alike.all(axis=1).any():
            return 1
        reach = np.maximum(self.deviation, np.abs(point - self.mean)) / tolerance
        # Correlated columns hit together, so count only their principal deviations.
        cloud = ((self.values - self.mean) * (reach / self.deviation))[:, columns]
        widths = np.linalg.svdvals(np.where(np.isfinite(cloud), cloud, 0))[:3] / np.sqrt(len(cloud))
        by_repeats = np.median(alike.mean(axis=0)) ** len(widths)
        return max(1 / np.maximum(widths, 1).prod(), by_repeats)


def _quantiles(values: Array, count: Array, levels: list[float]) -> Array:
    """``np.nanquantile`` of each column, which NumPy would find one column at a time."""
    ordered, places = np.sort(values, axis=0), np.outer(levels, np.maximum(count - 1, 0))
    below, above = (
        np.take_along_axis(ordered, end(places).astype(int), axis=0) for end in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)


def _decimals(values: Array) -> Array:
    return np.sum([values != values.round(places) for places in range(8)], 0) * np.isfinite(values)


def _rounding(rows: Array, usual: Array | int) -> Array:
    """Half a unit of each number's last decimal. Among tenths, a 3 has lost its ".0"."""
    shown = _decimals(rows)
    decimals = np.maximum(shown, np.minimum(usual, shown.max(axis=-1, keepdims=True)))
    return 0.5001 * 10.0**-decimals + 1e-7 * np.abs(rows)
