"""Arrays and stored rows, as users have them."""

import pickle
import tempfile
import tracemalloc
from collections import Counter

import dask.array
import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from numpy.testing import assert_allclose, assert_array_equal

import icalib
from generated import Sliceable, mixture, regimes


def peak_bytes(work):
    """The most that Python and NumPy, but not the library, allocate during `work`."""
    work()  # so that imports on first use are not counted
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def mapped(values, folder):
    np.save(folder / "values.npy", values)
    return np.load(folder / "values.npy", mmap_mode="r")


def in_hdf5(values, folder):
    return h5py.File(folder / "values.h5", "w").create_dataset("values", data=values, chunks=True)


def in_zarr(values, folder):
    return zarr.create_array(folder / "values.zarr", data=values, chunks=(7000, 2))


LAYOUTS = {
    "columns": lambda X, _: np.asfortranarray(X),
    "reversed": lambda X, _: X[::-1, ::-1].copy()[::-1, ::-1],
    "spaced": lambda X, _: X.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "frame": lambda X, _: pd.DataFrame(X),
    "memmap": mapped,
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_answer_without_a_copy(layout, dtype, tmp_path):
    X = mixture(50_000)[0].astype(dtype)
    expected = icalib.FastICA(random_state=0).fit(X)
    values, ica = LAYOUTS[layout](X, tmp_path), icalib.FastICA(random_state=0)
    assert peak_bytes(lambda: ica.fit(values)) < X.nbytes / 4
    assert_array_equal(ica.components_, expected.components_)
    sources = ica.transform(values)
    assert sources.dtype == ica.components_.dtype == dtype
    assert_allclose(sources, expected.transform(X), rtol=1e-6, atol=1e-12)
    assert_array_equal(values, X)


def packed(X):
    records = np.zeros(len(X), [("tag", "u1"), ("values", "f8", 4)])
    records["values"] = X
    return records["values"]


@pytest.mark.parametrize(
    "convert",
    [
        packed,
        np.ndarray.tolist,
        np.ma.asarray,
        lambda X: X.astype(">f8"),
        lambda X: X.astype(np.int16),
        lambda X: pd.DataFrame(X).convert_dtypes(),
    ],
)
def test_values_that_need_converting_give_the_same_answer(convert):
    X = np.round(100 * mixture()[0])
    assert_array_equal(
        icalib.FastICA(random_state=0).fit_transform(convert(X)),
        icalib.FastICA(random_state=0).fit_transform(X),
    )


def test_a_bad_or_masked_cell_is_named():
    X = np.ma.asarray(mixture()[0])
    X[812, 3] = np.ma.masked
    with pytest.raises(ValueError, match=r"x\[812, 3\] is NaN"):
        icalib.FastICA().fit(X)


@pytest.mark.parametrize("by_weight", [False, True])
def test_skipped_rows_get_nan_and_no_label(by_weight):
    X, y, labels = regimes()
    X[3, 1], y[7, 0] = np.nan, np.inf
    good = ~np.isin(np.arange(len(X)), [3, 7])
    ica = icalib.LocalICA(options=None if by_weight else {"missing": "drop"})
    sources = ica.fit_transform(X, y, good if by_weight else None)
    assert np.isnan(sources[~good]).all()
    assert_array_equal(sources[good], ica.transform(X[good]))
    assert_array_equal(ica.labels_, np.where(good, labels, -1))


def test_results_can_go_to_the_callers_memory(tmp_path):
    X, _ = mixture()
    model = icalib.fit("fastica", X)
    out = np.memmap(tmp_path / "sources", np.float64, "w+", shape=X.shape)
    assert model.transform(X, out=out) is out
    assert_array_equal(out, model.transform(X))
    with pytest.raises(ValueError, match="overlaps"):
        model.transform(X, out=X[::-1])
    with pytest.raises(ValueError, match="writable"):
        model.transform(X, out=mapped(X, tmp_path))
    expected = model.remove_components(X, [0, 2])
    model.remove_components(X, [0, 2], out=X)
    assert_array_equal(X, expected)


@pytest.mark.parametrize("memory_limit", [None, 0])
@pytest.mark.parametrize(
    "store", [mapped, in_hdf5, in_zarr, lambda X, folder: mapped(X.astype(np.int16), folder)]
)
def test_stored_rows_give_the_answer_of_rows_in_memory(store, memory_limit, tmp_path):
    X = np.round(100 * mixture(20_000)[0])
    stored = store(X, tmp_path)
    ica = icalib.FastICA(options={"memory_limit": memory_limit})
    assert_allclose(ica.fit_transform(stored), icalib.FastICA().fit_transform(X), atol=1e-3)
    assert_allclose(ica.correlations(stored), ica.correlations(X), atol=1e-12)


def test_stored_rows_are_never_loaded_whole():
    X, _ = mixture(1_000_000)
    stored, ica = Sliceable(X), icalib.FastICA(options={"memory_limit": 1e6})
    assert peak_bytes(lambda: ica.fit(stored)) < X.nbytes / 4
    assert stored.longest < len(X) / 4
    assert_allclose(ica.components_, icalib.FastICA().fit(X).components_, atol=1e-4)
    X[900_000, 2] = np.nan
    with pytest.raises(ValueError, match=r"x\[900000, 2\] is NaN"):
        ica.transform(stored)


def test_criteria_and_weights_may_be_stored_and_of_other_types():
    X, y, _ = regimes()
    X, y, weights = X.astype(np.float32), y[:, 0], np.arange(len(X)) % 5
    stored = icalib.LocalICA().fit(Sliceable(X), Sliceable(y), Sliceable(weights))
    expected = icalib.LocalICA().fit(X, y, weights)
    assert_allclose(stored.predict(X), expected.predict(X), atol=1e-5)


def test_a_readers_exception_reaches_the_caller():
    class Failing(Sliceable):
        def __getitem__(self, rows):
            if self.reads:
                raise OSError("the disk is gone")
            return super().__getitem__(rows)

    X, _ = mixture()
    with pytest.raises(OSError, match="the disk is gone"):
        icalib.FastICA().fit(Failing(X))
    assert icalib.FastICA().fit(X).converged_


def test_a_store_shorter_than_it_claims_is_refused():
    stored = Sliceable(mixture()[0])
    stored.shape = (2001, 4)
    with pytest.raises(ValueError, match=r"X\[0:2001\] has the shape \(2000, 4\)"):
        icalib.FastICA().fit(stored)


@pytest.mark.parametrize(
    "store", [lambda X, _: X, lambda X, _: Sliceable(X), mapped], ids=["limit", "slices", "memmap"]
)
def test_labels_are_those_of_the_rows_as_they_were_fitted(store, tmp_path):
    X, _, labels = regimes()
    limit = {"memory_limit": 2**30}
    fitted = icalib.FuzzyCVarieties(2, 0, options=limit).fit(store(X, tmp_path))
    X[:] = 0
    np.save(tmp_path / "values.npy", X)
    assert_array_equal(fitted.labels_, labels)
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).labels_, labels)


