// VkFFT on its Vulkan back end, with its default settings. The jobs `fft` and `dct` time a transform on
// the GPU; `fft_plan` times the creation of the complex transform's plan on the host.
#define VKFFT_BACKEND 0
#include <vkFFT.h>

#include <algorithm>
#include <chrono>
#include <type_traits>

#include "dct_job.hpp"
#include "fft_job.hpp"
#include "protocol.hpp"
#include "vulkan.hpp"

using Clock = std::chrono::steady_clock;

static void check(VkFFTResult status, const std::string& action) {
    if (status != VKFFT_SUCCESS) throw std::runtime_error(action + ": " + getVkFFTErrorString(status));
}

struct Plan {
    VkFFTApplication application = {};
    pfUINT bytes;

    template <typename Job>
    Plan(peer::Vulkan& vulkan, const Job& job, peer::Buffer& input, peer::Buffer& output)
        : bytes(job.input.size() * sizeof job.input[0]) {
        VkFFTConfiguration config = {};
        config.FFTdim = job.shape.size();
        std::reverse_copy(job.shape.begin(), job.shape.end(), config.size);
        config.numberBatches = job.batch;
        if (std::is_same_v<Job, peer::DctJob>) config.performDCT = 2;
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

template <typename Job>
static void run(peer::Vulkan& vulkan, const peer::Job& line) {
    const Job job(line);
    const std::size_t bytes = job.input.size() * sizeof job.input[0];
    peer::Buffer input(vulkan, bytes, false), output(vulkan, bytes, false);
    if (line.operation == "fft_plan") {
        return peer::answer_runs(line, [&](int runs) {
            peer::Times times;
            for (int run = 0; run < runs; ++run) {
                const auto begin = Clock::now();
                const Plan plan(vulkan, job, input, output);
                times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - begin).count());
            }
            return times;
        });
    }

    Plan plan(vulkan, job, input, output);
    peer::Buffer staging(vulkan, bytes, true);
    std::memcpy(staging.mapped, job.input.data(), bytes);
    staging.copy_to(input);
    peer::answer_runs(line, [&](int runs) {
        VkFFTLaunchParams launch = {};
        launch.commandBuffer = &vulkan.commands;
        return vulkan.run(runs, [&] { check(VkFFTAppend(&plan.application, -1, &launch), "recording"); });
    });
    output.copy_to(staging);
    const auto* result = static_cast<const typename Job::Point*>(staging.mapped);
    job.verify({result, result + job.input.size()});
}

int main() {
    glslang_initialize_process();
    return peer::answer_jobs([](const peer::Job& job) {
        static peer::Vulkan vulkan;
        if (job.operation == "dct") return run<peer::DctJob>(vulkan, job);
        if (job.operation == "fft" || job.operation == "fft_plan") return run<peer::FftJob>(vulkan, job);
        throw std::runtime_error("this program runs 'fft', 'fft_plan' and 'dct', not '" + job.operation + "'");
    });
}
