// vkprim for C++17: handles that own, and errors that are thrown. Licence: MIT OR Apache-2.0.
//
// vkprim.h describes each operation. Its create and record functions are named in the calls here,
// which fill in struct_size:
//
//   vkprim::Operation sort = device.create(vkprim_sort_create, {.key_type = ..., .max_len = ...});
//   recording.record(vkprim_sort_record, sort, {.keys = ..., .len = ..., .scratch = ...});
//
// Where exceptions are turned off, an error is printed and ends the program.
#ifndef VKPRIM_HPP
#define VKPRIM_HPP

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "vkprim.h"

namespace vkprim {

// A failed call. what() says why.
class Error : public std::runtime_error {
  public:
    Error(VkprimResult result, const char *message) : runtime_error(message), result_(result) {}
    // One of VKPRIM_ERROR_*.
    VkprimResult result() const noexcept { return result_; }

  private:
    VkprimResult result_;
};

// Throws unless `result`, from this thread's last call of vkprim.h, is a success.
inline void check(VkprimResult result) {
    if (result == VKPRIM_SUCCESS) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Error(result, vkprim_last_error());
#else
    std::fprintf(stderr, "vkprim: %s\n", vkprim_last_error());
    std::abort();
#endif
}

namespace detail {

// Leaves a struct's type to be deduced from the function that takes it, so that braces can give it.
template <class T> struct Given {
    using Type = T;
};

// It can be moved but not copied. One that is empty is an error to use.
template <class T, void (*destroy)(T *)> class Handle {
  public:
    // For the functions of vkprim.h.
    T *get() const noexcept { return object_.get(); }
    explicit operator bool() const noexcept { return object_ != nullptr; }

  protected:
    template <class Create, class... Inputs> void adopt(Create create, Inputs... inputs) {
        T *object = nullptr;
        check(create(inputs..., &object));
        object_.reset(object);
    }

  private:
    struct Destroy {
        void operator()(T *object) const noexcept { destroy(object); }
    };
    std::unique_ptr<T, Destroy> object_;
};

} // namespace detail

// The compiled pipelines of one operation. Any number of threads may record it at once.
class Operation : public detail::Handle<VkprimOperation, vkprim_operation_destroy> {
  public:
    VkprimMemory memory(VkprimMemoryKind kind) const {
        VkprimMemory needs{};
        check(vkprim_operation_memory(get(), kind, &needs));
        return needs;
    }

    // The scratch for any call.
    VkprimMemory scratch() const { return memory(VKPRIM_MEMORY_SCRATCH); }

    // The scratch for lengths up to `len`.
    VkprimMemory scratch_for(uint64_t len) const {
        VkprimMemory needs{};
        check(vkprim_operation_scratch_for(get(), len, &needs));
        return needs;
    }

  private:
    friend class Device;
};

// The application's device. It, and all that is made from it, must go before the VkDevice does.
class Device : public detail::Handle<VkprimDevice, vkprim_device_destroy> {
  public:
    Device() = default;
    explicit Device(VkprimHost host) {
        host.struct_size = sizeof host;
        adopt(vkprim_device_create, &host);
    }

    // The same device, for operations whose slices may be views with gaps, or with addresses.
    Device strided() const { return derived(vkprim_device_strided); }
    Device addressed() const { return derived(vkprim_device_addressed); }

    // Compiles an operation by one of the functions vkprim_NAME_create.
    template <class Info>
    Operation create(VkprimResult (*function)(const VkprimDevice *, const Info *,
                                              VkprimOperation **),
                     typename detail::Given<Info>::Type info) const {
        info.struct_size = sizeof info;
        Operation operation;
        operation.adopt(function, get(), &info);
        return operation;
    }

  private:
    Device derived(VkprimResult (*function)(const VkprimDevice *, VkprimDevice **)) const {
        Device device;
        device.adopt(function, get());
        return device;
    }
};

// Keep one per command buffer in flight, until its commands have finished.
class Recording : public detail::Handle<VkprimRecording, vkprim_recording_destroy> {
  public:
    Recording() = default;
    explicit Recording(const Device &device) { adopt(vkprim_recording_create, device.get()); }

    // As vkprim_recording_begin.
    void begin(VkCommandBuffer commands) { check(vkprim_recording_begin(get(), commands)); }

    // Records `operation` by one of the functions vkprim_NAME_record.
    template <class Args>
    void record(VkprimResult (*function)(const VkprimOperation *, VkprimRecording *, const Args *),
                const Operation &operation, typename detail::Given<Args>::Type args) {
        args.struct_size = sizeof args;
        check(function(operation.get(), get(), &args));
    }
};

} // namespace vkprim

#endif