def test_many_memberships_of_stored_rows_stay_out_of_memory_and_of_pickles():
    X, _, labels = regimes(1_000_000)
    fitted = icalib.FuzzyCVarieties(2, 0, n_init=1, tol=1e-2)
    assert peak_bytes(lambda: fitted.fit(Sliceable(X))) < X.nbytes / 4
    X[:] = 0
    pickled = pickle.dumps(fitted)
    assert len(pickled) < 10_000
    assert_array_equal(fitted.labels_, labels)
    with pytest.raises(AttributeError, match=r"call memberships\(X, y\)"):
        _ = pickle.loads(pickled).memberships_


def test_a_fit_survives_having_no_room_for_its_memberships(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    X, _, labels = regimes(300_000)
    with pytest.warns(icalib.ICAWarning, match="labels_ are left out"):
        fitted = icalib.FuzzyCVarieties(2, 0, n_init=1, tol=1e-2).fit(Sliceable(X))
    assert not hasattr(fitted, "labels_")
    assert_array_equal(fitted.predict(X), labels)


def counted(values, chunks):
    """A Dask array, and how often each of its chunks has been computed."""
    counts = Counter()

    def count(block, block_id):
        counts[block_id] += 1
        return block

    lazy = dask.array.from_array(values, chunks, name=False)
    return lazy.map_blocks(count, meta=np.empty((0,) * values.ndim)), counts


@pytest.mark.parametrize(
    "chunks", [(200_000, 4), ((1000, 250_000, 7, 0, 148_993), (3, 1)), (30_000, 4)], ids=str
)
def test_a_dask_chunk_is_computed_once_a_pass(chunks):
    X, y, _ = regimes(400_000)
    (lazy_X, x_counts), (lazy_y, y_counts) = counted(X, chunks), counted(y[:, 0], 270_001)
    plain, estimator = Sliceable(X), icalib.RegressionPCA(options={"memory_limit": 0})
    expected = estimator.fit(plain, y[:, 0]).coef_
    assert_allclose(estimator.fit(lazy_X, lazy_y).coef_, expected, atol=1e-12)
    assert max(x_counts.values()) == max(y_counts.values()) == plain.passes
    x_counts.clear()
    assert_allclose(estimator.predict(lazy_X), estimator.predict(X))
    assert set(x_counts.values()) == {1}


def test_a_dask_array_is_never_loaded_whole():
    X, _ = mixture(1_000_000)
    lazy = dask.array.from_array(X, (100_000, 4), name=False) + 1
    assert peak_bytes(lambda: icalib.Whitening().fit(lazy)) < X.nbytes / 2
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        icalib.Whitening().fit(lazy[lazy[:, 0] > 0])


def test_every_method_gives_nan_for_the_rows_that_it_may_skip():
    X, y, labels = regimes()
    fitted = icalib.LocalICA(options={"missing": "drop"}).fit(X, y)
    gappy, good = X.copy(), np.arange(len(X)) % 7 != 3
    gappy[~good, 1], gappy[3, 1] = np.nan, np.inf
    for method in (
        fitted.transform,
        fitted.predict,
        fitted.memberships,
        lambda X: fitted.predict(Sliceable(X)),
        lambda X: fitted.remove_components(X, 0, cluster=1),
        lambda X: fitted.inverse_transform(X[:, :2], cluster=1),
    ):
        assert np.isnan(method(gappy)[~good]).all()
        assert_array_equal(method(gappy)[good], method(X)[good])
    assert fitted.score(gappy, y) == fitted.score(X[good], y[good])
    assert_allclose(fitted.correlations(gappy, y), fitted.correlations(X[good], y[good]))
    means = icalib.FuzzyCVarieties(2, 0, options={"missing": "drop"}).fit(gappy)
    assert_array_equal(means.predict(gappy), np.where(good, labels, -1))
    with pytest.raises(ValueError, match=r"x\[3, 1\]"):
        fitted.set_params(options=None).predict(gappy)
