import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn import decomposition
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

import pcalib
from pcalib import datasets
from pcalib.sklearn import PCA
from tests.truth import exact_pca

IRIS = datasets.iris().drop(columns="species")


@checks.parametrize_with_checks([PCA(), PCA(1, scale=True, whiten=True)])
def test_the_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        checks.check_dataframe_column_names_consistency,
        checks.check_get_feature_names_out_error,
        checks.check_global_output_transform_pandas,
        checks.check_global_set_output_transform_polars,
        checks.check_param_validation,
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
        checks.check_set_output_transform_polars,
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
    ],
)
def test_the_checks_outside_check_estimator(check):
    check("PCA", PCA())


@pytest.mark.parametrize("k", [None, 0, 2, 0.95, "mle"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_attributes_and_methods_are_scikit_learns(k, dtype):
    X = IRIS.astype(dtype)
    ours, theirs = PCA(k).fit(X), decomposition.PCA(k, svd_solver="full").fit(X)
    assert ours.get_params().keys() == theirs.get_params().keys() | {"scale"}
    pairs = [
        (getattr(ours, name), value) for name, value in vars(theirs).items() if name.endswith("_")
    ]
    for method in ("transform", "score_samples"):
        pairs.append((getattr(ours, method)(X), getattr(theirs, method)(X)))
    for method in ("get_covariance", "get_precision", "get_feature_names_out"):
        pairs.append((getattr(ours, method)(), getattr(theirs, method)()))
    if k != 0:
        pairs.append(tuple(each.inverse_transform(theirs.transform(X)) for each in (ours, theirs)))
    for mine, expected in pairs:
        assert np.shape(mine) == np.shape(expected)
        if np.asarray(expected).dtype == object:
            assert list(mine) == list(expected)
        else:
            assert_allclose(mine, expected, atol=1e-3 if dtype == np.float32 else 1e-10)
    assert ours.components_.dtype == ours.transform(X).dtype == dtype


@pytest.mark.parametrize("solver", ["auto", "full", "covariance_eigh", "arpack", "randomized"])
def test_every_solver_meets_the_contract(base, solver):
    model = PCA(2, svd_solver=solver, iterated_power=0, tol=0.5, n_oversamples=1).fit(base + 1e8)
    assert_allclose(model.explained_variance_, exact_pca(base + 1e8)[1][:2], rtol=1e-8)


@pytest.mark.parametrize(("shape", "k"), [((50, 6), 2), ((10, 30), 3), ((50, 6), 6)])
@pytest.mark.parametrize("scale", [False, True])
def test_the_model_ignores_whitening_and_keeps_the_total_variance(rng, shape, k, scale):
    X = rng.normal(size=shape) * np.arange(1, shape[1] + 1)
    model = PCA(k, whiten=True, scale=scale).fit(X)
    C, units = model.get_covariance(), X.var(axis=0, ddof=1) if scale else 1
    assert_allclose(np.sum(C.diagonal() / units), np.sum(X.var(axis=0, ddof=1) / units))
    assert_allclose(model.score_samples(X), stats.multivariate_normal(X.mean(axis=0), C).logpdf(X))
    assert_allclose(model.get_precision() @ C, np.eye(len(C)), atol=1e-10)


def test_partial_fit_gives_one_fit_even_after_fit(base):
    X, streamed = base + 1.7e9, PCA(2).partial_fit(base[:1] + 1.7e9)
    with pytest.raises(NotFittedError):
        streamed.transform(X)
    for batch in np.split(X[1:], [1, 50, 51]):
        streamed.partial_fit(batch)
    for model in (
        pickle.loads(pickle.dumps(streamed)),
        streamed,
        PCA(2).fit(X[:70]).partial_fit(X[70:]),
    ):
        assert_allclose(model.transform(X), pcalib.pca(X, 2).transform(X), atol=1e-10)


def test_a_bad_batch_changes_nothing(base):
    model = PCA(2).partial_fit(base[:100])
    with pytest.raises(ValueError, match="NaN"):
        model.partial_fit(base[100:] * np.nan)
    assert_allclose(model.partial_fit(base[100:]).components_, PCA(2).fit(base).components_)


def test_partial_fit_does_not_silently_forget_a_wide_fit(rng):
    with pytest.raises(ValueError, match="first batch to partial_fit"):
        PCA(2).fit(rng.normal(size=(5, 9))).partial_fit(rng.normal(size=(5, 9)))


def test_edited_attributes_are_used(base):
    model = PCA(2).fit(base)
    model.components_[0] *= -1
    model.mean_ = np.zeros(3)
    assert_allclose(model.transform(base), base @ model.components_.T)


def test_frames_keep_their_labels_and_long_integers(base):
    X = pd.DataFrame({5: np.arange(200) + 17 * 10**17, 2: base[:, 0]})
    small = np.column_stack([np.arange(200), base[:, 0]])
    assert_allclose(PCA().fit(X).transform(X[[2, 5]]), PCA().fit_transform(small), atol=1e-9)


def test_sparse_and_constant_input(rng):
    X = sparse.random_array((40, 12), density=0.1, random_state=rng)
    assert_allclose(PCA(0.9).fit_transform(X), PCA(0.9).fit_transform(X.toarray()), atol=1e-12)
    assert not PCA(2).fit_transform(np.ones((5, 3))).any()


def test_a_grid_search_chooses_what_scikit_learn_chooses():
    searches = [
        GridSearchCV(make_pipeline(each(), LogisticRegression()), {"pca__n_components": [1, 2, 3]})
        for each in (PCA, decomposition.PCA)
    ]
    ours, theirs = (search.fit(IRIS, datasets.iris()["species"]).cv_results_ for search in searches)
    assert_allclose(ours["mean_test_score"], theirs["mean_test_score"])


def test_without_scikit_learn_the_import_says_what_to_install():
    program = "import sys; sys.modules['sklearn'] = None; import pcalib.sklearn"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install -U scikit-learn" in result.stderr


#: scikit-learn's own tests that must fail, each for a difference in book/sklearn.md.
DELIBERATE = {
    "test_n_components_mle_error",  # a restriction of two solvers
    "test_n_components_none",  # ARPACK keeps one component fewer
    "test_pca_n_components_mostly_explained_variance_ratio",  # a share that is met exactly
    "test_pca_score",  # whitening changes the likelihood
    "test_pca_svd_solver_auto",  # a private attribute
    "test_pca_validation",  # ARPACK's limits, and the solver's name in a message
    "test_sparse_pca_solver_error",  # a restriction of two solvers
}


def test_scikit_learns_own_tests_pass_but_for_the_deliberate_differences(tmp_path):
    program = (
        "import pytest, pcalib.sklearn, sklearn.decomposition as module;"
        "module.PCA = pcalib.sklearn.PCA;"
        "pytest.main(['--pyargs', 'sklearn.decomposition.tests.test_pca', '-q', '--tb=no',"
        " '-rfE', '-p', 'no:cacheprovider'])"
    )
    report = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert set(re.findall(r"^(?:FAILED|ERROR) \S*::(\w+)", report, re.MULTILINE)) == DELIBERATE
    assert int(re.search(r"(\d+) passed", report)[1]) > 300


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, lambda X: X.astype(object)])
def test_the_likelihood_of_long_integers(rng, convert):
    small = rng.integers(0, 100, size=(200, 3))
    X = convert(small + 17 * 10**17)
    assert PCA(1).fit(X).score(X) == pytest.approx(PCA(1).fit(small).score(small))


