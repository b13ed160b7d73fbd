// Runs a custom operator of each kind from C. `operators/export` writes the headers.
#include "checks.h"
#include "layers.h"
#include "lightest.h"
#include "moments.h"
#include "near.h"
#include "power.h"
#include "rising.h"
#include "shifted.h"
#include "slope.h"
#include "sums.h"

#define LOAD(name) load(name##_operator, sizeof name##_operator)
#define WITH(T, ...) NEW(VkprimCustomInputs, .params = &(T){__VA_ARGS__}, .params_size = sizeof(T))

// The operator at hand. Operations outlive its handle.
static VkprimCustom *custom;

static const VkprimCustom *load(const void *data, size_t size) {
    vkprim_custom_destroy(custom);
    OK(vkprim_custom_load(data, size, &custom));
    return custom;
}

static void scans_and_reduces(void) {
    VkprimSlice particles = UPLOAD(lightest_Element, {.live = 1, .mass = 3}, {.mass = 9}, {.live = 1, .mass = 1});
    VkprimSlice running = ROOM(lightest_Result, 3), total = ROOM(lightest_Result, 1), rows = ROOM(lightest_Result, 2);
    BUILD(scan, VkprimScanInfo, .custom = LOAD(lightest), .max_len = 3, .with_initial = 1);
    RECORD(scan, VkprimScanArgs, .input = particles, .output = running, .total = total, .len.host = 3,
           .initial = UPLOAD(lightest_Result, {10, 7, 5}), .custom = WITH(lightest_Params, .scale = 2));
    REFUSED(vkprim_scan_record(op, recording, NEW(VkprimScanArgs, .input = particles, .output = running,
                                                  .len.host = 3, .scratch = scratch)),
            VKPRIM_ERROR_INVALID_ARGUMENT, "take 16 bytes, but 0 were given");
    BUILD(reduce, VkprimReduceInfo, .custom = custom, .max_len = 3, .row_len = 2);
    RECORD(reduce, VkprimReduceArgs, .input = particles, .output = rows, .len.host = 3,
           .custom = WITH(lightest_Params, .scale = 1));
    app_submit(commands);
    HOLDS(running, lightest_Result, {16, 6, 6}, {16, 6, 6}, {18, 2, 7});
    HOLDS(total, lightest_Result, {18, 2, 7});
    HOLDS(rows, lightest_Result, {3, 3, 1}, {1, 1, 1});
}

static void sorts_grades_and_merges_by_an_ordering(void) {
    VkprimSlice keys = UPLOAD(layers_Key, {2, 1, 0}, {1, 1, 1}, {1, 5, 2}), order = ROOM(uint32_t, 3);
    VkprimSlice other = UPLOAD(layers_Key, {1, 3, 3}), merged = ROOM(layers_Key, 4);
    BUILD(grade, VkprimSortInfo, .custom = LOAD(layers), .max_len = 3);
    RECORD(grade, VkprimGradeArgs, .keys = keys, .order = order, .len.host = 3);
    BUILD(sort, VkprimSortInfo, .custom = custom, .max_len = 3);
    RECORD(sort, VkprimSortArgs, .keys = keys, .len.host = 3);
    BUILD(merge, VkprimMergeInfo, .custom = custom, .max_len = 4);
    RECORD(merge, VkprimMergeArgs, .keys = {keys, other}, .lens = {{.host = 3}, {.host = 1}}, .merged_keys = merged);
    app_submit(commands);
    HOLDS(order, uint32_t, 2, 1, 0);
    HOLDS(merged, layers_Key, {1, 5, 2}, {1, 3, 3}, {1, 1, 1}, {.layer = 2, .depth = 1, .delete_ = 0});
}

