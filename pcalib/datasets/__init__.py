"""The book's data sets. They ship inside the package, with their credits in ``data/CREDITS.md``.

Each call returns a fresh copy.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
lazy from matplotlib.image import imread

from pcalib.core import Array, require_choice

_FOLDER = Path(__file__).parent / "data"


def path(name: str) -> Path:
    """The CSV file of a data set, for trying out ``pandas.read_csv``."""
    require_choice("name", name, tuple(sorted(file.stem for file in _FOLDER.glob("*.csv"))))
    return _FOLDER / f"{name}.csv"


def penguins() -> pd.DataFrame:
    """344 Antarctic penguins of three species; 342 have all four body measurements.

    Gorman, Williams and Fraser 2014, Palmer Station LTER. CC0.
    """
    return pd.read_csv(path("penguins"))


def iris() -> pd.DataFrame:
    """Sepal and petal lengths and widths, in cm, of 150 irises of three species.

    Anderson 1935; Fisher 1936. CC BY 4.0.
    """
    return pd.read_csv(path("iris"))


def galton() -> pd.DataFrame:
    """Heights of 928 adult children and the average of their parents', in 1-inch classes.

    Galton 1886. Public domain.
    """
    return pd.read_csv(path("galton"))


def digits() -> pd.DataFrame:
    """1,797 handwritten digits: 8 × 8 pixels from 0 to 16, and the digit in the last column.

    Alpaydin and Kaynak 1998. CC BY 4.0.
    """
    return pd.read_csv(path("digits"))


def camera() -> Array:
    """A 256 × 256 photograph, with gray levels from 0 to 255.

    Lav Varshney. CC0.
    """
    return np.rint(255 * imread(_FOLDER / "camera.png")).astype(float)


def wine() -> pd.DataFrame:
    """Thirteen chemical measurements of 178 wines from three cultivars.

    Forina and others; donated by Aeberhard. CC BY 4.0.
    """
    return pd.read_csv(path("wine"))


def statecrime() -> pd.DataFrame:
    """Crime and social statistics for 2009 of the 50 US states and DC, indexed by state.

    Statistical Abstract of the United States. Public domain.
    """
    return pd.read_csv(path("statecrime"), index_col="state")


def tecator() -> pd.DataFrame:
    """Absorbance of 215 meat samples in 100 channels, 850 to 1050 nm; water, fat and protein in %.

    Recorded on a Tecator Infratec Food and Feed Analyzer. Public domain, with a permission note.
    """
    return pd.read_csv(path("tecator"))


def elnino() -> pd.DataFrame:
    """Monthly sea surface temperature in °C in the Niño 1+2 region, indexed by year, 1950 to 2010.

    NOAA. Public domain.
    """
    return pd.read_csv(path("elnino"), index_col="year")


def fertility() -> pd.DataFrame:
    """Births per woman from 1960 to 2011, with gaps, for 206 countries and four groups of them.

    World Bank, World Development Indicators.
    """
    return pd.read_csv(path("fertility"), index_col="country").drop(columns="code")


def hbk() -> pd.DataFrame:
    """75 made rows of four features, numbered from 1. The first 14 are outliers.

    Hawkins, Bradu and Kass 1984.
    """
    return pd.read_csv(path("hbk"), index_col="row")


def pitprops() -> pd.DataFrame:
    """The correlation matrix of 13 measurements of 180 wooden props for mines.

    Jeffers 1967.
    """
    return pd.read_csv(path("pitprops"), index_col="feature")


def hair_eyes() -> pd.DataFrame:
    """592 students, counted by the colors of their hair and of their eyes.

    Snee 1974.
    """
    return pd.read_csv(path("hair_eyes"), index_col="hair")


def nine_points() -> Array:
    """The book's exact example: nine points in space whose covariance has eigenvalues 10, 1, 1.

    >>> np.cov(nine_points(), rowvar=False)
    array([[5., 2., 4.],
           [2., 2., 2.],
           [4., 2., 5.]])
    """
    half = np.array([[4, 2, 4], [2, 0, 0], [0, 2, 0], [0, 0, 2]])
    return np.vstack([[0, 0, 0], half, -half])


def seven_points() -> Array:
    """An exact example without ties: its covariance has eigenvalues 27, 12 and 3."""
    half = np.array([[6, 3, 6], [4, -4, -2], [1, 2, -2]])
    return np.vstack([[0, 0, 0], half, -half])


def benchmark() -> dict[str, pd.DataFrame]:
    """The tables of timings that ``make bench`` last wrote."""
    results = json.loads((_FOLDER / "benchmark.json").read_text(encoding="utf-8"))
    return {name: pd.DataFrame(rows) for name, rows in results.items()}
