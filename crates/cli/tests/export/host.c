// Lets the tests call exported headers, all of which share this one program. `plans.inc` includes
// each, and has a HOST for it.
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

typedef struct Device {
    PFN_vkGetInstanceProcAddr find;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    // What the device is to claim, unless it is 0.
    uint32_t vendor_id;
} Device;

static Device real;

static VKAPI_ATTR void VKAPI_CALL claimed(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *all) {
    ((PFN_vkGetPhysicalDeviceProperties2)real.find(real.instance, "vkGetPhysicalDeviceProperties2"))(physical, all);
    if (real.vendor_id) all->properties.vendorID = real.vendor_id;
}

static inline VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0) return (PFN_vkVoidFunction)claimed;
    return real.find(instance, name);
}

#define CHECK(call, holder) \
    if ((call) != VK_SUCCESS) fprintf(stderr, "%s: %s\n", #call, (holder).error), abort()

// Between two routines.
static inline void barrier(VkCommandBuffer commands) {
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                           VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    ((PFN_vkCmdPipelineBarrier)real.find(real.instance, "vkCmdPipelineBarrier"))(
        commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
        &all, 0, NULL, 0, NULL);
}

// SIZES fills `sizes` with those of the plan's memories, and RECORD records its routines.
#define HOST(name, SIZES, RECORD)                                                                  \
    static name##_plan name##_held;                                                                \
    static name##_bindings name##_bound;                                                           \
    void open_##name(const Device *device, VkDeviceSize *sizes) {                                  \
        name##_plan *plan = &name##_held;                                                          \
        name##_options options = {.enabled_features = "robustBufferAccess shaderFloat64"};         \
        real = *device;                                                                            \
        CHECK(name##_create(plan, find, real.instance, real.physical, real.device, &options), *plan); \
        SIZES                                                                                      \
    }                                                                                              \
    void record_##name(const VkDescriptorBufferInfo *ranges, VkCommandBuffer commands,             \
                       const void *params, size_t size) {                                          \
        name##_bindings *bindings = &name##_bound;                                                 \
        name##_buffers buffers;                                                                    \
        (void)params, (void)size;                                                                  \
        memcpy(&buffers, ranges, sizeof buffers);                                                  \
        CHECK(name##_bind(&name##_held, &buffers, bindings), *bindings);                           \
        RECORD                                                                                     \
    }                                                                                              \
    void close_##name(void) {                                                                      \
        name##_unbind(&name##_bound);                                                              \
        name##_destroy(&name##_held);                                                              \
    }

#include "plans.inc"
