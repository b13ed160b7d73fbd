// A small Vulkan application for the two programs. It runs under the validation layer, on the
// queue family with compute that can do least else.
#ifndef APP_H
#define APP_H

#include <stdio.h>
#include <stdlib.h>
#include <vkprim.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EXPECT(condition)                                                                         \
    do {                                                                                          \
        if (!(condition)) {                                                                       \
            fprintf(stderr, "%s:%d: %s is false; last error: %s\n", __FILE__, __LINE__,           \
                    #condition, vkprim_last_error());                                             \
            exit(1);                                                                              \
        }                                                                                         \
    } while (0)
// For Vulkan's calls and vkprim's alike.
#define OK(call) EXPECT((call) == 0)

// Starts Vulkan, and describes it to vkprim.
VkprimHost app_open(void);
// Destroys everything. Fails if a Vulkan object has leaked, or if vkprim has not used the pipeline
// cache, named its pipelines and labelled its operations.
void app_close(void);

// A part of one mapped buffer, holding `data` unless that is NULL.
VkprimSlice app_upload(const void *data, size_t size);
// A part that suits what `operation` needs.
VkprimSlice app_memory(const VkprimOperation *operation, VkprimMemoryKind kind);
const void *app_read(VkprimSlice slice);
// The application's one image, cleared to `color` by `commands`.
VkprimTexture app_texture(VkCommandBuffer commands, uint32_t width, uint32_t height,
                          VkClearColorValue color);
// The mip levels of the application's one storage image, of R32_SFLOAT in the layout GENERAL.
void app_levels(VkCommandBuffer commands, uint32_t width, uint32_t height, uint32_t count,
                VkprimLevel *levels);

// A begun command buffer with a pool of its own.
VkCommandBuffer app_begin(void);
// Orders what compute shaders wrote before later compute shaders and the host.
void app_barrier(VkCommandBuffer commands);
// Ends, submits and waits.
void app_submit(VkCommandBuffer commands);

#ifdef __cplusplus
}
#endif
#endif
