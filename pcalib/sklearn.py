"""A drop-in replacement for ``sklearn.decomposition.PCA``."""

from functools import lru_cache
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from pcalib.core import (
    RESOLVED,
    Array,
    Decomposition,
    Features,
    Moments,
    Table,
    Treatment,
    decompose,
    frames,
    integers,
    moments_of,
    read_scores,
    read_table,
    readable,
    require_samples,
    versioned,
)
from pcalib.family import View
from pcalib.probabilistic.estimation import model_of
from pcalib.probabilistic.model import Model
from pcalib.probabilistic.noise import leftover_variance
from pcalib.selection.evidence import log_evidence

try:
    from sklearn import decomposition
    from sklearn.utils import check_array
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "pcalib.sklearn needs scikit-learn 1.9.1 or newer. Run: pip install -U scikit-learn"
    ) from error

_CHECKS = {
    "accept_sparse": ("csr", "csc"),
    "ensure_all_finite": False,
    # Any other type becomes the first.
    "dtype": (np.float64, np.float32, np.int64, np.uint64, np.int32, np.uint8, np.bool_),
}
#: Up to so many features, fit keeps the scatter matrix, so that partial_fit can go on.
_MOST_FEATURES_KEPT = 500
_SOLVED = (
    "components_", "explained_variance_", "explained_variance_ratio_", "singular_values_",
    "noise_variance_", "mean_", "scale_", "n_components_", "n_samples_",
)  # fmt: skip


