#!/usr/bin/env python3
"""Puts `raygauge compare` and the plain rule through one trial, while another core is under a varying load.

    scripts/noise_trial.py [SELF_COMPARISONS [SLOWED_COMPARISONS]]

The plain rule takes the ratio of medians from two whole `bench` runs, and calls a case slower above 3%.
"""

import json
import multiprocessing
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RAYGAUGE = str(ROOT / "build" / "raygauge")
CASES = "^(sphere|plane|box|cylinder|capsule|triangle)/exact/(aimed|grazing)/[^/]*/(single|batch)/1024$"
PLANTED = "^sphere/exact/(aimed|grazing|inside|surface|behind|parallel|short|far|scaled|offset)/[^/]*/batch/(1024|65536)$"

# The example kernel in a batch. The slowed one answers a further twentieth of the rays again.
KERNEL = """
#include "{example}"
void raygauge_sphere_hit_batch(const float centre[3], float radius, const raygauge_rays *r, float *t) {{
    static volatile int extra = {extra};
    for (size_t n = 0, i = 0, end = r->count + r->count * extra / 100; n < end; n++) {{
        t[i] = raygauge_sphere_hit(centre, radius, (float[]){{r->ox[i], r->oy[i], r->oz[i]}},
                                   (float[]){{r->dx[i], r->dy[i], r->dz[i]}}, r->t_min[i], r->t_max[i]);
        i = i + 1 < r->count ? i + 1 : 0;
    }}
}}
"""


def load() -> None:
    """Spins, copies memory and sleeps, each for a random while."""
    memory = bytearray(64 << 20)
    while True:
        kind = random.randrange(3)
        end = time.monotonic() + random.uniform(0.02, 1.5)
        while time.monotonic() < end:
            if kind == 0:
                time.sleep(0.01)
            elif kind == 1:
                bytes(memory)


def run(*arguments: str) -> Any:
    done = subprocess.run([RAYGAUGE, *arguments, "--json", "-"], capture_output=True, text=True, check=False)
    return json.loads(done.stdout)


def medians(kernel: str, cases: str) -> list[float]:
    times: dict[str, list[float]] = {}
    for row in run("bench", "--kernel", kernel, "--filter", cases, "--min-time", "0.01")["benchmarks"]:
        times.setdefault(row["name"], []).append(1 / row["items_per_second"])
    return [statistics.median(each) for each in times.values()]


def trial(title: str, sides: tuple[str, str], cases: str, count: int) -> None:
    alarms = plain_alarms = slower = plain_slower = case_count = 0
    longest = 0.0
    for _ in range(count):
        begun = time.monotonic()
        verdicts = [case["verdict"] for case in run("compare", *sides, "--filter", cases, "--budget", "15")["cases"]]
        longest = max(longest, time.monotonic() - begun)
        plain = [head / base > 1.03 for base, head in zip(medians(sides[0], cases), medians(sides[1], cases))]
        case_count += len(verdicts)
        alarms += "slower" in verdicts
        slower += verdicts.count("slower")
        plain_alarms += any(plain)
        plain_slower += sum(plain)
    print(f"{title}: {count} comparisons, {case_count} cases in all, the longest {longest:.0f} s")
    print(f"  compare says slower in {alarms} comparisons ({slower} cases)")
    print(f"  the plain rule in {plain_alarms} ({plain_slower} cases)", flush=True)


def main() -> None:
    counts = [int(argument) for argument in sys.argv[1:]] + [40, 20][len(sys.argv) - 1:]
    multiprocessing.Process(target=load, daemon=True).start()
    trial("A build against itself", ("builtin", "builtin"), CASES, counts[0])
    with tempfile.TemporaryDirectory() as folder:
        for extra in (0, 5):
            source = KERNEL.format(example=ROOT / "examples" / "sphere.c", extra=extra)
            Path(folder, f"k{extra}.c").write_text(source, encoding="utf-8")
        trial("5% more work", (f"{folder}/k0.c", f"{folder}/k5.c"), PLANTED, counts[1])


if __name__ == "__main__":
    main()