static void computes_keys(void) {
    VkprimSlice points = UPLOAD(float, 1, 5, 1, 9, 4, 1, 1, 2), counts[] = {ROOM(uint32_t, 1), ROOM(uint32_t, 1), ROOM(uint32_t, 1)};
    VkprimSlice order = ROOM(uint32_t, 4), distances = ROOM(float, 4), ids = ROOM(uint32_t, 4), furthest = ROOM(uint32_t, 1);
    const VkprimCustomInputs *inputs = WITH(near_Params, .from = {1, 1}, .reach = 6);
    BUILD(grade, VkprimSortInfo, .custom = LOAD(near), .max_len = 4);
    RECORD(grade, VkprimGradeArgs, .keys = points, .order = order, .count = counts[0], .len.host = 4, .custom = inputs);
    BUILD(sort, VkprimSortInfo, .custom = custom, .value_size = 4, .out_of_place = VK_TRUE, .max_len = 4);
    RECORD(sort, VkprimSortArgs, .keys = points, .values = UPLOAD(uint32_t, 10, 11, 12, 13), .sorted_keys = distances,
           .sorted_values = ids, .count = counts[1], .len.host = 4, .custom = inputs);
    BUILD(top_k, VkprimTopKInfo, .custom = custom, .k = 1, .without_keys = VK_TRUE, .max_len = 4);
    RECORD(top_k, VkprimTopKArgs, .keys = points, .indices = furthest, .count = counts[2], .len.host = 4, .custom = inputs);
    app_submit(commands);
    HOLDS(order, uint32_t, 3, 2, 0);
    NEAR(distances, 1, 3, 4);
    HOLDS(ids, uint32_t, 13, 12, 10);
    HOLDS(furthest, uint32_t, 0);
    for (int i = 0; i < 3; i++) HOLDS(counts[i], uint32_t, i < 2 ? 3 : 1);
}

static void selects_by_a_predicate(void) {
    VkprimSlice pairs = UPLOAD(int32_t, 5, 50, 1, 10, 7, 70), kept = ROOM(rising_Element, 3);
    VkprimSlice indices = ROOM(uint32_t, 3), count = ROOM(uint32_t, 1);
    const VkprimCustomInputs *inputs = NEW(VkprimCustomInputs, .extra = UPLOAD(rising_Extra, 4, 4, 6));
    BUILD(select, VkprimSelectInfo, .custom = LOAD(rising), .element_size = sizeof(rising_Element), .max_len = 3);
    RECORD(select, VkprimSelectArgs, .input = pairs, .output = kept, .count = count, .len.host = 3, .custom = inputs);
    BUILD(select, VkprimSelectInfo, .custom = custom, .max_len = 3);
    RECORD(select, VkprimSelectArgs, .input = pairs, .output = indices, .count = count, .len.host = 3, .custom = inputs);
    app_submit(commands);
    HOLDS(kept, int32_t, 5, 50, 7, 70);
    HOLDS(indices, uint32_t, 0, 2);
    HOLDS(count, uint32_t, 2);
}

static void reads_textures(void) {
    texture = app_texture(commands, 2, 2, (VkClearColorValue){.float32 = {3, 0, 0, 0}});
    VkprimSlice both = ROOM(moments_Result, 1), bins = ROOM(uint32_t, 2), top = ROOM(float, 1);
    VkprimLevel level;
    app_levels(commands, 1, 1, 1, &level);
    BUILD(texture_reduce, VkprimTextureReduceInfo, .custom = LOAD(moments), .max_size = {2, 2});
    RECORD(texture_reduce, VkprimTextureReduceArgs, .texture = texture, .output = both, .custom = WITH(float, 2));
    BUILD(texture_histogram, VkprimTextureHistogramInfo, .custom = LOAD(slope), .range = {5.5f, 7.5f}, .bins = 2, .max_size = {2, 2});
    RECORD(texture_histogram, VkprimTextureHistogramArgs, .texture = texture, .output = bins, .custom = WITH(float, 2));
    BUILD(pyramid, VkprimPyramidInfo, .custom = LOAD(sums), .format = VK_FORMAT_R32_SFLOAT, .max_size = {2, 2});
    RECORD(pyramid, VkprimPyramidArgs, .texture = texture, .levels = &level, .level_count = 1, .custom = WITH(float, 2));
    BUILD(texture_reduce, VkprimTextureReduceInfo, .texel_type = VKPRIM_TYPE_F32, .max_size = {1, 1});
    RECORD(texture_reduce, VkprimTextureReduceArgs, .output = top,
           .texture = {.view = level.view, .size = {1, 1}, .layout = VK_IMAGE_LAYOUT_GENERAL});
    app_submit(commands);
    NEAR(both, 24, 2);
    HOLDS(bins, uint32_t, 2, 2);
    NEAR(top, 26);
}

