// NAME: a plan that vkprim @VERSION@ exported. Do not edit it. Licence: MIT OR Apache-2.0.
//
// It is C99 and C++, needs Vulkan 1.1, links no Vulkan function and keeps no global state.
//
//     NAME_create(&plan, vkGetInstanceProcAddr, instance, physical_device, device, NULL);
//     // Make a buffer of NAME_scratch_size(&plan) bytes, and fill in a NAME_buffers.
//     NAME_bind(&plan, &buffers, &bindings);
//     NAME_record(&bindings, command_buffer); // Each frame.
//     NAME_unbind(&bindings);
//     NAME_destroy(&plan);
//
// A call that fails has made and recorded nothing. It returns VK_ERROR_VALIDATION_FAILED_EXT for a
// wrong argument, VK_ERROR_FEATURE_NOT_PRESENT for a device that no plan fits, or Vulkan's own
// error. The member `error` of the plan (after create) or of the bindings then says why.
#ifndef VKPRIM_PLAN_NAME_H
#define VKPRIM_PLAN_NAME_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum {
@COUNTS@
};
@TYPES@
// The ranges that a plan runs on. Each has at least the bytes stated, and STORAGE_BUFFER usage unless
// it is a uniform buffer. It overlaps no other unless both are only read.
typedef struct NAME_buffers {
@BUFFERS@
} NAME_buffers;

// Zero it, and set what you need.
typedef struct NAME_options {
    VkPipelineCache pipeline_cache;
    // It must outlive the plan.
    const VkAllocationCallbacks *allocator;
    // The enabled device features, by their names and with spaces between. These plans need @FEATURES@.
    const char *enabled_features;
    // Takes only the plan of this class, which must still fit. The classes: @CLASSES@.
    const char *device_class;
} NAME_options;

// The pipelines for one device. It must stay at its address while it has bindings.
typedef struct NAME_plan {
    char error[256];
    // The class whose plan was taken.
    const char *device_class;
    // The rest is private.
    const struct NAME_impl_class *chosen;
    VkDevice device;
    const VkAllocationCallbacks *allocator;
    VkDeviceSize storage_alignment, uniform_alignment, largest_binding;
    // The ranges that each set-up routine was last recorded for.
    VkDescriptorBufferInfo set_up_for[NAME_impl_routine_count][NAME_impl_range_count];
    // A bit for each that has been recorded at all.
    uint32_t set_up;
    struct {
@FUNCTION_MEMBERS@
    } vk;
    VkDescriptorSetLayout set_layouts[NAME_impl_kernel_count];
    VkPipelineLayout layouts[NAME_impl_kernel_count];
    VkPipeline pipelines[NAME_impl_kernel_count];
} NAME_plan;

// A plan's descriptor sets for one set of buffers. They never change, so any number of command
// buffers and threads may record them.
typedef struct NAME_bindings {
    char error[256];
    // The rest is private.
    NAME_plan *plan;
    VkDescriptorBufferInfo ranges[NAME_impl_range_count];
    // The bytes that are bound before each range, to reach an offset that the device takes.
    VkDeviceSize leads[NAME_impl_range_count];
    // A bit for each set-up routine that was recorded with these very bindings.
    uint32_t set_up;
    VkDescriptorPool pool;
    VkDescriptorSet sets[NAME_impl_most_steps];
} NAME_bindings;

// Takes the first plan that fits the device, and compiles its pipelines. The instance has Vulkan
// 1.1 or later. `options` may be NULL.
static inline VkResult NAME_create(
    NAME_plan *plan, PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
    VkPhysicalDevice physical_device, VkDevice device, const NAME_options *options);

@SIZE_DECLARATIONS@
// Checks the buffers, and makes their descriptor sets. The buffers must outlive the bindings.
static inline VkResult NAME_bind(
    NAME_plan *plan, const NAME_buffers *buffers, NAME_bindings *bindings);

