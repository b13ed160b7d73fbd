// What a renderer has already: a device with nothing enabled, memory and a command buffer.
#ifndef SET_UP_H
#define SET_UP_H

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define OK(call) \
    if ((call) != VK_SUCCESS) die(#call " failed")

enum { APP_BYTES = 8 << 20, APP_ALIGNMENT = 256, APP_MOST_FAMILIES = 16 };

typedef struct App {
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t family;
    VkDevice device;
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    VkDeviceSize used;
    VkCommandPool pool;
    // It is being recorded.
    VkCommandBuffer commands;
} App;

static inline void die(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static inline void app_make_device(App *app) {
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &about};
    OK(vkCreateInstance(&instance, NULL, &app->instance));
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(app->instance, &count, &app->physical) < 0 || count == 0) die("no device");

    VkQueueFamilyProperties families[APP_MOST_FAMILIES];
    count = APP_MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(app->physical, &count, families);
    while (app->family + 1 < count && !(families[app->family].queueFlags & VK_QUEUE_COMPUTE_BIT)) app->family++;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = app->family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    OK(vkCreateDevice(app->physical, &device, NULL, &app->device));
}

static inline void app_make_buffer(App *app) {
    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = APP_BYTES,
                                 .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    OK(vkCreateBuffer(app->device, &buffer, NULL, &app->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties all;
    vkGetBufferMemoryRequirements(app->device, app->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(app->physical, &all);
    // Vulkan promises such a type.
    const VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (all.memoryTypes[type].propertyFlags & flags) != flags) type++;
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size, .memoryTypeIndex = type};
    OK(vkAllocateMemory(app->device, &memory, NULL, &app->memory));
    OK(vkBindBufferMemory(app->device, app->buffer, app->memory, 0));
    OK(vkMapMemory(app->device, app->memory, 0, VK_WHOLE_SIZE, 0, &app->mapped));
}

static inline App app_open(void) {
    App app = {0};
    app_make_device(&app);
    app_make_buffer(&app);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = app.family};
    OK(vkCreateCommandPool(app.device, &pool, NULL, &app.pool));
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = app.pool, .commandBufferCount = 1};
    OK(vkAllocateCommandBuffers(app.device, &one, &app.commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    OK(vkBeginCommandBuffer(app.commands, &begin));
    return app;
}

// The next part of the one buffer.
static inline VkDescriptorBufferInfo app_range(App *app, VkDeviceSize size) {
    VkDescriptorBufferInfo range = {app->buffer, app->used, size};
    app->used += (size + APP_ALIGNMENT - 1) / APP_ALIGNMENT * APP_ALIGNMENT;
    if (app->used > APP_BYTES) die("the buffer is full");
    return range;
}

static inline void *app_mapped(const App *app, VkDescriptorBufferInfo range) {
    return (char *)app->mapped + range.offset;
}

// Runs the commands, and waits until the host can read what their shaders wrote.
static inline void app_submit(const App *app) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                         1, &barrier, 0, NULL, 0, NULL);
    OK(vkEndCommandBuffer(app->commands));
    VkQueue queue;
    vkGetDeviceQueue(app->device, app->family, 0, &queue);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &app->commands};
    OK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    OK(vkQueueWaitIdle(queue));
}

static inline void app_close(const App *app) {
    vkDestroyCommandPool(app->device, app->pool, NULL);
    vkDestroyBuffer(app->device, app->buffer, NULL);
    vkFreeMemory(app->device, app->memory, NULL);
    vkDestroyDevice(app->device, NULL);
    vkDestroyInstance(app->instance, NULL);
}

#endif
