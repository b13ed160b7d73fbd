// cuFFT's complex transform. Link with -lcufft.
#include <cufft.h>

#include "fft_job.hpp"
#include "peer.cuh"

static void check(cufftResult status, const std::string& action) {
    if (status != CUFFT_SUCCESS) throw std::runtime_error(action + ": cuFFT error " + std::to_string(status));
}

struct Plan {
    cufftHandle handle;

    explicit Plan(peer::FftJob& job) {
        check(cufftPlanMany(&handle, static_cast<int>(job.shape.size()), job.shape.data(), nullptr, 1, 0,
                            nullptr, 1, 0, CUFFT_C2C, static_cast<int>(job.batch)),
              "planning");
    }
    ~Plan() { cufftDestroy(handle); }
};

static void run(const peer::Job& line) {
    peer::FftJob job(line);
    const peer::DeviceArray<peer::FftJob::Point> input(job.input), output(job.input.size());
    const Plan plan(job);
    peer::time_on_gpu(line, [&] {
        check(cufftExecC2C(plan.handle, reinterpret_cast<cufftComplex*>(input.data()),
                           reinterpret_cast<cufftComplex*>(output.data()), CUFFT_FORWARD),
              "transforming");
    });
    job.verify(output.download());
}

int main() { return peer::serve("fft", run); }
