// The little Vulkan that a peer needs: a device, buffers, and timed submissions.
#pragma once

#include <vulkan/vulkan.h>

#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "device.hpp"

namespace peer {

inline void check(VkResult result, const std::string& action) {
    if (result != VK_SUCCESS) throw std::runtime_error(action + ": VkResult " + std::to_string(result));
}

// The device that vkprim runs on. It lives until the program ends.
struct Vulkan {
    static constexpr uint32_t most_runs = 64;

    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool stamps;

    Vulkan() {
        VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
        application.apiVersion = VK_API_VERSION_1_1;
        VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
        VkInstance instance;
        check(vkCreateInstance(&instance_info, nullptr, &instance), "creating an instance");
        VkPhysicalDevice all[16];
        uint32_t count = 16;
        vkEnumeratePhysicalDevices(instance, &count, all);
        physical = all[find_device("Vulkan", count, [&](int index, unsigned char* uuid) {
            VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
            VkPhysicalDeviceProperties2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
            vkGetPhysicalDeviceProperties2(all[index], &query);
            std::memcpy(uuid, identity.deviceUUID, VK_UUID_SIZE);
        })];
        vkGetPhysicalDeviceProperties(physical, &properties);

        VkQueueFamilyProperties families[16];
        uint32_t family = 0;
        vkGetPhysicalDeviceQueueFamilyProperties(physical, &(count = 16), families);
        while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
        const float priority = 1;
        VkDeviceQueueCreateInfo queue_info{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
        VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue_info};
        check(vkCreateDevice(physical, &device_info, nullptr, &device), "creating a device");
        vkGetDeviceQueue(device, family, 0, &queue);

        VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
        check(vkCreateCommandPool(device, &pool_info, nullptr, &pool), "creating a command pool");
        VkCommandBufferAllocateInfo commands_info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                  VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        check(vkAllocateCommandBuffers(device, &commands_info, &commands), "allocating a command buffer");
        VkFenceCreateInfo fence_info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        check(vkCreateFence(device, &fence_info, nullptr, &fence), "creating a fence");
        VkQueryPoolCreateInfo stamps_info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                          2 * most_runs};
        check(vkCreateQueryPool(device, &stamps_info, nullptr, &stamps), "creating a query pool");
    }

    // Runs what `record()` writes to `commands` several times in one submission, each between
    // timestamps of its own, and returns their GPU times in microseconds.
    template <typename Record>
    std::vector<double> run(uint32_t runs, Record record) {
        if (runs > most_runs) throw std::runtime_error("too many runs for one submission");
        VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        check(vkBeginCommandBuffer(commands, &begin), "beginning commands");
        vkCmdResetQueryPool(commands, stamps, 0, 2 * runs);
        for (uint32_t run = 0; run < runs; ++run) {
            barrier();
            vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 2 * run);
            record();
            vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, 2 * run + 1);
        }
        barrier();
        check(vkEndCommandBuffer(commands), "ending commands");
        VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands};
        check(vkQueueSubmit(queue, 1, &submit, fence), "submitting");
        check(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX), "waiting");
        check(vkResetFences(device, 1, &fence), "resetting a fence");
        uint64_t ticks[2 * most_runs];
        check(vkGetQueryPoolResults(device, stamps, 0, 2 * runs, sizeof ticks, ticks, sizeof *ticks,
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
              "reading timestamps");
        std::vector<double> times;
        for (uint32_t run = 0; run < runs; ++run) {
            times.push_back((ticks[2 * run + 1] - ticks[2 * run]) * 1e-3 * properties.limits.timestampPeriod);
        }
        return times;
    }

private:
    void barrier() {
        VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                             nullptr, 0, nullptr);
    }
};

class Buffer {
public:
    VkBuffer handle = VK_NULL_HANDLE;
    // Null unless the buffer is on the host.
    void* mapped = nullptr;

    Buffer(Vulkan& vulkan, VkDeviceSize bytes, bool on_host) : vulkan_(vulkan), bytes_(bytes) {
        const VkDevice device = vulkan.device;
        VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes,
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        check(vkCreateBuffer(device, &info, nullptr, &handle), "creating a buffer");
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(device, handle, &needs);
        VkPhysicalDeviceMemoryProperties kinds;
        vkGetPhysicalDeviceMemoryProperties(vulkan.physical, &kinds);
        const VkMemoryPropertyFlags wanted =
            on_host ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                    : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
        uint32_t kind = 0;
        while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & wanted) != wanted) {
            if (++kind == kinds.memoryTypeCount) throw std::runtime_error("no memory type fits");
        }
        VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, kind};
        check(vkAllocateMemory(device, &allocation, nullptr, &memory_), "allocating memory");
        check(vkBindBufferMemory(device, handle, memory_, 0), "binding memory");
        if (on_host) check(vkMapMemory(device, memory_, 0, bytes, 0, &mapped), "mapping memory");
    }

    ~Buffer() {
        vkDestroyBuffer(vulkan_.device, handle, nullptr);
        vkFreeMemory(vulkan_.device, memory_, nullptr);
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    void copy_to(const Buffer& target) const {
        const VkBufferCopy all{0, 0, bytes_};
        vulkan_.run(1, [&] { vkCmdCopyBuffer(vulkan_.commands, handle, target.handle, 1, &all); });
    }

private:
    Vulkan& vulkan_;
    VkDeviceSize bytes_;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

}  // namespace peer
