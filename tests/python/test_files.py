"""Model files, within Python and between languages."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import icalib
from generated import mixture, regimes


@pytest.mark.parametrize(
    "estimator",
    [
        icalib.FastICA(3, fun="exp", fun_args=None, options={"memory_limit": np.int64(0)}),
        icalib.Infomax(tol=1e-4),
        icalib.NonlinearPCA(2),
        icalib.Whitening(method="zca"),
        icalib.RegressionPCA(),
        icalib.FuzzyCVarieties(2, 0, fuzzifier=2.0),
        icalib.LocalRegressionPCA(alpha=0.4),
        icalib.ResidualPCA(),
        icalib.LocalICA(degree=3),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
@pytest.mark.filterwarnings("ignore::icalib.ICAWarning")
def test_a_saved_estimator_comes_back_whole(estimator, tmp_path):
    X, y, _ = regimes()
    X, y = pd.DataFrame(X, columns=["a", "größe", "c", "d"], dtype=np.float32), y[:, 0]
    sources = estimator.fit_transform(X, y)
    estimator.save(tmp_path / "model.ica")
    loaded = icalib.load(tmp_path / "model.ica")
    assert type(loaded) is type(estimator)
    assert loaded.get_params() == estimator.get_params()
    assert list(loaded.feature_names_in_) == list(X)
    assert_array_equal(loaded.transform(X, y), sources, strict=True)
    assert_array_equal(loaded.components_, estimator.components_, strict=True)
    if hasattr(estimator, "predict"):
        assert_array_equal(loaded.predict(X), estimator.predict(X), strict=True)


def test_a_file_without_our_metadata_opens_as_the_estimator_of_its_stages(tmp_path):
    X, y, _ = regimes()
    model = icalib.fit(["rpca", "infomax"], X, y)
    model.save(tmp_path / "model.ica")
    loaded = icalib.load(tmp_path / "model.ica")
    assert repr(loaded) == "LocalICA(n_clusters=1, rotation='infomax')"
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_bad_files_and_paths_are_named(tmp_path):
    ica, path = icalib.FastICA().fit(mixture()[0]), tmp_path / "model.ica"
    with pytest.raises(FileNotFoundError, match=r"model\.ica"):
        icalib.load(path)
    with pytest.raises(ValueError, match="null character"):
        ica.save(f"{path}\0.old")
    path.write_bytes(ica.model_.to_bytes()[:-9])
    with pytest.raises(ValueError, match=r"damaged|truncated|cut short"):
        icalib.load(path)
    ica.model_.with_metadata("icalib.estimator", b"[1]").save(path)
    with pytest.raises(ValueError, match=r"metadata .* is damaged"):
        icalib.load(path)
