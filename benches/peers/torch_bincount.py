#!/usr/bin/env python3
"""Times PyTorch's weighted bincount, with the protocol of README.md.

    ID bincount input=PATH weights=PATH bins=N deterministic=0|1

The values are u32 below N and the weights f32. `torch.bincount` refuses float weights in
deterministic mode and waits for the GPU to find the largest value, so both modes time
`index_add_` into zeroed bins. The values are widened to int64 beforehand, which the deterministic
mode would otherwise do in every call.
"""

import sys
from collections.abc import Callable

import numpy as np
import torch
import torch.utils.deterministic

# The stream is held for this many cycles a run, so that all are queued before the first starts.
HOLD_CYCLES_PER_RUN = 1_000_000
# Float atomics add in any order, so the result is only close to the exact sums.
TOLERANCE = 1e-3


def time_runs(call: Callable[[], object], runs: int) -> list[float]:
    """Each run's microseconds, between two events of its own."""
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(runs)]
    torch.cuda._sleep(HOLD_CYCLES_PER_RUN * runs)
    for start, end in events:
        start.record()
        call()
        end.record()
    torch.cuda.synchronize()
    return [1e3 * start.elapsed_time(end) for start, end in events]


def answer_runs(job: str, call: Callable[[], object]) -> None:
    print(job, "ready", flush=True)
    for line in sys.stdin:
        words = line.split()[1:]
        if words == ["end"]:
            return
        if len(words) != 2 or words[0] != "run":
            raise ValueError("expected 'run N' or 'end'")
        print(job, "times", *time_runs(call, int(words[1])), flush=True)
    raise ValueError("the input ended within a job")


def run(job: str, arguments: dict[str, str]) -> None:
    values = torch.from_numpy(np.fromfile(arguments["input"], "<i4")).cuda().long()
    weights = torch.from_numpy(np.fromfile(arguments["weights"], "<f4")).cuda()
    bins = int(arguments["bins"])
    if len(values) != len(weights) or not 0 <= values.min() <= values.max() < bins:
        raise ValueError("each value needs a weight, and must be below bins")
    torch.use_deterministic_algorithms(False)
    expected = torch.bincount(values, weights.double(), bins)
    torch.use_deterministic_algorithms(arguments["deterministic"] == "1")
    sums = torch.empty(bins, device="cuda")
    answer_runs(job, lambda: sums.zero_().index_add_(0, values, weights))
    if not torch.allclose(sums.double(), expected, rtol=TOLERANCE, atol=TOLERANCE):
        raise ValueError("the sums differ")


def main() -> None:
    # A debugging aid of the deterministic mode, which would fill each temporary array with NaN.
    torch.utils.deterministic.fill_uninitialized_memory = False
    for line in filter(str.strip, sys.stdin):
        job, *words = line.split()
        try:
            if words[:1] != ["bincount"]:
                raise ValueError("the operation must be bincount")
            run(job, dict(word.split("=", 1) for word in words[1:]))
            reply = "ok"
        except (AssertionError, KeyError, OSError, RuntimeError, ValueError) as error:
            reply = f"error {error!r}"
        print(job, reply, flush=True)


if __name__ == "__main__":
    main()
