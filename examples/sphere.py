"""A kernel in another language, checked through CSV files.

    raygauge rays examples/sphere.json --family aimed,grazing,far > rays.csv
    python3 examples/sphere.py examples/sphere.json < rays.csv > answers.csv
    raygauge verify examples/sphere.json --input rays.csv --answers answers.csv
"""

import csv
import json
import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path


def binary32(x: float | str) -> float:
    """Round to binary32. The files' decimals stand for exactly those numbers."""
    return float(struct.unpack("f", struct.pack("f", float(x)))[0])


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b))


def first_hit(centre: Sequence[float], radius: float, ray: dict[str, float]) -> float:
    """Return the first crossing within the ray's interval, or inf."""
    origin = [ray["o" + axis] - c for axis, c in zip("xyz", centre)]
    direction = [ray["d" + axis] for axis in "xyz"]
    middle = -dot(origin, direction) / dot(direction, direction)
    closest = [o + middle * d for o, d in zip(origin, direction)]
    room = radius * radius - dot(closest, closest)
    if room < 0:
        return math.inf
    half = math.sqrt(room / dot(direction, direction))
    roots = (binary32(middle - half), binary32(middle + half))
    return next((t for t in roots if ray["tmin"] < t < ray["tmax"]), math.inf)


def main() -> None:
    scene = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    centre = [binary32(x) for x in scene["centre"]]
    print("t")
    for row in csv.DictReader(sys.stdin):
        ray = {name: binary32(text) for name, text in row.items()}
        print(first_hit(centre, binary32(scene["radius"]), ray))


if __name__ == "__main__":
    main()