// These record outside a render pass, and overwrite the bound compute pipeline, descriptor set 0
// and the push constants. The barriers before and after are yours, also between two of them. Compute
// shaders make all accesses: SHADER_READ and SHADER_WRITE, or UNIFORM_READ of a uniform buffer. What
// has INDIRECT_BUFFER usage and is not scratch is also read as INDIRECT_COMMAND_READ.
//
// Record set-up routines while no other thread records. One serves its own bindings, and until its
// next call any others that have the same memory for what it writes.
@RECORD_DECLARATIONS@
// Once their commands have finished. Both take NULL, zeros, and what a failed call has left.
static inline void NAME_unbind(NAME_bindings *bindings);
static inline void NAME_destroy(NAME_plan *plan);

// Everything below is private.

typedef struct NAME_impl_kernel {
    const uint32_t *code;
    size_t code_size;
    uint32_t push_size;
    // A bit for each binding.
    uint32_t storage_bindings, uniform_bindings;
} NAME_impl_kernel;

// A member of NAME_buffers.
typedef struct NAME_impl_range {
    const char *name;
    // Whether it is the plan's own memory, whose size depends on the class.
    VkBool32 is_memory;
    VkBool32 is_uniform;
    VkBool32 is_written;
    // Whether kernels take its offset in a push constant. If not, the device's alignment holds too.
    VkBool32 takes_offset;
    uint32_t alignment;
} NAME_impl_range;

typedef struct NAME_impl_binding {
    uint32_t index;
    uint32_t range;
    // What is bound of that range.
    VkDeviceSize offset, size;
    // Unless `stride` is 0, this word of the push constants counts the lead in steps of that size.
    uint32_t start_word, stride;
} NAME_impl_binding;

// Bytes of the parameters that go into the push constants.
typedef struct NAME_impl_copy {
    uint32_t push_offset, params_offset, size;
} NAME_impl_copy;

typedef enum NAME_impl_action {
    NAME_impl_dispatch,
    NAME_impl_dispatch_indirect,
    NAME_impl_compute_barrier,
    NAME_impl_indirect_barrier
} NAME_impl_action;

typedef struct NAME_impl_step {
    NAME_impl_action action;
    uint32_t kernel;
    // Places in the tables of bindings, push constants and copies.
    uint32_t first_binding, binding_count, first_word, first_copy, copy_count;
    uint32_t workgroups[3];
    // Where an indirect dispatch has its workgroups.
    uint32_t grid_range;
    VkDeviceSize grid_offset;
} NAME_impl_step;

typedef struct NAME_impl_class {
    const char *name;
    // What a device must have. A vendor, or a size of subgroups, of 0 means any.
    uint32_t vendor_id, invocations, workgroup_size[3], shared_bytes, binding_bytes, storage_buffers;
    VkSubgroupFeatureFlags subgroup_operations;
    uint32_t fewest_lanes, most_lanes;
    VkBool32 long_loops;
    const char *features;
    VkDeviceSize sizes[NAME_impl_range_count];
    // Routine r has the steps from first_steps[r] to first_steps[r + 1].
    uint32_t first_steps[NAME_impl_routine_count + 1];
} NAME_impl_class;

@TABLES@
static inline VkResult NAME_impl_fail(char *error, VkResult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, sizeof(((NAME_plan *)0)->error), format, arguments);
    va_end(arguments);
    return result;
}

// Whether each word of `wanted` is one of `words`.
static inline int NAME_impl_has_words(const char *words, const char *wanted) {
    for (; *wanted; wanted += strspn(wanted, " ")) {
        size_t length = strcspn(wanted, " ");
        const char *word = words ? words : "";
        while (*word && (strcspn(word, " ") != length || strncmp(word, wanted, length) != 0)) {
            word += strcspn(word, " ");
            word += strspn(word, " ");
        }
        if (!*word) return 0;
        wanted += length;
    }
    return 1;
}

// The vendor whose plan the device may take, or 0.
static inline uint32_t NAME_impl_vendor(const VkPhysicalDeviceProperties *device) {
    const uint32_t apple = 0x106B, mesa = 0x10005;
#ifdef __APPLE__
    // MoltenVK states 32 lanes for GPUs of AMD's that have 64.
    const uint32_t amd = 0x1002;
    if (device->vendorID == amd) return 0;
#endif
    if (device->vendorID == mesa && strncmp(device->deviceName, "Apple", 5) == 0) return apple;
    return device->vendorID;
}

