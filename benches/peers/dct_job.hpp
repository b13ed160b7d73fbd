// The job `dct input=PATH shape=A[xB[xC]]`: unscaled f32 DCTs of type II, out of place, of as many
// arrays as the file holds.
#pragma once

#include "transform_job.hpp"

namespace peer {

struct DctJob : TransformJob<float, double> {
    explicit DctJob(const Job& job) : TransformJob(job, cosine) {}

private:
    static double cosine(std::size_t j, std::size_t k, std::size_t length) {
        return 2 * std::cos(M_PI * static_cast<double>((2 * j + 1) * k % (4 * length)) / (2 * length));
    }
};

}  // namespace peer
