#include "app.h"

#include <string.h>

enum { BUFFER_SIZE = 32 << 20, ALIGNMENT = 256, MAX_POOLS = 64, MAX_FAMILIES = 16, MAX_LEVELS = 4 };

static struct {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    uint32_t family;
    VkDevice device;
    VkPipelineCache cache;
    VkBuffer buffer;
    VkDeviceMemory buffer_memory, image_memory;
    char *mapped;
    VkDeviceSize used;
    VkImage image;
    VkImageView view;
    VkDeviceMemory storage_memory;
    VkImage storage;
    VkImageView levels[MAX_LEVELS];
    VkCommandPool pools[MAX_POOLS];
    int pool_count;
    uint32_t pipelines, named_pipelines, labels;
} app;

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data,
                                             void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    _Exit(1);
}

#define INSTANCE_CALL(name) ((PFN_##name)vkGetInstanceProcAddr(app.instance, #name))

static void create_instance(void) {
    VkValidationFeatureEnableEXT sync = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &(VkValidationFeaturesEXT){.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &sync},
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_1},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}};
    OK(vkCreateInstance(&info, NULL, &app.instance));
    VkDebugUtilsMessengerCreateInfoEXT listen = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report};
    OK(INSTANCE_CALL(vkCreateDebugUtilsMessengerEXT)(app.instance, &listen, NULL, &app.messenger));
}

static void create_device(void) {
    uint32_t count = 1;
    EXPECT(vkEnumeratePhysicalDevices(app.instance, &count, &app.physical) >= 0 && count == 1);
    VkQueueFamilyProperties families[MAX_FAMILIES];
    count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(app.physical, &count, families);
    // The last one with compute, which on most GPUs has no graphics.
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) app.family = i;
    }
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = app.family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    OK(vkCreateDevice(app.physical, &info, NULL, &app.device));
    VkPipelineCacheCreateInfo cache = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    OK(vkCreatePipelineCache(app.device, &cache, NULL, &app.cache));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(app.physical, &all);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (all.memoryTypes[type].propertyFlags & flags) != flags) {
        EXPECT(++type < all.memoryTypeCount);
    }
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    OK(vkAllocateMemory(app.device, &info, NULL, &memory));
    return memory;
}

static const VkBufferUsageFlags USAGE =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

