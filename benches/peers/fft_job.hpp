// The job `fft input=PATH shape=A[xB[xC]]`: forward complex f32 transforms, out of place, of as many
// arrays as the file holds.
#pragma once

#include "transform_job.hpp"

namespace peer {

struct FftJob : TransformJob<std::complex<float>, std::complex<double>> {
    explicit FftJob(const Job& job) : TransformJob(job, root) {}

private:
    static std::complex<double> root(std::size_t j, std::size_t k, std::size_t length) {
        return std::polar(1.0, -2 * M_PI * static_cast<double>(j * k % length) / length);
    }
};

}  // namespace peer