// What the plan needs and the device lacks, or NULL if it fits.
static inline const char *NAME_impl_lacks(
    const NAME_impl_class *plan, const VkPhysicalDeviceProperties *device,
    const VkPhysicalDeviceSubgroupProperties *subgroups, const char *enabled_features) {
    const VkPhysicalDeviceLimits *limits = &device->limits;
    const uint32_t lanes = subgroups->subgroupSize;
    const VkSubgroupFeatureFlags operations =
        subgroups->supportedStages & VK_SHADER_STAGE_COMPUTE_BIT ? subgroups->supportedOperations : 0;
    // Lavapipe before version 25 silently ends long loops.
    const int cuts_loops =
        strncmp(device->deviceName, "llvmpipe", 8) == 0 && device->driverVersion >> 22 < 25;

    if (plan->invocations > limits->maxComputeWorkGroupInvocations) return "larger workgroups";
    for (int axis = 0; axis < 3; axis++) {
        if (plan->workgroup_size[axis] > limits->maxComputeWorkGroupSize[axis]) return "larger workgroups";
    }
    if (plan->shared_bytes > limits->maxComputeSharedMemorySize) return "more shared memory";
    if (plan->binding_bytes > limits->maxStorageBufferRange) return "a larger maxStorageBufferRange";
    if (plan->storage_buffers > limits->maxPerStageDescriptorStorageBuffers) return "more storage buffers";
    if (plan->subgroup_operations & ~operations) return "more subgroup operations";
    if (plan->most_lanes && (lanes < plan->fewest_lanes || lanes > plan->most_lanes)) {
        return "subgroups of another size";
    }
    if (plan->long_loops && cuts_loops) return "a driver that does not cut loops short";
    if (!NAME_impl_has_words(enabled_features, plan->features)) return plan->features;
    return NULL;
}

static inline VkResult NAME_impl_choose(
    NAME_plan *plan, PFN_vkGetInstanceProcAddr find, VkInstance instance,
    VkPhysicalDevice physical_device, const NAME_options *options) {
    PFN_vkGetPhysicalDeviceProperties get_properties =
        (PFN_vkGetPhysicalDeviceProperties)find(instance, "vkGetPhysicalDeviceProperties");
    PFN_vkGetPhysicalDeviceProperties2 get_properties2 =
        (PFN_vkGetPhysicalDeviceProperties2)find(instance, "vkGetPhysicalDeviceProperties2");
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkPhysicalDeviceProperties2 all;
    const VkPhysicalDeviceProperties *device = &all.properties;
    memset(&subgroups, 0, sizeof subgroups);
    memset(&all, 0, sizeof all);
    if (get_properties && get_properties2) get_properties(physical_device, &all.properties);
    if (device->apiVersion < VK_API_VERSION_1_1) {
        return NAME_impl_fail(plan->error, VK_ERROR_FEATURE_NOT_PRESENT,
                              "the instance and the device need Vulkan 1.1");
    }
    subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
    all.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    all.pNext = &subgroups;
    get_properties2(physical_device, &all);
    plan->storage_alignment = device->limits.minStorageBufferOffsetAlignment;
    plan->uniform_alignment = device->limits.minUniformBufferOffsetAlignment;
    plan->largest_binding = device->limits.maxStorageBufferRange;

    NAME_impl_fail(plan->error, VK_SUCCESS, "no plan%s%.20s is for %.100s; export one for the class portable",
                   options->device_class ? " of the class " : "",
                   options->device_class ? options->device_class : "", device->deviceName);
    for (int index = 0; index < NAME_impl_class_count; index++) {
        const NAME_impl_class *candidate = &NAME_impl_classes[index];
        const char *lacks = NAME_impl_lacks(candidate, device, &subgroups, options->enabled_features);
        if (options->device_class && strcmp(options->device_class, candidate->name) != 0) continue;
        if (candidate->vendor_id && candidate->vendor_id != NAME_impl_vendor(device)) continue;
        if (!lacks) {
            plan->error[0] = 0;
            plan->chosen = candidate;
            plan->device_class = candidate->name;
            return VK_SUCCESS;
        }
        NAME_impl_fail(plan->error, VK_SUCCESS, "the %s plan does not fit %.100s: it needs %s%s",
                       candidate->name, device->deviceName, lacks,
                       lacks == candidate->features ? ", enabled and named in enabled_features" : "");
    }
    return VK_ERROR_FEATURE_NOT_PRESENT;
}

