"""AMICA beside jamica, the cost of its pass, and its time and memory on long recordings."""

import time

import numpy as np
from harness import Table, duration, peak_megabytes, state_target, timed
from inputs import planted, read_edf, read_fdt
from scipy.special import logsumexp
from scipy.stats import gennorm

import icalib

EARLY_ITERATIONS = 200


def log_likelihood(x, fit):
    """For each row and component, from the fit's attributes alone."""
    alpha, mu, beta, rho = fit.densities_.transpose(1, 0, 2)
    sources = (x - fit.mean_) @ fit.components_.T
    densities = logsumexp(gennorm.logpdf(sources[..., None], rho, mu, 1 / beta), axis=2, b=alpha)
    return densities.mean() + np.log(np.linalg.svdvals(fit.components_)).mean()


def recordings(setting):
    """In microvolts. Drifts under 1 Hz are filtered out, as the field does."""
    if not setting.data:
        yield "planted 20,000 x 16", lambda: planted(20_000, 16)
        return

    def filtered():
        from mne.filter import filter_data

        channels = 1e6 * read_edf(setting.data / "S001R03.edf").T
        return np.ascontiguousarray(filter_data(channels, 160, 1, None, verbose="error").T)

    yield "EEG 30,504 x 32", lambda: read_fdt(setting.data / "eeglab_data.fdt")
    yield "EEG 20,000 x 64", filtered


def run_jamica(x):
    """Its likelihood and time at each iteration, but for the first, which compiles its code."""
    import jamica

    result = jamica.Amica(jamica.AmicaConfig(dtype="float32"), random_state=0).fit(x.T)
    return result.log_likelihood, result.elapsed_times - result.elapsed_times[0]


def time_to_reach(x, target, threads):
    """The time of the fit with about the fewest iterations that gets there; None if none does."""
    for limit in np.unique(np.geomspace(5, 2000, 45).astype(int)):
        fit = icalib.AMICA(max_iter=limit, random_state=0, n_jobs=threads)
        # The fit's own figure only saves computing the other for those that fall short.
        if fit.fit(x).log_likelihood_ >= target and log_likelihood(x, fit) >= target:
            return timed(lambda fit=fit: fit.fit(x))[0], fit
    return None


def beside_jamica(setting):
    columns = ["libica", "jamica", "Ratio", "libica's likelihood", "jamica's"]
    table = Table("AMICA, beside jamica in float32", "Input and goal", *columns)
    for name, make in recordings(setting):
        if setting.inputs not in name:
            continue
        x = make()
        values, seconds = run_jamica(x)
        early = min(EARLY_ITERATIONS, len(values)) - 1
        fit = icalib.AMICA(random_state=0, n_jobs=setting.threads)
        for goal, step, ours in (
            (f"its iteration {early + 1}", early, time_to_reach(x, values[early], setting.threads)),
            ("where it stops", -1, time_to_reach(x, values[-1], setting.threads)),
            ("defaults", -1, timed(lambda fit=fit, x=x: fit.fit(x), budget=1.5)),
        ):
            if ours is None:
                table.row(f"{name}, {goal}", "not reached", duration(seconds[step]), "", "", "")
                continue
            figures = f"{log_likelihood(x, ours[1]):.5f}", f"{values[step]:.5f}"
            table.race(f"{name}, {goal}", ours[0], seconds[step], *figures)
    state_target("50x to iteration 200, 200x to where it stops, 50x with defaults and as high")


def pass_and_size(setting):
    table = Table("One pass on 100,000 rows", "Components", "AMICA", "logcosh", "Ratio")
    for size, kernels in ((32, 0), (64, 0), (64, 2), (128, 0)):
        times = setting.measure("amica_pass", setting.threads, 100_000, size, kernels)
        amica, logcosh = times["amica"], times["logcosh"]
        name = f"{size}, AVX2" if kernels else size
        table.row(name, duration(amica), duration(logcosh), f"{amica / logcosh:.2f}")
    state_target("at most 2.5 at 64 components")

    columns = ["Time", "Iterations", "Added memory", "One float32 copy"]
    table = Table("AMICA with defaults on planted mixtures of 128 channels", "Input", *columns)
    x = planted(1_000_000, 128).astype(np.float32)
    for rows, limit in ((100_000, None), (1_000_000, None), (1_000_000, 100_000_000)):
        name = f"{rows:,} rows" + (
            f", `memory_limit` {limit / 1e6:.0f} MB" if limit else ", with a copy"
        )
        if setting.inputs not in name:
            continue
        fit = icalib.AMICA(random_state=0, n_jobs=setting.threads, options={"memory_limit": limit})
        start = time.perf_counter()
        added = peak_megabytes(lambda fit=fit, rows=rows: fit.fit(x[:rows]))
        memory = f"{added:.0f} MB", f"{x[:rows].nbytes / 1e6:.0f} MB"
        table.row(name, duration(time.perf_counter() - start), fit.n_iter_, *memory)
    state_target("added memory within one float32 copy, or memory_limit")
