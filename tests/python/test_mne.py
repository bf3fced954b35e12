"""icalib.mne.fit on a generated recording: EEG with blinks, magnetometers and an EOG channel."""

import matplotlib.pyplot as plt
import mne
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import icalib
from generated import like

EEG = ["Fp1", "Fp2", "F3", "F4", "C3", "C4", "O1", "O2"]
RATE = 100


@pytest.fixture
def raw():
    rng = np.random.default_rng(0)
    times = np.arange(120 * RATE) / RATE
    blinks = 12 * np.exp(-(((times % 3 - 1.5) / 0.08) ** 2))
    sources = np.vstack([blinks, rng.laplace(size=(10, len(times)))])
    mixing = rng.normal(size=(11, 11))
    mixing[:, 0] = [4, 4, 2, 2, 1, 1, 0, 0, 1, 0, 0]
    units = np.array([1e-5] * 8 + [1e-13] * 3 + [1e-5])[:, None]
    names = [*EEG, "MEG1", "MEG2", "MEG3", "EOG"]
    info = mne.create_info(names, RATE, ["eeg"] * 8 + ["mag"] * 3 + ["eog"])
    recording = mne.io.RawArray(units * np.vstack([mixing @ sources, blinks]), info)
    return recording.set_montage("biosemi64").filter(0.5, None, picks="all")


def blink_in(recording):
    """The largest correlation of a channel with the EOG."""
    return np.abs(np.corrcoef(recording.get_data())[-1, :-1]).max()


@pytest.mark.parametrize("method", ["fastica", "infomax", "amica"])
def test_mne_finds_removes_saves_and_reloads_the_blinks(raw, method, tmp_path):
    ica = icalib.mne.fit(raw, method=method)
    assert type(ica) is mne.preprocessing.ICA
    assert (ica.n_components_, ica.ch_names) == (11, raw.ch_names[:11])
    assert_allclose(ica.get_sources(raw).get_data().std(axis=1), 1)
    ica.exclude, _ = ica.find_bads_eog(raw, measure="correlation", threshold=0.9)
    assert len(ica.exclude) == 1
    cleaned = ica.apply(raw.copy())
    assert blink_in(raw) > 0.8
    assert blink_in(cleaned) < 0.05
    ica.save(tmp_path / "blinks-ica.fif")
    reloaded = mne.preprocessing.read_ica(tmp_path / "blinks-ica.fif")
    units = raw.get_data().std(axis=1, keepdims=True)
    assert_allclose(reloaded.apply(raw).get_data() / units, cleaned.get_data() / units, atol=1e-9)


@pytest.mark.parametrize("n_components", [None, 6, 0.9])
def test_the_decomposition_is_mnes_own(raw, n_components):
    theirs = mne.preprocessing.ICA(n_components, random_state=0, fit_params={"tol": 1e-14}).fit(raw)
    ours = icalib.mne.fit(raw, n_components, tol=1e-9)
    assert ours.n_components_ == theirs.n_components_
    assert_array_equal(ours.pre_whitener_, theirs.pre_whitener_)
    assert_allclose(ours.pca_explained_variance_, theirs.pca_explained_variance_, rtol=1e-3)
    expected, found = (ica.get_sources(raw).get_data()[:, :500] for ica in (theirs, ours))
    assert_allclose(like(expected, found), expected, atol=2e-3)


@pytest.mark.parametrize("projection", [False, True])
def test_an_average_reference_costs_one_component_and_apply_loses_nothing(raw, projection):
    raw.pick("eeg").set_eeg_reference(projection=projection).apply_proj()
    ica = icalib.mne.fit(raw)
    assert ica.n_components_ == 7
    assert_allclose(ica.pca_components_ @ ica.pca_components_.T, np.eye(8), atol=1e-10)
    assert_allclose(ica.apply(raw.copy()).get_data(), raw.get_data(), atol=1e-15)


def test_picks_bad_channels_and_annotations_are_honoured(raw):
    raw.info["bads"] = ["C3"]
    raw.set_annotations(mne.Annotations(10, 5, "bad_movement"))
    expected = icalib.mne.fit(raw, picks="eeg", decim=2, random_state=0)
    raw["C3", :] = 1.0
    raw[:, 10 * RATE : 15 * RATE] = 1e-4
    ica = icalib.mne.fit(raw, picks="eeg", decim=2, random_state=0)
    assert ica.ch_names == [name for name in EEG if name != "C3"]
    assert ica.n_samples_ == 115 * RATE // 2
    assert_array_equal(
        like(expected.unmixing_matrix_, ica.unmixing_matrix_), expected.unmixing_matrix_
    )


@pytest.mark.filterwarnings("ignore:No average EEG reference")
def test_epochs_and_a_noise_covariance(raw):
    epochs = mne.make_fixed_length_epochs(raw, 2, preload=True)
    ica = icalib.mne.fit(epochs, noise_cov=mne.make_ad_hoc_cov(raw.info))
    assert ica.current_fit == "epochs"
    ica.exclude, _ = ica.find_bads_eog(epochs, measure="correlation", threshold=0.9)
    assert blink_in(ica.apply(raw)) < 0.05