static inline VkResult NAME_impl_load(NAME_plan *plan, PFN_vkGetInstanceProcAddr find_in_instance,
                                      VkInstance instance) {
    PFN_vkGetDeviceProcAddr find =
        (PFN_vkGetDeviceProcAddr)find_in_instance(instance, "vkGetDeviceProcAddr");
    const char *missing = find ? NULL : "vkGetDeviceProcAddr";
#define VKPRIM_LOAD(name) \
    if (!missing && (plan->vk.name = (PFN_vk##name)find(plan->device, "vk" #name)) == NULL) missing = "vk" #name
@FUNCTION_LOADS@
#undef VKPRIM_LOAD
    if (!missing) return VK_SUCCESS;
    return NAME_impl_fail(plan->error, VK_ERROR_INITIALIZATION_FAILED, "%s was not found", missing);
}

static inline VkDescriptorType NAME_impl_descriptor_type(VkBool32 is_uniform) {
    return is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// What it has made when it fails is in the plan, to be destroyed with that.
static inline VkResult NAME_impl_compile(NAME_plan *plan, uint32_t index, VkPipelineCache cache) {
    const NAME_impl_kernel *kernel = &NAME_impl_kernels[index];
    VkDescriptorSetLayoutBinding bindings[32];
    VkDescriptorSetLayoutCreateInfo set_info;
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel->push_size};
    VkPipelineLayoutCreateInfo layout_info;
    VkShaderModuleCreateInfo module_info;
    VkComputePipelineCreateInfo info;
    VkDescriptorSetLayout set_layout;
    VkPipeline pipeline;
    VkResult result;

    memset(&set_info, 0, sizeof set_info);
    set_info.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO;
    set_info.pBindings = bindings;
    for (uint32_t number = 0; number < 32; number++) {
        const uint32_t is_uniform = kernel->uniform_bindings >> number & 1;
        VkDescriptorSetLayoutBinding binding = {
            number, NAME_impl_descriptor_type(is_uniform), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        if (is_uniform || kernel->storage_bindings >> number & 1) bindings[set_info.bindingCount++] = binding;
    }
    result = plan->vk.CreateDescriptorSetLayout(plan->device, &set_info, plan->allocator, &set_layout);
    if (result != VK_SUCCESS) return result;
    plan->set_layouts[index] = set_layout;

    memset(&info, 0, sizeof info);
    memset(&layout_info, 0, sizeof layout_info);
    layout_info.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
    layout_info.setLayoutCount = 1;
    layout_info.pSetLayouts = &set_layout;
    layout_info.pushConstantRangeCount = push.size > 0;
    layout_info.pPushConstantRanges = &push;
    result = plan->vk.CreatePipelineLayout(plan->device, &layout_info, plan->allocator, &info.layout);
    if (result != VK_SUCCESS) return result;
    plan->layouts[index] = info.layout;

    memset(&module_info, 0, sizeof module_info);
    module_info.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
    module_info.codeSize = kernel->code_size;
    module_info.pCode = kernel->code;
    result = plan->vk.CreateShaderModule(plan->device, &module_info, plan->allocator, &info.stage.module);
    if (result != VK_SUCCESS) return result;

    info.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
    info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.pName = "main";
    result = plan->vk.CreateComputePipelines(plan->device, cache, 1, &info, plan->allocator, &pipeline);
    plan->vk.DestroyShaderModule(plan->device, info.stage.module, plan->allocator);
    if (result == VK_SUCCESS) plan->pipelines[index] = pipeline;
    return result;
}

static inline int NAME_impl_is_dispatch(const NAME_impl_step *step) {
    return step->action == NAME_impl_dispatch || step->action == NAME_impl_dispatch_indirect;
}

static inline VkResult NAME_create(
    NAME_plan *plan, PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
    VkPhysicalDevice physical_device, VkDevice device, const NAME_options *options) {
    NAME_options given;
    VkResult result;
    if (!plan) return VK_ERROR_VALIDATION_FAILED_EXT;
    memset(plan, 0, sizeof *plan);
    if (!get_instance_proc_addr || !instance || !physical_device || !device) {
        return NAME_impl_fail(plan->error, VK_ERROR_VALIDATION_FAILED_EXT,
                              "get_instance_proc_addr, the instance and both devices must not be NULL");
    }
    memset(&given, 0, sizeof given);
    if (options) given = *options;
    plan->device = device;
    plan->allocator = given.allocator;
    result = NAME_impl_load(plan, get_instance_proc_addr, instance);
    if (result != VK_SUCCESS) return result;
    result = NAME_impl_choose(plan, get_instance_proc_addr, instance, physical_device, &given);
    if (result != VK_SUCCESS) return result;

    const uint32_t *first_steps = plan->chosen->first_steps;
    for (uint32_t index = first_steps[0]; index < first_steps[NAME_impl_routine_count]; index++) {
        const NAME_impl_step *step = &NAME_impl_steps[index];
        if (!NAME_impl_is_dispatch(step) || plan->pipelines[step->kernel]) continue;
        result = NAME_impl_compile(plan, step->kernel, given.pipeline_cache);
        if (result != VK_SUCCESS) {
            NAME_destroy(plan);
            return NAME_impl_fail(plan->error, result, "making a pipeline failed with VkResult %d", (int)result);
        }
    }
    return VK_SUCCESS;
}

static inline void NAME_destroy(NAME_plan *plan) {
    if (!plan || !plan->chosen) return;
    for (int index = 0; index < NAME_impl_kernel_count; index++) {
        plan->vk.DestroyPipeline(plan->device, plan->pipelines[index], plan->allocator);
        plan->vk.DestroyPipelineLayout(plan->device, plan->layouts[index], plan->allocator);
        plan->vk.DestroyDescriptorSetLayout(plan->device, plan->set_layouts[index], plan->allocator);
    }
    memset(plan, 0, sizeof *plan);
}

// Checks one of the caller's ranges against the plan and those before it, and finds its lead.
static inline VkResult NAME_impl_check(const NAME_plan *plan, NAME_bindings *bindings, int index) {
    const VkResult wrong = VK_ERROR_VALIDATION_FAILED_EXT;
    const NAME_impl_range *range = &NAME_impl_ranges[index];
    const VkDescriptorBufferInfo *given = &bindings->ranges[index];
    const VkDeviceSize size = plan->chosen->sizes[index];
    const VkDeviceSize device_alignment = range->is_uniform ? plan->uniform_alignment : plan->storage_alignment;
    // A binding must start at a multiple of both alignments.
    VkDeviceSize both = range->alignment, alignment;
    while (device_alignment > 1 && both % device_alignment != 0) both += range->alignment;
    alignment = range->takes_offset ? range->alignment : both;

    if (size == 0) return VK_SUCCESS;
    if (!given->buffer) return NAME_impl_fail(bindings->error, wrong, "%s has no buffer", range->name);
    if (given->range == VK_WHOLE_SIZE || given->offset > VK_WHOLE_SIZE - given->range) {
        return NAME_impl_fail(bindings->error, wrong, "%s needs its size in bytes, not VK_WHOLE_SIZE", range->name);
    }
    if (given->range < size) {
        return NAME_impl_fail(bindings->error, wrong, "%s holds %llu bytes, but the plan needs %llu",
                              range->name, (unsigned long long)given->range, (unsigned long long)size);
    }
    if (given->offset % alignment != 0) {
        return NAME_impl_fail(bindings->error, wrong, "%s starts at byte %llu, which is not a multiple of %llu",
                              range->name, (unsigned long long)given->offset, (unsigned long long)alignment);
    }
    bindings->leads[index] = given->offset % both;
    if (!range->is_memory && bindings->leads[index] + size > plan->largest_binding) {
        return NAME_impl_fail(bindings->error, wrong, "%s fills a binding, so it must start at a multiple of %llu",
                              range->name, (unsigned long long)both);
    }
    for (int other = 0; other < index; other++) {
        const VkDescriptorBufferInfo *earlier = &bindings->ranges[other];
        const VkDeviceSize earlier_size = plan->chosen->sizes[other];
        const int overlaps = earlier_size > 0 && earlier->buffer == given->buffer &&
                             earlier->offset < given->offset + size &&
                             given->offset < earlier->offset + earlier_size;
        if (overlaps && (range->is_written || NAME_impl_ranges[other].is_written)) {
            return NAME_impl_fail(bindings->error, wrong, "%s and %s overlap, and one is written",
                                  NAME_impl_ranges[other].name, range->name);
        }
    }
    return VK_SUCCESS;
}

static inline VkResult NAME_impl_make_set(const NAME_plan *plan, const NAME_bindings *bindings,
                                          const NAME_impl_step *step, VkDescriptorSet *set) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        bindings->pool, 1, &plan->set_layouts[step->kernel]};
    VkResult result = plan->vk.AllocateDescriptorSets(plan->device, &info, set);
    for (uint32_t index = 0; result == VK_SUCCESS && index < step->binding_count; index++) {
        const NAME_impl_binding *binding = &NAME_impl_bindings[step->first_binding + index];
        const VkDescriptorBufferInfo *range = &bindings->ranges[binding->range];
        const VkDeviceSize lead = bindings->leads[binding->range];
        VkDescriptorBufferInfo bound = {range->buffer, range->offset + binding->offset - lead, binding->size + lead};
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, *set, binding->index, 0, 1,
                                      NAME_impl_descriptor_type(NAME_impl_ranges[binding->range].is_uniform),
                                      NULL, &bound, NULL};
        plan->vk.UpdateDescriptorSets(plan->device, 1, &write, 0, NULL);
    }
    return result;
}

static inline VkResult NAME_bind(
    NAME_plan *plan, const NAME_buffers *buffers, NAME_bindings *bindings) {
    VkDescriptorPoolSize sizes[2] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, NAME_impl_most_descriptors},
                                     {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, NAME_impl_most_steps}};
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0,
                                       NAME_impl_most_steps, 2, sizes};
    VkResult result = VK_SUCCESS;
    if (!bindings) return VK_ERROR_VALIDATION_FAILED_EXT;
    memset(bindings, 0, sizeof *bindings);
    if (!plan || !plan->chosen || !buffers) {
        return NAME_impl_fail(bindings->error, VK_ERROR_VALIDATION_FAILED_EXT,
                              "bind needs a plan that was created, and buffers");
    }
