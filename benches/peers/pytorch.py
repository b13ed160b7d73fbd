#!/usr/bin/env python3
"""Times PyTorch's weighted bincount and top-k, with the protocol of README.md.

    ID bincount input=PATH weights=PATH bins=N deterministic=0|1 [width=D]
    ID top_k keys=PATH type=f16|f32 k=K row_len=N

The values are u32 below N and the weights f32. `torch.bincount` refuses float weights in
deterministic mode and waits for the GPU to find the largest value, so both modes time
`index_add_` into zeroed bins. The values are widened to int64 beforehand, which the deterministic
mode would otherwise do in every call.
"""

import os
import sys
from collections.abc import Callable

import numpy as np
import torch
import torch.utils.deterministic

# The stream is held for this many cycles a run, so that all are queued before the first starts.
HOLD_CYCLES_PER_RUN = 1_000_000
# Float atomics add in any order, so the result is only close to the exact sums.
TOLERANCE = 1e-3


def choose_device() -> None:
    """Makes the device that vkprim runs on the current one."""
    wanted = os.environ.get("PEER_DEVICE_UUID")
    for index in range(torch.cuda.device_count()):
        if wanted in (None, str(torch.cuda.get_device_properties(index).uuid).replace("-", "")):
            torch.cuda.set_device(index)
            return
    raise ValueError("vkprim's device is none of those of CUDA")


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


def bincount(job: str, arguments: dict[str, str]) -> None:
    values = torch.from_numpy(np.fromfile(arguments["input"], "<i4")).cuda().long()
    weights = torch.from_numpy(np.fromfile(arguments["weights"], "<f4")).cuda()
    bins, width = int(arguments["bins"]), int(arguments.get("width", 1))
    if width > 1:
        weights = weights.view(-1, width)
    if len(values) != len(weights) or not 0 <= values.min() <= values.max() < bins:
        raise ValueError("each value needs a weight, and must be below bins")
    torch.use_deterministic_algorithms(False)
    sums = torch.empty(bins, *weights.shape[1:], device="cuda")
    expected = torch.zeros_like(sums, dtype=torch.double).index_add_(0, values, weights.double())
    torch.use_deterministic_algorithms(arguments["deterministic"] == "1")
    answer_runs(job, lambda: sums.zero_().index_add_(0, values, weights))
    if not torch.allclose(sums.double(), expected, rtol=TOLERANCE, atol=TOLERANCE):
        raise ValueError("the sums differ")


def top_k(job: str, arguments: dict[str, str]) -> None:
    dtype, k = {"f16": "<f2", "f32": "<f4"}[arguments["type"]], int(arguments["k"])
    keys = torch.from_numpy(np.fromfile(arguments["keys"], dtype)).cuda()
    keys = keys.view(-1, int(arguments["row_len"]))
    torch.use_deterministic_algorithms(False)
    best, indices = torch.topk(keys, k)
    answer_runs(job, lambda: torch.topk(keys, k, out=(best, indices)))
    # Its ties come in any order, so only the keys are compared.
    expected = keys.sort(descending=True).values[:, :k]
    if not torch.equal(best, expected) or not torch.equal(keys.gather(1, indices), best):
        raise ValueError("the best keys differ")


OPERATIONS = {"bincount": bincount, "top_k": top_k}


def main() -> None:
    # A debugging aid of the deterministic mode, which would fill each temporary array with NaN.
    torch.utils.deterministic.fill_uninitialized_memory = False
    for line in filter(str.strip, sys.stdin):
        job, *words = line.split()
        try:
            if not words or words[0] not in OPERATIONS:
                raise ValueError("the operation must be bincount or top_k")
            choose_device()
            OPERATIONS[words[0]](job, dict(word.split("=", 1) for word in words[1:]))
            reply = "ok"
        except (AssertionError, KeyError, OSError, RuntimeError, ValueError) as error:
            reply = f"error {error!r}"
        print(job, reply, flush=True)


if __name__ == "__main__":
    main()
