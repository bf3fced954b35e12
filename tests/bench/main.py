"""Times libica beside its peers, in one run and on the same threads, and prints Markdown tables."""

import argparse
import os
import platform
import warnings
from importlib.metadata import version
from pathlib import Path

import amica
import applying
import clustering
import embeddings
import few_of_many
import headline
import many_runs
import r_package
import regression
import scaling
import width
from harness import Setting
from threadpoolctl import threadpool_info, threadpool_limits

SECTIONS = {
    "fastica": headline.at_equal_accuracy,
    "defaults": headline.by_default,
    "infomax": headline.infomax,
    "embeddings": embeddings.beside_sklearn,
    "amica": amica.beside_jamica,
    "amica_size": amica.pass_and_size,
    "pass": scaling.pass_rate,
    "width": width.other_shapes,
    "few": few_of_many.beside_sklearn,
    "wide_memory": few_of_many.memory,
    "cancel": few_of_many.cancel,
    "local": clustering.local_stages,
    "regression": regression.speed,
    "held-out": regression.quality,
    "consensus": many_runs.gene_modules,
    "restarts": many_runs.restarts,
    "joint": many_runs.joint,
    "apply": applying.whiten_and_apply,
    "interfaces": applying.interfaces,
    "r": r_package.beside_fastica,
    "r_other": r_package.beside_cmeans_and_c,
    "scaling": scaling.threads_rows_and_ranks,
    "large": scaling.large_file,
}


def describe_machine(threads):
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    print(f"{names[0] if names else platform.machine()}, {threads} threads")
    peers = ["numpy", "scikit-learn", "python-picard", "scikit-fuzzy", "pandas"]
    print(", ".join(f"{name} {version(name)}" for name in peers))
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print(f"{pool['prefix']} {pool['version']}, {pool.get('architecture')} kernels")


def main():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="folder of real recordings and tables")
    parser.add_argument("--baseline", type=Path, help="folder of the NumPy references")
    parser.add_argument("--only", default=",".join(SECTIONS), help="default: %(default)s")
    parser.add_argument("--inputs", default="", help="only inputs whose names hold this text")
    parser.add_argument("--starts", type=int, default=3, help="of fastica, defaults and infomax")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--chart", type=Path, help="draw the fastica section into this picture")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = vars(parser.parse_args())
    sections = arguments.pop("only").split(",")
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")

    warnings.simplefilter("ignore")
    setting = Setting(**arguments)
    describe_machine(setting.threads)
    with threadpool_limits(setting.threads):
        for name in sections:
            SECTIONS[name](setting)


if __name__ == "__main__":
    main()