@RANGE_COPIES@
    for (int index = 0; result == VK_SUCCESS && index < NAME_impl_range_count; index++) {
        result = NAME_impl_check(plan, bindings, index);
    }
    if (result != VK_SUCCESS) return result;

    const uint32_t *first_steps = plan->chosen->first_steps;
    result = plan->vk.CreateDescriptorPool(plan->device, &pool, plan->allocator, &bindings->pool);
    if (result == VK_SUCCESS) bindings->plan = plan;
    for (uint32_t index = first_steps[0]; index < first_steps[NAME_impl_routine_count]; index++) {
        const NAME_impl_step *step = &NAME_impl_steps[index];
        if (result != VK_SUCCESS || !NAME_impl_is_dispatch(step)) continue;
        result = NAME_impl_make_set(plan, bindings, step, &bindings->sets[index - first_steps[0]]);
    }
    if (result == VK_SUCCESS) return result;
    NAME_unbind(bindings);
    return NAME_impl_fail(bindings->error, result, "making descriptor sets failed with VkResult %d", (int)result);
}

static inline void NAME_unbind(NAME_bindings *bindings) {
    if (!bindings || !bindings->plan || !bindings->plan->chosen) return;
    bindings->plan->vk.DestroyDescriptorPool(bindings->plan->device, bindings->pool, bindings->plan->allocator);
    memset(bindings, 0, sizeof *bindings);
}

