#!/usr/bin/env python3
"""Times PyTorch's weighted bincount, with the protocol of README.md.

    ID bincount input=PATH weights=PATH bins=N deterministic=0|1

The values are u32 below N and the weights f32. `torch.bincount` refuses float weights in
deterministic mode and waits for the GPU to find the largest value, so both modes time
`index_add_` into zeroed bins, with 32-bit indices.
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import torch

WARM_UP_SECONDS = 0.1
SAMPLES = 15
# A sample is the mean of this many calls, so that launch latency hardly counts.
CALLS = 3
# Float atomics add in any order, so the result is only close to the exact sums.
TOLERANCE = 1e-3


def sample_us(call: Callable[[], object]) -> float:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    call()
    start.record()
    for _ in range(CALLS):
        call()
    end.record()
    end.synchronize()
    return float(1e3 * start.elapsed_time(end) / CALLS)


def run(arguments: dict[str, str]) -> list[float]:
    values = torch.from_numpy(np.fromfile(arguments["input"], "<i4")).cuda()
    weights = torch.from_numpy(np.fromfile(arguments["weights"], "<f4")).cuda()
    bins = int(arguments["bins"])
    if len(values) != len(weights) or not 0 <= values.min() <= values.max() < bins:
        raise ValueError("each value needs a weight, and must be below bins")
    torch.use_deterministic_algorithms(False)
    expected = torch.bincount(values, weights.double(), bins)
    torch.use_deterministic_algorithms(arguments["deterministic"] == "1")
    sums = torch.empty(bins, device="cuda")

    def call() -> object:
        return sums.zero_().index_add_(0, values, weights)

    begun = time.monotonic()
    while time.monotonic() - begun < WARM_UP_SECONDS:
        sample_us(call)
    times = [sample_us(call) for _ in range(SAMPLES)]
    if not torch.allclose(sums.double(), expected, rtol=TOLERANCE, atol=TOLERANCE):
        raise ValueError("the sums differ")
    return times


def main() -> None:
    for line in filter(str.strip, sys.stdin):
        job, *words = line.split()
        try:
            if words[:1] != ["bincount"]:
                raise ValueError("the operation must be bincount")
            times = run(dict(word.split("=", 1) for word in words[1:]))
            reply = f"ok {statistics.median(times):.2f} {min(times):.2f} {max(times):.2f}"
        except (KeyError, OSError, RuntimeError, ValueError) as error:
            reply = f"error {error!r}"
        print(job, reply, flush=True)


if __name__ == "__main__":
    main()
