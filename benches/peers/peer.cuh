// What every CUDA peer shares: device memory, and the loop that answers jobs (see README.md).
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "device.hpp"
#include "protocol.hpp"
#include "timing.cuh"

namespace peer {

template <typename T>
class DeviceArray {
public:
    // Filled with a pattern, so that a result left by an earlier job cannot pass verification.
    explicit DeviceArray(std::size_t length) : length_(length) {
        void* memory = nullptr;
        check(cudaMalloc(&memory, length == 0 ? 1 : bytes()), "allocating device memory");
        data_.reset(static_cast<T*>(memory));
        check(cudaMemset(memory, 0xa5, bytes()), "filling device memory");
    }

    explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
        check(cudaMemcpy(data(), host.data(), bytes(), cudaMemcpyHostToDevice), "uploading");
    }

    T* data() const { return data_.get(); }

    std::vector<T> download() const {
        std::vector<T> host(length_);
        check(cudaMemcpy(host.data(), data(), bytes(), cudaMemcpyDeviceToHost), "downloading");
        return host;
    }

private:
    struct Free {
        void operator()(T* memory) const { cudaFree(memory); }
    };

    std::size_t bytes() const { return length_ * sizeof(T); }

    std::size_t length_;
    std::unique_ptr<T, Free> data_;
};

// Times `call(scratch, scratch_bytes)`, a CUB function that sizes its scratch when given none.
template <typename Call>
void time_cub(const Job& job, Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes), "sizing scratch");
    const DeviceArray<char> scratch(bytes);
    time_on_gpu(job, [&] { check(call(scratch.data(), bytes), "calling CUB"); });
}

inline int find_cuda_device() {
    int count = 0;
    check(cudaGetDeviceCount(&count), "counting devices");
    return find_device("CUDA", count, [](int index, unsigned char* uuid) {
        cudaDeviceProp properties;
        check(cudaGetDeviceProperties(&properties, index), "reading a device's properties");
        std::memcpy(uuid, properties.uuid.bytes, sizeof properties.uuid.bytes);
    });
}

// Does each job on standard input with `run(job)`, if it names this program's `operation`.
template <typename Run>
int serve(const std::string& operation, Run run) {
    return answer_jobs([&](const Job& job) {
        cudaGetLastError();  // Otherwise CUB would report an earlier job's error again.
        static const int device = find_cuda_device();
        check(cudaSetDevice(device), "choosing the device");
        if (job.operation != operation) {
            throw std::runtime_error("this program runs '" + operation + "', not '" +
                                     job.operation + "'");
        }
        run(job);
    });
}

}  // namespace peer