class PCA(decomposition.PCA):
    """scikit-learn's ``PCA``, with its parameters, attributes and methods, computed by pcalib.

    It adds ``scale``, which standardizes the columns and stores the divisors in ``scale_``, and
    :meth:`partial_fit`. The solver and its tuning parameters are checked, and then ignored.

    >>> PCA(1).fit([[2, 1], [-2, -1], [1, 2], [-1, -2]]).explained_variance_ratio_.round(6)
    array([0.9])
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **decomposition.PCA._parameter_constraints,
        "scale": ["boolean"],
    }
    _moments: Any

    def __init__(
        self,
        n_components: Any = None,
        *,
        copy: bool = True,
        whiten: bool = False,
        svd_solver: str = "auto",
        tol: float = 0.0,
        iterated_power: int | str = "auto",
        n_oversamples: int = 10,
        power_iteration_normalizer: str = "auto",
        random_state: Any = None,
        scale: bool = False,
    ) -> None:
        self.n_components = n_components
        self.copy = copy
        self.whiten = whiten
        self.svd_solver = svd_solver
        self.tol = tol
        self.iterated_power = iterated_power
        self.n_oversamples = n_oversamples
        self.power_iteration_normalizer = power_iteration_normalizer
        self.random_state = random_state
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> PCA:
        """Find the components of ``X``."""
        self._fit_to(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Find the components of ``X``, and give its scores."""
        table = self._fit_to(X)
        features, V, variances = self._fitted()
        return self._typed(features.scores(table, V, variances if self.whiten else None), table)

    def partial_fit(self, X: Any, y: Any = None) -> PCA:
        """Add a batch of any size. The components appear once there are enough rows for them."""
        self._check_parameters()
        first = not hasattr(self, "_moments")
        X = self._read(X, reset=first)
        earlier: Any = 0 if first else self._moments
        if earlier is None:
            raise ValueError(
                "No moments were kept to add to. Pass the first batch to partial_fit, not to fit."
            )
        total = earlier + Moments.of(X)
        k, d = self.n_components, X.shape[1]
        _require_at_most(k, d)
        for name in _SOLVED:
            self.__dict__.pop(name, None)
        self._moments, self.n_samples_seen_, self._is_stream = total, total.rows, True
        enough = total.rows >= max(2, d if k == "mle" else k if isinstance(k, Integral) else 0)
        self._unsolved: Any = (k, self.scale) if enough else None
        return self

    def __getattr__(self, name: str) -> Any:
        # A stream is solved when a result is first asked for, and not after every batch.
        if name in _SOLVED and vars(self).get("_unsolved"):
            edited = {each: value for each, value in vars(self).items() if each in _SOLVED}
            self._solve(self._moments, *self._unsolved)
            self.__dict__.update(edited)
        return object.__getattribute__(self, name)

    def transform(self, X: Any) -> Any:
        """The scores of ``X``."""
        features, V, variances = self._fitted()
        table = features.read(self._read(X, reset=False))
        return self._typed(features.scores(table, V, variances if self.whiten else None), table)

    def inverse_transform(self, X: Any) -> Array:
        """The points that have the scores ``X``."""
        (features, V, variances), one_row = self._fitted(), np.ndim(X) == 1
        rows = np.atleast_2d(X) if one_row else X
        if not _is_plain(rows):
            rows = check_array(rows, accept_sparse=True, ensure_min_features=0)
        Z = read_scores(rows, V.shape[1]).dense() if rows.shape[1] else rows
        points = features.points(Z, V * np.sqrt(variances) if self.whiten else V)
        if rows.dtype == self.components_.dtype == np.float32:
            points = points.astype(np.float32)
        return points[0] if one_row else points

    def get_covariance(self) -> Array:
        """The covariance matrix of the probabilistic model, in the original units."""
        return model_of(*self._fitted(), self.noise_variance_).covariance().astype(self.mean_.dtype)

    def get_precision(self) -> Array:
        """The inverse of :meth:`get_covariance`."""
        model = self._density()
        if model is None:
            raise np.linalg.LinAlgError("The covariance matrix is singular. Keep fewer components.")
        return model.precision().astype(self.mean_.dtype)

    def score_samples(self, X: Any) -> Array:
        """Each row's log-likelihood; -inf if the covariance matrix is singular."""
        model, X = self._density(), self._read(X, reset=False)
        table = read_table(X)
        table.require_finite()  # The model would take a gap for a missing value.
        scores = np.full(X.shape[0], -np.inf) if model is None else model.log_likelihood(X)
        return self._typed(scores, table)

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of :meth:`score_samples`."""
        return float(np.mean(self.score_samples(X), dtype=float))

    def __getstate__(self) -> dict[str, Any]:
        state = versioned(super().__getstate__())
        if not state.get("_is_stream", True):
            state["_moments"] = None  # They can be many times the size of the model.
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(readable(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "components_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.sparse, tags.array_api_support = True, False
        return tags

    def _check_parameters(self) -> None:
        parameters = {name: getattr(self, name) for name in PCA._parameter_constraints}
        try:
            _check_once(**parameters)
        except TypeError:  # Some value cannot be remembered, or is wrong.
            _check_once.__wrapped__(**parameters)

    def _fit_to(self, X: Any) -> Table:
        self._check_parameters()
        X = self._read(X, reset=True, ensure_min_samples=2)
        table = read_table(X)
        require_samples(table)
        self._moments = self._solve(table, self.n_components, self.scale, X)
        self.n_samples_seen_, self._is_stream = table.rows, False
        return table

    def _read(self, X: Any, reset: bool, **checks: Any) -> Any:
        if isinstance(X, list) and _are_exact(values := np.asarray(X)):
            X = values
        if self._needs_no_check(X, reset):
            if reset:
                self.n_features_in_, self._labels = X.shape[1], None
            return X
        frame = frames.as_frame(X)
        if frame is None or not frames.all_numeric(frame):
            values = validate_data(self, X, reset=reset, **_CHECKS, **checks)
            if reset:
                self._labels = None
            # Masks must be seen, and Python's integers may be too long for the checked array.
            listed = isinstance(X, list) or getattr(X, "dtype", None) == np.dtype(object)
            long = listed and integers.long_bases(values, None).any()
            return X if np.ma.is_masked(X) else np.asarray(X, dtype=object) if long else values
        # One array for the whole frame would round long integers, and forget each column's type.
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self._labels = tuple(frame.columns)
        # scikit-learn checks only labels that are strings.
        known = getattr(self, "_labels", None) or ()
        return frames.select(frame, known) if set(known) == set(frame.columns) else frame

    def _needs_no_check(self, X: Any, reset: bool) -> bool:
        if not _is_plain(X) or "feature_names_in_" in vars(self):
            return False
        return X.shape[0] > 1 if reset else X.shape[1] == vars(self).get("n_features_in_")

    def _solve(self, data: Table | Moments, wanted: Any, scale: bool, X: Any = None) -> Any:
        """Set the fitted attributes, and return the moments that partial_fit could add to."""
        n, d, how = data.rows, len(data.epsilon), Treatment(scale=scale)
        if wanted == "mle" and n < d:
            raise ValueError("n_components='mle' is only supported if n_samples >= n_features")
        _require_at_most(wanted, every := min(n, d))
        fit, sums = decompose(data, every if wanted in (None, "mle") else wanted or 1, how)
        k, total = 0 if wanted == 0 else len(fit.variances), fit.total_variance
        if wanted == "mle" and d > 1:
            k = 1 + int(np.argmax(log_evidence(fit.variances, n)[1:]))
        if X is None and total - fit.variances.sum() < RESOLVED * total:
            fit, _ = decompose(data, every, how)  # The difference has too few digits.
        left = fit.variances[k:].sum()
        if len(fit.variances) < every:
            left += total - fit.variances.sum() if X is None else leftover_variance(fit, X)

        dtype = _float_type(data)
        self.n_samples_, self.n_components_, self._unsolved = n, k, None
        self.components_ = np.array(fit.directions[:, :k].T, dtype, order="C")
        self.explained_variance_ = fit.variances[:k].astype(dtype)
        self.explained_variance_ratio_ = np.asarray(fit.variances[:k] / (total or 1), dtype)
        self.singular_values_ = fit.singular_values[:k].astype(dtype)
        self.noise_variance_ = dtype(left / max(d - k, 1))
        self.mean_ = fit.mean.astype(dtype)
        self.scale_ = fit.scale.astype(dtype) if scale else None
        self._exact_mean = np.asarray(fit.mean, dtype), fit.mean, fit.mean_remainder
        self._feature_variances = fit.feature_variances
        if isinstance(data, Table) and sums and sums.scatter is not None:
            return moments_of(data, sums) if d <= _MOST_FEATURES_KEPT else None
        return None

    def _require_fit(self) -> None:
        if "components_" not in vars(self):
            check_is_fitted(self)

    def _fitted(self) -> tuple[Features, Array, Array]:
        """Features, directions and variances. Programs edit the attributes, say to flip signs."""
        self._require_fit()
        mean, remainder = np.array(self.mean_, dtype=float), np.zeros(len(self.mean_))
        if hasattr(self, "_exact_mean") and np.array_equal(self._exact_mean[0], mean):
            _, mean, remainder = self._exact_mean
        scale, k = getattr(self, "scale_", None), len(self.components_)
        scale = np.ones(len(mean)) if scale is None else np.array(scale, dtype=float)
        variances = np.asarray(getattr(self, "explained_variance_", np.ones(k))[:k], dtype=float)
        features = Features(None, mean, remainder, scale, getattr(self, "_feature_variances", 0))
        return features, np.asarray(self.components_.T, dtype=float), variances

    def _view(self) -> View:
        (_, mean, remainder, scale, _), V, variances = self._fitted()
        if not hasattr(self, "_feature_variances"):
            raise ValueError("This model was stored without its features' variances. Fit it again.")
        parts = V.copy(), variances.copy(), self._feature_variances, mean, remainder, scale
        how = self.n_samples_, 1, True, self.scale_ is not None
        return View(Decomposition(*parts, *how, self._labels, "auto"))

    def _typed(self, result: Array, table: Table) -> Array:
        return result.astype(np.result_type(_float_type(table), self.components_), copy=False)

    def _density(self) -> Model | None:
        features, V, variances = self._fitted()
        # With every component kept, the last one plays the part of the noise.
        noise = variances[-1] if len(variances) == len(V) else self.noise_variance_
        return model_of(features, V, variances, float(noise)) if noise > 0 else None


@lru_cache(maxsize=64, typed=True)
def _check_once(**parameters: Any) -> None:
    """scikit-learn's check takes as long as a small fit. Unlike it, we allow the share 1.0."""
    if isinstance(share := parameters["n_components"], float | np.floating) and share == 1:
        parameters["n_components"] = None
    PCA(**parameters)._validate_params()


def _is_plain(X: Any) -> bool:
    """Whether X can skip scikit-learn's check, which on a small array outlasts the work."""
    if type(X) not in (np.ndarray, csr_array, csr_matrix) or X.ndim != 2 or X.size == 0:
        return False
    return X.dtype.kind in "biu" or X.dtype.char in "df"


def _are_exact(values: Array) -> bool:
    """Whether this array of a list of rows is sure to hold its numbers without rounding."""
    return values.dtype in (float, int) and bool(np.all(np.abs(values) < 2**52))


def _require_at_most(wanted: Any, most: int) -> None:
    if isinstance(wanted, Integral) and int(wanted) > most:
        raise ValueError(
            f"n_components={wanted} must be between 0 and min(n_samples, n_features)={most}"
        )


def _float_type(data: Table | Moments) -> Any:
    single = data.epsilon == np.finfo(np.float32).eps
    if isinstance(data, Moments) or data.frame is None or not single.any():
        return np.float32 if single.all() else np.float64
    types = set(frames.plain_types(data.frame))  # Short integers fit in float32 too.
    return np.float32 if types and np.result_type(*types) == np.float32 else np.float64