static void fuses_into_transforms(void) {
    VkprimSlice powers = ROOM(power_Output, 3), convolved = ROOM(float, 3);
    BUILD(fft, VkprimFftInfo, .custom = LOAD(power), .kind = VKPRIM_FFT_REAL_TO_COMPLEX, .real_type = VKPRIM_TYPE_F32,
          .rank = 1, .shape = (uint64_t[]){4});
    record_tables();
    RECORD(fft, VkprimFftArgs, .input = UPLOAD(float, 1, 2, 3, 4), .output = powers, .batch.host = 1, .custom = WITH(float, .5f));
    BUILD(convolution, VkprimConvolutionInfo, .custom = LOAD(shifted), .real_type = VKPRIM_TYPE_F32, .rank = 1,
          .shape = (uint64_t[]){2}, .kernel_shape = (uint64_t[]){2});
    record_tables();
    VkprimSlice spectrum = app_memory(op, VKPRIM_MEMORY_SPECTRUM);
    RECORD(spectrum, VkprimSpectrumArgs, .kernel = UPLOAD(float, 1, 10), .spectrum = spectrum);
    RECORD(convolution, VkprimConvolutionArgs, .spectrum = spectrum, .output = convolved, .batch.host = 1,
           .custom = NEW(VkprimCustomInputs, .texture = texture, .extra = UPLOAD(float, -2, -1)));
    app_submit(commands);
    NEAR(powers, 50, 4, 2);
    NEAR(convolved, 1, 12, 20);
}

static void refuses_what_does_not_fit(void) {
    static uint8_t damaged[sizeof near_operator];
    VkprimCustom *none;
    VkprimOperation *unmade;
    const VkprimResult wrong = VKPRIM_ERROR_INVALID_ARGUMENT;
    memcpy(damaged, near_operator, sizeof damaged);
    damaged[sizeof damaged / 2] ^= 1;
    REFUSED(vkprim_custom_load(damaged, sizeof damaged, &none), wrong, "damaged");
    REFUSED(vkprim_custom_load(near_operator, sizeof near_operator - 1, &none), wrong, "cut short");
    REFUSED(vkprim_custom_load("bool less();", 12, &none), wrong, "no compiled operator");
    REFUSED(vkprim_custom_load(NULL, 12, &none), wrong, "must not be NULL");
    REFUSED(vkprim_scan_create(device, NEW(VkprimScanInfo, .custom = LOAD(layers), .max_len = 9), &unmade), wrong,
            "is of the kind ordering");
    REFUSED(vkprim_sort_create(device, NEW(VkprimSortInfo, .custom = custom, .key_type = VKPRIM_TYPE_F32, .max_len = 9), &unmade),
            wrong, "leave key_type");
    REFUSED(vkprim_grade_create(device, NEW(VkprimSortInfo, .custom = LOAD(near), .key_type = VKPRIM_TYPE_U32, .max_len = 9), &unmade),
            wrong, "the operator has VKPRIM_TYPE_F32");
    REFUSED(vkprim_fft_create(device, NEW(VkprimFftInfo, .custom = LOAD(power), .kind = VKPRIM_FFT_COMPLEX_TO_REAL,
                                          .real_type = VKPRIM_TYPE_F32, .rank = 1, .shape = (uint64_t[]){4}), &unmade),
            wrong, "Stored is vec2");
    app_submit(commands);
}

int main(void) {
    void (*const checks[])(void) = {
        scans_and_reduces,
        sorts_grades_and_merges_by_an_ordering,
        computes_keys,
        selects_by_a_predicate,
        reads_textures,
        fuses_into_transforms,
        refuses_what_does_not_fit,
    };
    run_checks(checks, sizeof checks / sizeof *checks);
    vkprim_custom_destroy(custom);
}
