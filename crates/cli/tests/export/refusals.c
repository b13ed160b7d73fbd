// What exported headers refuse. It prints nothing unless one lets something pass.
#include "doubles.h"
#include "fft.h"
#include "fill.h"
#include "lanes.h"
#include "set_up.h"

#define REFUSED(call, code, holder, words)                            \
    if ((call) != (code) || !strstr((holder).error, words)) {         \
        printf("line %d: %s\n", __LINE__, (holder).error), exit(1);   \
    }
#define WRONG(call, holder, words) REFUSED(call, VK_ERROR_VALIDATION_FAILED_EXT, holder, words)
#define UNFIT(call, holder, words) REFUSED(call, VK_ERROR_FEATURE_NOT_PRESENT, holder, words)
#define CREATE(name, plan, options) name##_create(plan, find, app.instance, app.physical, app.device, options)

static App app;
// What the device claims to be.
static VkPhysicalDeviceProperties2 claims;
static VkPhysicalDeviceSubgroupProperties subgroups;

static VKAPI_ATTR void VKAPI_CALL claimed(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *all) {
    (void)physical;
    all->properties = claims.properties;
    *(VkPhysicalDeviceSubgroupProperties *)all->pNext = subgroups;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0) return (PFN_vkVoidFunction)claimed;
    return vkGetInstanceProcAddr(instance, name);
}

// A GPU that the class nvidia fits.
static VkPhysicalDeviceLimits *claim_nvidia(void) {
    vkGetPhysicalDeviceProperties(app.physical, &claims.properties);
    strcpy(claims.properties.deviceName, "GPU");
    claims.properties.vendorID = 0x10DE;
    claims.properties.limits.maxComputeSharedMemorySize = 48 << 10;
    subgroups.subgroupSize = 32;
    subgroups.supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    subgroups.supportedOperations = 0xFF;
    return &claims.properties.limits;
}

static void check_devices(void) {
    lanes_plan lanes;
    claim_nvidia(), claims.properties.vendorID = 0x1002;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "no plan is for GPU");
    claim_nvidia(), subgroups.subgroupSize = 64;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "subgroups of another size");
    claim_nvidia(), subgroups.supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "more subgroup operations");
    claim_nvidia()->maxComputeSharedMemorySize = 32 << 10;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "more shared memory");
    claim_nvidia()->maxComputeWorkGroupInvocations = 128;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "larger workgroups");
    claim_nvidia()->maxStorageBufferRange = 4 * 9998;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "maxStorageBufferRange");
    claim_nvidia()->maxPerStageDescriptorStorageBuffers = 2;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "more storage buffers");
    claim_nvidia(), strcpy(claims.properties.deviceName, "llvmpipe"), claims.properties.driverVersion = 1;
    UNFIT(CREATE(lanes, &lanes, NULL), lanes, "cut loops short");
    WRONG(lanes_create(&lanes, find, app.instance, app.physical, NULL, NULL), lanes, "must not be NULL");
    lanes_destroy(&lanes);

    doubles_plan doubles;
    claim_nvidia();
    UNFIT(CREATE(doubles, &doubles, NULL), doubles, "needs shaderFloat64");
    UNFIT(CREATE(doubles, &doubles, &(doubles_options){.enabled_features = "shaderFloat6 shaderFloat640"}),
          doubles, "needs shaderFloat64");
}

static void check_class(const char *asked, const char *taken) {
    fft_plan fft;
    OK(CREATE(fft, &fft, &(fft_options){.device_class = asked}));
    if (strcmp(fft.device_class, taken) != 0) printf("%s, not %s\n", fft.device_class, taken), exit(1);
    fft_destroy(&fft);
}

static void check_arguments(void) {
    fft_plan fft;
    fft_bindings bound;
    claim_nvidia(), claims.properties.vendorID = 0;
    OK(CREATE(fft, &fft, NULL));
    const fft_buffers fine = {app_range(&app, 1600), app_range(&app, 1600), app_range(&app, 4),
                              app_range(&app, fft_scratch_size(&fft)), app_range(&app, fft_tables_size(&fft))};
    fft_buffers buffers;
    buffers = fine, buffers.input.range = 60;
    WRONG(fft_bind(&fft, &buffers, &bound), bound, "input holds 60 bytes, but the plan needs 1600");
    buffers = fine, buffers.input.range = VK_WHOLE_SIZE;
    WRONG(fft_bind(&fft, &buffers, &bound), bound, "not VK_WHOLE_SIZE");
    buffers = fine, buffers.length.buffer = VK_NULL_HANDLE;
    WRONG(fft_bind(&fft, &buffers, &bound), bound, "length has no buffer");
    buffers = fine, buffers.output.offset += 8;
    WRONG(fft_bind(&fft, &buffers, &bound), bound, "not a multiple of 16");
    buffers = fine, buffers.output.offset = fine.input.offset + 48;
    WRONG(fft_bind(&fft, &buffers, &bound), bound, "input and output overlap");
    WRONG(fft_record(&bound, app.commands), bound, "bindings that are bound");
    OK(fft_bind(&fft, &fine, &bound));
    WRONG(fft_record(&bound, app.commands), bound, "call fft_record_tables first");
    WRONG(fft_record_tables(&bound, NULL), bound, "a command buffer");
    // Tables that were filled serve other bindings of the same memory, and no other memory.
    fft_bindings sharing, apart;
    buffers = fine, buffers.scratch = app_range(&app, fine.scratch.range);
    OK(fft_bind(&fft, &buffers, &sharing));
    buffers.tables = app_range(&app, fine.tables.range);
    OK(fft_bind(&fft, &buffers, &apart));
    OK(fft_record_tables(&bound, app.commands));
    VkMemoryBarrier filled_tables = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    vkCmdPipelineBarrier(app.commands, compute, compute, 0, 1, &filled_tables, 0, NULL, 0, NULL);
    OK(fft_record(&sharing, app.commands));
    WRONG(fft_record(&apart, app.commands), apart, "call fft_record_tables first");
    fft_unbind(&sharing), fft_unbind(&apart);
    fft_unbind(&bound), fft_unbind(&bound), fft_destroy(&fft), fft_destroy(&fft), fft_destroy(NULL);
    WRONG(fft_bind(&fft, &fine, &bound), bound, "a plan that was created");

    fill_plan fill;
    fill_bindings filled;
    OK(CREATE(fill, &fill, NULL));
    OK(fill_bind(&fill, &(fill_buffers){.output = app_range(&app, 4 * 99), .length = fine.length}, &filled));
    WRONG(fill_record(&filled, app.commands, &fine, 8), filled, "take 4 bytes, but 8 were given");
    WRONG(fill_record(&filled, app.commands, NULL, 4), filled, "take 4 bytes, but 0 were given");
    fill_unbind(&filled), fill_destroy(&fill);
}

int main(void) {
    app = app_open();
    check_devices();
    claim_nvidia(), check_class(NULL, "nvidia"), check_class("portable", "portable");
    claim_nvidia()->maxComputeSharedMemorySize = 16 << 10, check_class(NULL, "portable");
    check_arguments();
    app_close(&app);
    return 0;
}
