// VkFFT's complex transform on its Vulkan back end, with its default settings. The job `fft` times
// the transform on the GPU; `fft_plan` times its plan's creation on the host, after a first one.
#define VKFFT_BACKEND 0
#include <vkFFT.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "fft_job.hpp"
#include "vulkan.hpp"

using Clock = std::chrono::steady_clock;

static void check(VkFFTResult status, const std::string& action) {
    if (status != VKFFT_SUCCESS) throw std::runtime_error(action + ": " + getVkFFTErrorString(status));
}

struct Plan {
    VkFFTApplication application = {};
    pfUINT bytes;

    Plan(peer::Vulkan& vulkan, const peer::FftJob& job, peer::Buffer& input, peer::Buffer& output)
        : bytes(job.input.size() * sizeof job.input[0]) {
        VkFFTConfiguration config = {};
        config.FFTdim = job.shape.size();
        std::reverse_copy(job.shape.begin(), job.shape.end(), config.size);
        config.numberBatches = job.batch;
        config.makeForwardPlanOnly = 1;
        config.isCompilerInitialized = 1;
        config.physicalDevice = &vulkan.physical;
        config.device = &vulkan.device;
        config.queue = &vulkan.queue;
        config.commandPool = &vulkan.pool;
        config.fence = &vulkan.fence;
        config.isInputFormatted = 1;
        config.inputBuffer = &input.handle;
        config.buffer = &output.handle;
        config.inputBufferSize = config.bufferSize = &bytes;
        check(initializeVkFFT(&application, config), "planning");
    }
    ~Plan() { deleteVkFFT(&application); }
};

template <typename Sample>
static std::vector<double> sorted_samples(int count, Sample sample) {
    std::vector<double> times(count);
    std::generate(times.begin(), times.end(), sample);
    std::sort(times.begin(), times.end());
    return times;
}

// By the method of timing.cuh.
static std::vector<double> time_transform(peer::Vulkan& vulkan, Plan& plan) {
    int runs = 1;
    const auto sample = [&] {
        VkFFTLaunchParams launch = {};
        launch.commandBuffer = &vulkan.commands;
        return vulkan.run([&] {
            for (int run = 0; run < runs; ++run) check(VkFFTAppend(&plan.application, -1, &launch), "recording");
        }) / runs;
    };
    sample();
    runs = static_cast<int>(std::clamp(2000.0 / sample(), 1.0, 16.0));
    const auto begin = Clock::now();
    for (double previous = 0;;) {
        const double median = sorted_samples(5, sample)[2];
        const double seconds = std::chrono::duration<double>(Clock::now() - begin).count();
        if (seconds >= 1.5 || (seconds >= 0.1 && std::abs(median - previous) <= 0.02 * median)) break;
        previous = median;
    }
    return sorted_samples(15, sample);
}

static std::vector<double> run(peer::Vulkan& vulkan, const peer::Job& line) {
    if (line.operation != "fft" && line.operation != "fft_plan") {
        throw std::runtime_error("this program runs 'fft' and 'fft_plan', not '" + line.operation + "'");
    }
    const peer::FftJob job(line);
    const std::size_t bytes = job.input.size() * sizeof job.input[0];
    peer::Buffer input(vulkan, bytes, false), output(vulkan, bytes, false);
    Plan plan(vulkan, job, input, output);
    if (line.operation == "fft_plan") {
        return sorted_samples(3, [&] {
            const auto begin = Clock::now();
            const Plan again(vulkan, job, input, output);
            return std::chrono::duration<double, std::micro>(Clock::now() - begin).count();
        });
    }

    peer::Buffer staging(vulkan, bytes, true);
    std::memcpy(staging.mapped, job.input.data(), bytes);
    staging.copy_to(input);
    const std::vector<double> times = time_transform(vulkan, plan);
    output.copy_to(staging);
    const auto* result = static_cast<const peer::FftJob::Point*>(staging.mapped);
    job.verify({result, result + job.input.size()});
    return times;
}

int main() {
    glslang_initialize_process();
    for (std::string line; std::getline(std::cin, line);) {
        const peer::Job job(line);
        if (job.id.empty()) continue;
        try {
            static peer::Vulkan vulkan;
            const std::vector<double> times = run(vulkan, job);
            std::printf("%s ok %.3f %.3f %.3f\n", job.id.c_str(), times[times.size() / 2], times.front(), times.back());
        } catch (const std::exception& error) {
            std::printf("%s error %s\n", job.id.c_str(), error.what());
        }
        std::fflush(stdout);
    }
}
