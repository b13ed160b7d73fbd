// GPU time of a piece of CUDA work, on a warm GPU and without the host's launch latency.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

inline void check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) {
        throw std::runtime_error(std::string(action) + ": " + cudaGetErrorString(status));
    }
}

struct Timing {
    double median_us;
    double min_us;
    double max_us;
};

class Event {
public:
    Event() { check(cudaEventCreate(&event_), "creating an event"); }
    ~Event() { cudaEventDestroy(event_); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    void record() { check(cudaEventRecord(event_), "recording an event"); }

    double microseconds_since(const Event& start) const {
        float milliseconds = 0;
        check(cudaEventSynchronize(event_), "running on the GPU");
        check(cudaEventElapsedTime(&milliseconds, start.event_, event_), "reading events");
        return 1000.0 * milliseconds;
    }

private:
    cudaEvent_t event_ = nullptr;
};

// Occupies the stream while the host queues work behind it. It ends by the clock, not on a signal
// from the host, because some peers wait for the stream in the middle of a call.
static __global__ void hold_stream(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

// The mean time of `runs` calls that were all queued before the first one started.
template <typename Work>
double sample(Work& work, int runs) {
    constexpr long long hold_cycles_per_run = 300000;  // 150 us at 2 GHz: some thirty launches.
    Event start, stop;
    hold_stream<<<1, 1>>>(hold_cycles_per_run * runs);
    check(cudaGetLastError(), "launching a kernel");
    start.record();
    for (int run = 0; run < runs; ++run) work();
    stop.record();
    return stop.microseconds_since(start) / runs;
}

template <typename Work>
Timing summarise(Work& work, int runs, int samples) {
    std::vector<double> times;
    for (int i = 0; i < samples; ++i) times.push_back(sample(work, runs));
    std::sort(times.begin(), times.end());
    return {times[times.size() / 2], times.front(), times.back()};
}

// Times `work()`, which queues the same work on the default stream at every call.
template <typename Work>
Timing time_on_gpu(Work work) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds shortest_warm_up(100), longest_warm_up(1500);
    constexpr double settled = 0.02;

    // The first call loads kernels. Short work is then batched, to spread the cost of the events.
    sample(work, 1);
    const int runs = static_cast<int>(std::clamp(2000.0 / sample(work, 1), 1.0, 16.0));

    // An idle GPU lowers its clocks, and loading the input has just left it idle.
    const auto begin = Clock::now();
    for (double previous = 0;;) {
        const double median = summarise(work, runs, 5).median_us;
        const auto spent = Clock::now() - begin;
        const bool steady = std::abs(median - previous) <= settled * median;
        if (spent >= longest_warm_up || (steady && spent >= shortest_warm_up)) break;
        previous = median;
    }
    return summarise(work, runs, 15);
}

}  // namespace peer
