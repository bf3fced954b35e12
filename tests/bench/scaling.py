"""How speed and memory go with the hardware and the rows."""

import os
import tempfile
from pathlib import Path

from harness import Table, duration, peak_megabytes, state_target, timed
from inputs import planted, regimes

import icalib

MEGABYTE = 1 << 20


def pass_rate(setting):
    columns = ["GFLOP/s", "Peak", "Share"]
    table = Table("One logcosh pass in float32", "Pass", *columns)
    for rows, size, avx2 in (
        (250_000, 64, 0),
        (250_000, 64, 2),
        (1_000_000, 16, 0),
        (100_000, 256, 0),
        (50_000, 512, 0),
    ):
        rates = setting.measure("pass_rate", setting.threads, rows, size, avx2)
        figures = [f"{rates[key] / 1e9:.0f}" for key in ("pass", "peak")]
        name = f"{rows:,} x {size}" + (", AVX2" if avx2 else "")
        table.row(name, *figures, f"{rates['pass'] / rates['peak']:.0%}")
    state_target("55%, 80% and 80% at 16, 64 and 512 components")


def threads_rows_and_ranks(setting):
    table = Table("Scaling", "Work", "First", "Second", "Ratio")
    x, few = planted(2_000_000, 32), slice(200_000)
    clustered = regimes(2_000_000, 16, 8, 4, 1)[0]
    for stage, rows, options in (
        ("fastica", x, {}),
        ("fcv", clustered, {"clusters": 8, "components": 4}),
    ):

        def fit(rows, threads, stage=stage, options=options):
            return timed(lambda: icalib.fit([stage], rows, threads=threads, **options), 2)[0]

        name = "{}, {:,} x {}".format(stage, *rows.shape)
        both = fit(rows, 2)
        table.race(f"{name}: two threads, then one", both, fit(rows, 1))
        table.race(f"{name}: a tenth of the rows, then all", fit(rows[few], 2), both)

    if setting.program("ranks").exists():
        os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        local = ["--mca", "btl", "self,vader"]
        times = [
            setting.measure("ranks", *x.shape, launcher=["mpirun", *local, "-n", ranks])["seconds"]
            for ranks in "21"
        ]
        table.race("fastica, 2,000,000 x 32: two ranks, then one", *times)
    state_target("1.8x for threads, at most 11x for rows, and 1.7x for ranks")

    # With no tolerance, a fit takes enough passes to fill its copy.
    table = Table("Memory beyond the input, in MB", "Fast ICA", "200,000 x 32", "2,000,000 x 32")
    long = {"tol": 0, "max_iter": 40, "precision": "float32"}
    table.row("one float32 copy", *[f"{4 * rows.size / 1e6:.0f}" for rows in (x[few], x)])
    for name, options in (
        ("default", {}),
        ("40 iterations", long),
        ("the same, memory_limit=0", long | {"memory_limit": 0}),
    ):
        peaks = [
            peak_megabytes(lambda rows=rows, o=options: icalib.fit(["fastica"], rows, **o))
            for rows in (x[few], x)
        ]
        table.row(name, *[f"{peak:.0f}" for peak in peaks])


def large_file(setting):
    columns = ["Time", "Of that in memory", "Most allocated"]
    table = Table("A cached file of 4 GB, 16,000,000 x 32", "Rows", *columns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows")
        rows = planted(16_000_000, 32)
        rows.tofile(path)
        del rows
        os.sync()
        in_memory = None
        for name, way, limit in (
            ("in memory", 0, -1),
            ("mapped, memory_limit 224 MiB", 1, 224 * MEGABYTE),
            ("from a reader, memory_limit 224 MiB", 2, 224 * MEGABYTE),
        ):
            run = setting.measure("fit_file", setting.threads, 32, way, limit, path)
            in_memory = in_memory or run["seconds"]
            ratio = f"{run['seconds'] / in_memory:.2f}x"
            table.row(name, duration(run["seconds"]), ratio, f"{run['bytes'] / 1e6:.0f} MB")
    state_target("twice the time in memory, within 256 MB")
