"""Run every benchmark, and write the results file that the book's page is drawn from."""

import json
import os
import platform
import re
import warnings
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from threadpoolctl import threadpool_info

from benchmarks import others, relatives
from benchmarks.contenders import contenders
from benchmarks.measure import timed, traced
from benchmarks.workloads import OTHER, STANDARD, Workload, generate, true_variances

RESULTS = Path(__file__).parents[1] / "pcalib" / "datasets" / "data" / "benchmark.json"
PACKAGES = ("numpy", "scipy", "scikit-learn", "scikit-learn-intelex", "statsmodels")


def compare(workload: Workload) -> list[dict[str, Any]]:
    X = generate(workload)
    runs = contenders(workload, X)
    truth = None if workload.kind.endswith("transform") else true_variances(X)
    first = {name: traced(run) for name, run in runs.items()}
    rows = []
    for name, ms in timed(runs).items():
        variances, megabytes = first[name]
        error = 0.0
        if truth is not None:
            error = np.abs(variances[: len(truth)] / truth[: len(variances)] - 1).max()
        rows.append(
            {
                "workload": workload.name,
                "standard": workload in STANDARD,
                "contender": name,
                "ms": ms,
                "MB": megabytes,
                "error": None if truth is None else float(f"{error:.2g}"),
                "accurate": bool(error <= (1e-4 if workload.kind == "float32" else 1e-8)),
            }
        )
        print(*rows[-1].values(), sep=" | ", flush=True)
    return rows


def machine() -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    A, stream = np.ones((3_000, 3_000)), np.ones((100_000, 1_000))
    limits = timed(
        {
            "product": lambda: A @ stream[:9_000].reshape(A.shape),
            "read": lambda: stream @ A[0, :1_000],
        }
    )
    return {
        "processor": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "memory GiB": round(psutil.virtual_memory().total / 2**30),
        "GFLOP/s": round(2 * 3_000**3 / limits["product"] / 1e6),
        "GB/s": round(stream.nbytes / limits["read"] / 1e6),
        "BLAS": next(
            f"{each['internal_api']} {each['version']}, {each.get('architecture')}"
            for each in threadpool_info()
            if each["user_api"] == "blas"
        ),
        "Python": platform.python_version(),
    } | {
        each.name: each.version
        for each in sorted(distributions(), key=lambda d: d.name)
        if each.name in PACKAGES
    }


def main() -> None:
    warnings.filterwarnings("ignore", message="Sklearnex always|Function stable_cumsum|The inverse")
    results = {
        "machine": [machine()],
        "fits": [row for workload in STANDARD + OTHER for row in compare(workload)],
        "one thread": others.one_thread(),
        "multiples": others.multiples(),
        "analyses": others.analyses(),
        "relatives": relatives.all_of_them(),
        "tall": others.tall(),
        "gaps": others.gaps(),
        "kernels": others.kernels(),
    }
    RESULTS.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Wrote {RESULTS}. Run make refresh to redraw the book's page.")


if __name__ == "__main__":
    main()