def test_stability_follows_mnes_order_of_the_components(raw):
    rng = np.random.default_rng(1)
    sources = np.vstack([rng.normal(size=(6, raw.n_times)), rng.laplace(size=(2, raw.n_times))])
    sources[7, :100] *= 300  # left out of the fit, but MNE sorts by all the samples
    raw.pick("eeg").set_annotations(mne.Annotations(0, 1, "bad_start"))
    raw[:, :] = 1e-5 * np.diag([9, 8, 7, 6, 5, 4, 3, 2]) @ sources
    with pytest.warns(icalib.ICAWarning, match="Gaussian"):
        ica = icalib.mne.fit(raw, n_init=8)
    found = ica.get_sources(raw).get_data()[:, 100:]
    planted = np.abs(np.corrcoef(sources[6:, 100:], found)[:2, 2:]).argmax(axis=1)
    assert planted.tolist() == [7, 0]
    assert set(np.argsort(ica.stability_)[-2:]) == {0, 7}


def test_mnes_plots_accept_the_result(raw):
    ica = icalib.mne.fit(raw, picks="eeg")
    assert len(ica.plot_components(show=False, res=16).axes) == 8
    assert ica.plot_overlay(raw, exclude=[0], show=False).axes
    plt.close("all")


@pytest.mark.parametrize(
    "fit_params",
    [None, {"fun": "cube"}, {"ortho": False}, {"ortho": False, "extended": True}],
    ids=str,
)
def test_picard_gives_picards_answer(raw, fit_params):
    shared = {"method": "picard", "fit_params": fit_params, "rng": 3}
    theirs = mne.preprocessing.ICA(**shared).fit(raw)
    ours = icalib.mne.fit(raw, tol=1e-8, **shared)
    expected, found = (ica.get_sources(raw).get_data() for ica in (theirs, ours))
    assert np.abs(np.corrcoef(expected, found)[:11, 11:]).max(axis=1).min() > 1 - 1e-8
    assert ours.method == "picard"
    assert ours.fit_params.items() >= (fit_params or {"ortho": True, "extended": True}).items()


def test_the_result_and_its_file_say_what_was_used(raw, tmp_path):
    ica = icalib.mne.fit(
        raw, fun=np.str_("cube"), fit_params={"max_iter": 77}, n_init=np.int64(2), rng=97
    )
    assert (ica.max_iter, ica.rng) == (77, 97)
    ica.save(tmp_path / "used-ica.fif")
    for each in (ica, mne.preprocessing.read_ica(tmp_path / "used-ica.fif")):
        assert each.fit_params.items() >= {"fun": "cube", "max_iter": 77, "n_init": 2}.items()
    default = icalib.mne.fit(raw, method="infomax", max_iter="auto", random_state=5)
    assert (default.fit_params, default.random_state) == ({"extended": True, "max_iter": 2000}, 5)


@pytest.mark.parametrize(
    "source", [int, np.random.RandomState, np.random.default_rng, np.random.SeedSequence]
)
def test_rng_decides_the_start(raw, source):
    first, again, other = (
        icalib.mne.fit(raw, 4, rng=source(n)).unmixing_matrix_ for n in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_verbose_is_mnes_level_of_logging(raw):
    for outside, given in [("info", "error"), ("error", "info")]:
        with mne.utils.catch_logging(outside) as log:
            icalib.mne.fit(raw, verbose=given)
        assert ("Fitting ICA" in log.getvalue()) == (given == "info")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "infomax", "fit_params": {"l_rate": 0.1}}, r"'l_rate'\] cannot apply"),
        ({"method": "picard", "fit_params": {"extended": False}}, "extended=False"),
        ({"method": "picard", "fit_params": {"ortho": False, "fun": "cube"}}, "fun='tanh'"),
        ({"whiten": False}, "'whiten'"),
        ({"method": "sobbi"}, "method must be"),
    ],
)
def test_an_argument_that_cannot_apply_is_refused(raw, arguments, message):
    with pytest.raises(ValueError, match=message):
        icalib.mne.fit(raw, **arguments)


@pytest.mark.parametrize("as_epochs", [False, True])
def test_missing_samples_are_named_or_dropped(raw, as_epochs):
    def prepared(recording):
        return mne.make_fixed_length_epochs(recording, 2, preload=True) if as_epochs else recording

    expected = icalib.mne.fit(prepared(raw.copy().crop(2)), rng=0)
    raw["C3", :100], raw["MEG1", 100:200] = np.nan, np.inf
    with pytest.raises(ValueError, match=r"\['C3', 'MEG1'\] hold NaN"):
        icalib.mne.fit(prepared(raw))
    ica = icalib.mne.fit(prepared(raw), rng=0, options={"missing": "drop"})
    assert ica.n_samples_ == raw.n_times - 200
    assert_allclose(ica.pre_whitener_, expected.pre_whitener_)
    found = like(expected.unmixing_matrix_, ica.unmixing_matrix_)
    assert_allclose(found, expected.unmixing_matrix_, atol=1e-4)
    explained = np.square(ica.get_components()).sum(axis=0)
    assert (np.diff(explained) < 0).all()


@pytest.mark.parametrize(("n_components", "gain"), [(0.99, 1e3), (None, 1e5)])
def test_one_loud_channel_does_not_leave_one_component_in_silence(raw, n_components, gain):
    raw.pick("eeg").apply_function(lambda samples: gain * samples, picks="F4")
    with pytest.raises(RuntimeError, match=r"one component.*F4"):
        icalib.mne.fit(raw, n_components)