static inline void NAME_impl_record_barrier(const NAME_plan *plan, VkCommandBuffer commands, int is_indirect) {
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    if (is_indirect) {
        stages |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
        barrier.dstAccessMask |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    }
    plan->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static inline void NAME_impl_record_dispatch(const NAME_bindings *bindings, VkCommandBuffer commands,
                                             uint32_t index, const void *params) {
    const NAME_plan *plan = bindings->plan;
    const NAME_impl_step *step = &NAME_impl_steps[index];
    const VkPipelineLayout layout = plan->layouts[step->kernel];
    const VkDescriptorBufferInfo *grid = &bindings->ranges[step->grid_range];
    const uint32_t push_size = NAME_impl_kernels[step->kernel].push_size;
    uint32_t push[32];

    for (uint32_t word = 0; word < push_size / 4; word++) push[word] = NAME_impl_words[step->first_word + word];
    for (uint32_t at = 0; at < step->binding_count; at++) {
        const NAME_impl_binding *binding = &NAME_impl_bindings[step->first_binding + at];
        if (binding->stride) push[binding->start_word] += (uint32_t)(bindings->leads[binding->range] / binding->stride);
    }
    for (uint32_t at = 0; params && at < step->copy_count; at++) {
        const NAME_impl_copy *copy = &NAME_impl_copies[step->first_copy + at];
        memcpy((char *)push + copy->push_offset, (const char *)params + copy->params_offset, copy->size);
    }

    plan->vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, plan->pipelines[step->kernel]);
    plan->vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                   &bindings->sets[index - plan->chosen->first_steps[0]], 0, NULL);
    if (push_size) plan->vk.CmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push);
    if (step->action == NAME_impl_dispatch_indirect) {
        plan->vk.CmdDispatchIndirect(commands, grid->buffer, grid->offset + step->grid_offset);
    } else {
        plan->vk.CmdDispatch(commands, step->workgroups[0], step->workgroups[1], step->workgroups[2]);
    }
}

