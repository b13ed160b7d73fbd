// A peer's side of the conversation with vkprim (see README.md). The peer only runs its work when
// asked: vkprim warms the GPU and chooses the samples, as it does for its own operations.
#pragma once

#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "job.hpp"

namespace peer {

// The time of each of some runs, in microseconds.
using Times = std::vector<double>;

// Says that the job is ready, then answers each `run N` with `time_runs(N)` until `end`.
template <typename TimeRuns>
void answer_runs(const Job& job, TimeRuns time_runs) {
    std::cout << job.id << " ready" << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::string id, request;
        int runs = 0;
        words >> id >> request >> runs;
        if (request == "end") return;
        if (request != "run" || runs < 1) throw std::runtime_error("expected 'run N' or 'end'");
        const Times times = time_runs(runs);
        std::cout << id << " times";
        for (const double time : times) std::cout << ' ' << time;
        std::cout << std::endl;
    }
    throw std::runtime_error("the input ended within a job");
}

// Does each job on standard input with `run(job)`, which calls `answer_runs` and then verifies its
// result. A failed job does not stop the others.
template <typename Run>
int answer_jobs(Run run) {
    for (std::string line; std::getline(std::cin, line);) {
        const Job job(line);
        if (job.id.empty()) continue;
        try {
            run(job);
            std::cout << job.id << " ok" << std::endl;
        } catch (const std::exception& error) {
            std::cout << job.id << " error " << error.what() << std::endl;
        }
    }
    return 0;
}

}  // namespace peer