@pytest.mark.parametrize("k", [2, 3])
def test_precision_beside_a_timestamp(rng, k):
    X = np.column_stack([1.7e12 + rng.uniform(0, 3e10, 500), rng.normal(size=(500, 2)) * [5, 1]])
    spreads = np.outer(*[X.std(axis=0, ddof=1)] * 2)
    assert_allclose(
        PCA(k).fit(X).get_precision() * spreads, np.linalg.inv(np.corrcoef(X.T)), atol=1e-6
    )


def test_a_stream_keeps_edits_and_the_parameters_it_was_fitted_with(base):
    model = PCA(2).partial_fit(base).set_params(n_components=1, scale=True)
    model.components_ = -PCA(2).fit(base).components_
    assert_allclose(model.transform(base), -PCA(2).fit_transform(base), atol=1e-12)


def test_a_small_noise_variance_in_float32(rng):
    X = rng.integers(0, 2, (40_000, 2)) @ rng.normal(size=(2, 40))
    X = (X + 0.004 * rng.normal(size=X.shape)).astype(np.float32)
    truth = np.linalg.eigvalsh(np.cov(X.astype(float).T))[:-2].mean()
    assert PCA(2).fit(X).noise_variance_ == pytest.approx(truth, rel=1e-5)


def test_the_noise_of_a_huge_sparse_table_beside_one_loud_column(rng):
    quiet = sparse.random_array((60_000, 100_000), density=2e-5, format="csr", random_state=rng)
    X = sparse.hstack([quiet, 1e6 * rng.normal(size=(60_000, 1))]).tocsr()
    left = (quiet.power(2).sum() - 60_000 * np.sum(quiet.mean(axis=0) ** 2)) / 59_999
    assert PCA(1).fit(X).noise_variance_ == pytest.approx(left / 100_000, rel=1e-4)


