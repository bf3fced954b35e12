"""Under a limit on memory the command finishes, or stops with a message."""

import resource
import subprocess

import pytest
from driver import ICA, run


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA], ids=["v", "d"])
@pytest.mark.parametrize("kilobytes", [100_000, 150_000, 200_000, 250_000, 300_000])
def test_a_limit_on_memory_never_hangs_a_fit(sources, kind, kilobytes):
    def limit():
        resource.setrlimit(kind, (1024 * kilobytes,) * 2)

    report = run("fit mixed.csv -o m.ica").stdout
    assert run("show m.ica", preexec_fn=limit, timeout=60).stdout == report
    done = subprocess.run(
        [ICA, "fit", "mixed.csv"], capture_output=True, text=True, preexec_fn=limit, timeout=60
    )
    if done.returncode == 0 or kilobytes == 300_000:
        assert done.stdout == report
    else:
        assert done.returncode == 1
        assert "memory" in done.stderr
