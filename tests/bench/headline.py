"""Fast ICA and Infomax on recordings, patches and planted mixtures."""

from statistics import geometric_mean

from accuracy import TOLERANCE, contrast, infomax_residual, residual
from harness import Table, peak_megabytes, state_target, timed
from inputs import headline_inputs
from peers import LONGEST_PEER, time_picard, time_sklearn, tuned_sklearn
from sklearn.decomposition import FastICA

import icalib


def fastest_peer(x, seed):
    seconds, sources = time_sklearn(x, seed)
    picard_seconds, picard_sources = time_picard(x, seed, seconds or LONGEST_PEER, ortho=True)
    if picard_seconds and residual(picard_sources) <= 1.1 * TOLERANCE:
        return "picard", picard_seconds, picard_sources
    if seconds:
        return "scikit-learn", seconds, sources
    return "neither", LONGEST_PEER, None


def race_from(setting, x, seed):
    ours = icalib.FastICA(tol=TOLERANCE, random_state=seed, n_jobs=setting.threads)
    seconds, sources = timed(lambda: ours.fit(x))[0], ours.transform(x)
    peer, peer_seconds, peer_sources = fastest_peer(x, seed)
    share = contrast(sources) / contrast(peer_sources) if peer_sources is not None else None
    return seconds, peer_seconds, peer, residual(sources), share


def least_share(shares):
    known = [share for share in shares if share is not None]
    return f"{min(known):.1%}" if known else "-"


def at_equal_accuracy(setting):
    columns = ["libica", "Fastest peer", "Ratio", "Peer", "Worst residual", "Least contrast"]
    table = Table("Fast ICA to a residual of 1e-4", "Input", *columns, "MB, ours / sklearn")
    names = []
    for name, x in headline_inputs(setting):
        runs = [race_from(setting, x, seed) for seed in range(setting.starts)]
        ours, theirs, peers, residuals, shares = zip(*runs, strict=True)
        own = peak_megabytes(
            lambda x=x: icalib.FastICA(random_state=0, n_jobs=setting.threads).fit(x)
        )
        peer = peak_megabytes(lambda x=x: tuned_sklearn(x, 0, 2))
        quality = [f"{max(residuals):.1e}", least_share(shares), f"{own:.0f} / {peer:.0f}"]
        winners = ", ".join(sorted(set(peers)))
        times = map(geometric_mean, (ours, theirs))
        table.race(name, *times, winners, *quality, stopped="neither" in peers)
        names.append(name)
    table.summarize()
    state_target("25x, and 8x on every input, with 99% of the peer's contrast")
    if setting.chart:
        draw(names, table.ratios, setting.chart)


def by_default(setting):
    columns = ["libica", "scikit-learn", "Ratio", "Residual, ours / theirs"]
    table = Table("Fast ICA, defaults against defaults", "Input", *columns)
    for name, x in headline_inputs(setting):
        times, residuals = [], []
        for estimator, more in ((icalib.FastICA, {"n_jobs": setting.threads}), (FastICA, {})):
            fits = [estimator(random_state=seed, **more) for seed in range(setting.starts)]
            times.append(geometric_mean(timed(lambda f=fit, x=x: f.fit(x))[0] for fit in fits))
            residuals.append(f"{max(residual(fit.transform(x)) for fit in fits):.0e}")
        table.race(name, *times, " / ".join(residuals))
    table.summarize()
    state_target("10x")


def infomax_race_from(setting, x, seed):
    ours = icalib.Infomax(tol=TOLERANCE, random_state=seed, n_jobs=setting.threads)
    seconds, own = timed(lambda: ours.fit(x))[0], infomax_residual(ours.transform(x))
    limit = 4 * LONGEST_PEER
    theirs, sources = time_picard(x, seed, limit, ortho=False)
    return seconds, theirs or limit, own, infomax_residual(sources) if theirs else None


def infomax(setting):
    columns = ["libica", "picard", "Ratio", "Residual, ours / theirs"]
    table = Table("Extended Infomax to 1e-4", "Input", *columns)
    for name, x in headline_inputs(setting):
        runs = [infomax_race_from(setting, x, seed) for seed in range(setting.starts)]
        ours, theirs, own, peer = zip(*runs, strict=True)
        finished = [value for value in peer if value is not None]
        residuals = f"{max(own):.0e} / " + (f"{max(finished):.0e}" if finished else "-")
        table.race(name, *map(geometric_mean, (ours, theirs)), residuals, stopped=None in peer)
    table.summarize()
    state_target("20x on each input")


def draw(names, ratios, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, ratios, color="#33658a", log=True)
    axes.bar_label(bars, fmt="%.1fx", padding=3)
    axes.invert_yaxis()
    axes.set_xlim(1, 1.6 * max(ratios))
    axes.set_xticks([t for t in (1, 2, 4, 10, 20, 40, 100) if t < 1.6 * max(ratios)])
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.tick_params(which="minor", bottom=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Speed beside the fastest tuned peer, Fast ICA to a residual of 1e-4")
    figure.savefig(path, dpi=110)