def test_numbers_as_strings_and_small_types_are_read_as_scikit_learn_does(base):
    assert_allclose(PCA(2).fit_transform(base.astype(str)), PCA(2).fit_transform(base))
    mixed = pd.DataFrame(base).astype({0: "float32", 1: "float32", 2: "int8"})
    assert PCA(2).fit_transform(mixed).dtype == decomposition.PCA(2).fit_transform(mixed).dtype


def test_it_is_an_instance_of_scikit_learns_class_and_pickles_as_small(rng):
    X = rng.normal(size=(900, 300))
    ours, theirs = PCA(5).fit(X), decomposition.PCA(5).fit(X)
    assert isinstance(ours, decomposition.PCA)
    assert len(pickle.dumps(ours)) < 1.6 * len(pickle.dumps(theirs))
    with pytest.raises(ValueError, match="first batch to partial_fit"):
        pickle.loads(pickle.dumps(ours)).partial_fit(X)
    assert ours.partial_fit(X).n_samples_seen_ == 1800


@pytest.mark.parametrize("wrong", [{"n_components": [1]}, {"n_components": 2.0}, {"whiten": 1.0}])
def test_a_remembered_check_lets_no_wrong_parameter_through(base, wrong):
    PCA(2, whiten=True).fit(base)
    with pytest.raises(ValueError, match=next(iter(wrong))):
        PCA(**{"n_components": 2, "whiten": True} | wrong).fit(base)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.int64])
def test_whole_numbers_are_read_as_scikit_learn_does(rng, dtype):
    X = rng.poisson([0.5, 1, 2, 3], size=(40, 4)).astype(dtype)
    ours, theirs = PCA(2).fit(X), decomposition.PCA(2).fit(X)
    for method, rows in [("transform", X), ("score_samples", X), ("inverse_transform", X[:, :2])]:
        expected = getattr(theirs, method)(rows)
        assert_allclose(getattr(ours, method)(rows), expected, atol=1e-10, strict=True)


def test_editing_the_components_changes_no_earlier_view(base):
    model = PCA(2).fit(base)
    view, before = model._view(), model.components_.copy()
    model.components_ *= -1
    assert_allclose(view.fit.directions.T, before)


@pytest.mark.parametrize("options", [{}, {"whiten": True}, {"scale": True}])
@pytest.mark.parametrize(
    "convert",
    [
        np.float32,
        np.ndarray.tolist,
        pd.DataFrame,
        pl.DataFrame,
        lambda X: sparse.csr_array(X * (X > 40)),
        lambda X: X + 17 * 10**17,
        lambda X: [[17 * 10**17 + a, b / 2, c] for a, b, c in X.tolist()],
    ],
)
def test_fit_transform_is_fit_and_then_transform(rng, convert, options):
    X = convert(rng.integers(0, 50, size=(60, 3)))
    expected = PCA(2, **options).fit(X).transform(X)
    assert_allclose(PCA(2, **options).fit_transform(X), expected, atol=1e-12, strict=True)


def test_a_list_keeps_long_integers_beside_floats(base):
    small = np.column_stack([np.arange(200), base[:, 0]])
    rows = [[17 * 10**17 + int(a), b] for a, b in small.tolist()]
    assert_allclose(PCA().fit_transform(rows), PCA().fit_transform(small), atol=1e-9)