static void create_buffer(void) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BUFFER_SIZE, .usage = USAGE};
    OK(vkCreateBuffer(app.device, &info, NULL, &app.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(app.device, app.buffer, &needs);
    app.buffer_memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    OK(vkBindBufferMemory(app.device, app.buffer, app.buffer_memory, 0));
    void *mapped;
    OK(vkMapMemory(app.device, app.buffer_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    app.mapped = memset(mapped, 0xA5, BUFFER_SIZE);
}

// What vkprim is given in place of Vulkan's own functions, to see what it does with them.

#define DEVICE_CALL(name) ((PFN_##name)vkGetDeviceProcAddr(app.device, #name))

static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                       uint32_t count,
                                                       const VkComputePipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *pipelines) {
    EXPECT(cache == app.cache);
    app.pipelines += count;
    return vkCreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static VKAPI_ATTR VkResult VKAPI_CALL set_name(VkDevice device,
                                               const VkDebugUtilsObjectNameInfoEXT *info) {
    app.named_pipelines += info->objectType == VK_OBJECT_TYPE_PIPELINE && *info->pObjectName;
    return DEVICE_CALL(vkSetDebugUtilsObjectNameEXT)(device, info);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkCommandBuffer commands,
                                              const VkDebugUtilsLabelEXT *label) {
    __atomic_fetch_add(&app.labels, !strncmp(label->pLabelName, "vkprim", 6), __ATOMIC_RELAXED);
    DEVICE_CALL(vkCmdBeginDebugUtilsLabelEXT)(commands, label);
}

#define WATCH(function, watcher) \
    if (strcmp(name, #function) == 0) return (PFN_vkVoidFunction)watcher

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char *name) {
    WATCH(vkCreateComputePipelines, create_pipelines);
    WATCH(vkSetDebugUtilsObjectNameEXT, set_name);
    WATCH(vkCmdBeginDebugUtilsLabelEXT, begin_label);
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance,
                                                                  const char *name) {
    WATCH(vkGetDeviceProcAddr, device_function);
    return vkGetInstanceProcAddr(instance, name);
}

VkprimHost app_open(void) {
    create_instance();
    create_device();
    create_buffer();
    return (VkprimHost){.struct_size = sizeof(VkprimHost),
                        .get_instance_proc_addr = instance_function,
                        .instance = app.instance,
                        .physical_device = app.physical,
                        .device = app.device,
                        .api_version = VK_API_VERSION_1_1,
                        .features = VKPRIM_FEATURE_DEBUG_UTILS,
                        .pipeline_cache = app.cache};
}

void app_close(void) {
    EXPECT(app.pipelines > 0 && app.named_pipelines == app.pipelines && app.labels > 0);
    for (int i = 0; i < app.pool_count; i++) vkDestroyCommandPool(app.device, app.pools[i], NULL);
    for (int i = 0; i < MAX_LEVELS; i++) vkDestroyImageView(app.device, app.levels[i], NULL);
    vkDestroyImage(app.device, app.storage, NULL);
    vkFreeMemory(app.device, app.storage_memory, NULL);
    vkDestroyImageView(app.device, app.view, NULL);
    vkDestroyImage(app.device, app.image, NULL);
    vkFreeMemory(app.device, app.image_memory, NULL);
    vkDestroyBuffer(app.device, app.buffer, NULL);
    vkFreeMemory(app.device, app.buffer_memory, NULL);
    vkDestroyPipelineCache(app.device, app.cache, NULL);
    vkDestroyDevice(app.device, NULL);
    INSTANCE_CALL(vkDestroyDebugUtilsMessengerEXT)(app.instance, app.messenger, NULL);
    vkDestroyInstance(app.instance, NULL);
}

VkprimSlice app_upload(const void *data, size_t size) {
    VkprimSlice slice = {app.buffer, app.used, size};
    app.used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    EXPECT(app.used <= BUFFER_SIZE);
    if (data) memcpy(app.mapped + slice.offset, data, size);
    return slice;
}

VkprimSlice app_memory(const VkprimOperation *operation, VkprimMemoryKind kind) {
    VkprimMemory needs;
    OK(vkprim_operation_memory(operation, kind, &needs));
    EXPECT(ALIGNMENT % needs.alignment == 0 && (needs.usage & ~USAGE) == 0);
    return app_upload(NULL, needs.size);
}

const void *app_read(VkprimSlice slice) { return app.mapped + slice.offset; }

VkprimTexture app_texture(VkCommandBuffer commands, uint32_t width, uint32_t height,
                          VkClearColorValue color) {
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                              .extent = {width, height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    OK(vkCreateImage(app.device, &info, NULL, &app.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(app.device, app.image, &needs);
    app.image_memory = allocate(needs, 0);
    OK(vkBindImageMemory(app.device, app.image, app.image_memory, 0));
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = app.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = info.format,
                                  .subresourceRange = all};
    OK(vkCreateImageView(app.device, &view, NULL, &app.view));

    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = app.image,
                                    .subresourceRange = all};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdClearColorImage(commands, app.image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &all);
    barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
    barrier.oldLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.newLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return (VkprimTexture){.view = app.view, .size = {width, height}, .layout = barrier.newLayout};
}

void app_levels(VkCommandBuffer commands, uint32_t width, uint32_t height, uint32_t count,
                VkprimLevel *levels) {
    EXPECT(count <= MAX_LEVELS);
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32_SFLOAT,
                              .extent = {width, height, 1},
                              .mipLevels = count,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    OK(vkCreateImage(app.device, &info, NULL, &app.storage));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(app.device, app.storage, &needs);
    app.storage_memory = allocate(needs, 0);
    OK(vkBindImageMemory(app.device, app.storage, app.storage_memory, 0));
    for (uint32_t i = 0; i < count; i++) {
        VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = app.storage,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                      .format = info.format,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, i, 1, 0, 1}};
        OK(vkCreateImageView(app.device, &view, NULL, &app.levels[i]));
        levels[i] = (VkprimLevel){app.levels[i], {width >> i ? width >> i : 1, height >> i ? height >> i : 1}};
    }
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = app.storage,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, count, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkCommandBuffer app_begin(void) {
    EXPECT(app.pool_count < MAX_POOLS);
    VkCommandPool *pool = &app.pools[app.pool_count++];
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = app.family};
    OK(vkCreateCommandPool(app.device, &info, NULL, pool));
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = *pool,
                                       .commandBufferCount = 1};
    VkCommandBuffer commands;
    OK(vkAllocateCommandBuffers(app.device, &one, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    OK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void app_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                                                VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void app_submit(VkCommandBuffer commands) {
    app_barrier(commands);
    OK(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(app.device, app.family, 0, &queue);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    OK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    OK(vkQueueWaitIdle(queue));
}
