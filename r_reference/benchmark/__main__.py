"""Print the benchmark as a Markdown table. Words on the command line choose jobs by name."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from r_reference.benchmark.jobs import JOBS
from r_reference.benchmark.measure import OURS, measure

TOOLS = ("R", "scikit-learn", "prince")


def _alone(number: int, tool: str) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, number, tool).result()


def main(words: list[str]) -> None:
    """Each other tool's cell is its time as a multiple of ours, then its extra memory."""
    print(f"{os.cpu_count()} cores\n\n| job | {OURS} | {' | '.join(TOOLS)} |\n{'| --- ' * 5}|")
    for number, job in enumerate(JOBS):
        if words and not any(word in job.name for word in words):
            continue
        seconds, memory = _alone(number, OURS)
        shown = f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
        cells = dict.fromkeys(TOOLS, "")
        for tool in job.others:
            theirs, extra = _alone(number, tool)
            cells[tool] = f"{theirs / seconds:.3g}×, +{extra:,.0f} MiB"
        print(
            f"| {job.name} | {shown}, +{memory:,.0f} MiB | {' | '.join(cells.values())} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