static inline int NAME_impl_is_set_up(const NAME_bindings *bindings, int routine) {
    const NAME_plan *plan = bindings->plan;
    const uint32_t *first_steps = plan->chosen->first_steps;
    if (bindings->set_up >> routine & 1) return 1;
    for (uint32_t index = first_steps[routine]; index < first_steps[routine + 1]; index++) {
        const NAME_impl_step *step = &NAME_impl_steps[index];
        for (uint32_t at = 0; NAME_impl_is_dispatch(step) && at < step->binding_count; at++) {
            const uint32_t range = NAME_impl_bindings[step->first_binding + at].range;
            const VkDescriptorBufferInfo *own = &bindings->ranges[range], *last = &plan->set_up_for[routine][range];
            const int is_kept = NAME_impl_ranges[range].is_written && strcmp(NAME_impl_ranges[range].name, "scratch") != 0;
            if (is_kept && (own->buffer != last->buffer || own->offset != last->offset)) return 0;
        }
    }
    return plan->set_up >> routine & 1;
}

// `wanted_size` is that of the parameters which the routine takes.
static inline VkResult NAME_impl_record(NAME_bindings *bindings, VkCommandBuffer commands, int routine,
                                        const void *params, size_t params_size, size_t wanted_size) {
    const VkResult wrong = VK_ERROR_VALIDATION_FAILED_EXT;
    if (!bindings) return wrong;
    NAME_plan *plan = bindings->plan;
    if (!plan || !plan->chosen || !commands) {
        return NAME_impl_fail(bindings->error, wrong, "recording needs bindings that are bound, and a command buffer");
    }
    if (params_size != wanted_size || (wanted_size && !params)) {
        return NAME_impl_fail(bindings->error, wrong, "the parameters take %u bytes, but %llu were given",
                              (unsigned)wanted_size, params ? (unsigned long long)params_size : 0);
    }
    for (int earlier = 0; earlier < routine; earlier++) {
        if (NAME_impl_setups[earlier] && !NAME_impl_is_set_up(bindings, earlier)) {
            return NAME_impl_fail(bindings->error, wrong, "call %s first, for these buffers", NAME_impl_setups[earlier]);
        }
    }
    if (NAME_impl_setups[routine]) {
        plan->set_up |= 1u << routine;
        bindings->set_up |= 1u << routine;
        memcpy(plan->set_up_for[routine], bindings->ranges, sizeof bindings->ranges);
    }

    const uint32_t *first_steps = plan->chosen->first_steps;
    for (uint32_t index = first_steps[routine]; index < first_steps[routine + 1]; index++) {
        if (NAME_impl_is_dispatch(&NAME_impl_steps[index])) {
            NAME_impl_record_dispatch(bindings, commands, index, params);
        } else {
            NAME_impl_record_barrier(plan, commands, NAME_impl_steps[index].action == NAME_impl_indirect_barrier);
        }
    }
    return VK_SUCCESS;
}
@DEFINITIONS@
#endif
