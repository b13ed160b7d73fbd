// Runs every operation from C on a small input, and checks its result.
//
//     cc operations.c app.c $(pkg-config --cflags --libs vkprim vulkan) -lm
#include "checks.h"

static void sorts_pairs_by_a_count_in_a_draw_command(void) {
    VkprimSlice keys = UPLOAD(float, .5f, -2, .5f, 7, 9), ids = UPLOAD(uint64_t, 10, 11, 12, 13, 14);
    VkprimSlice draw = UPLOAD(uint32_t, 6, 4, 0, 0);
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_F32, .value_size = 8, .descending = VK_TRUE,
          .max_len = 5);
    RECORD(sort, VkprimSortArgs, .keys = keys, .values = ids,
           .len.device = {draw.buffer, draw.offset + 4, 4});
    app_submit(commands);
    HOLDS(keys, float, 7, .5f, .5f, -2, 9);
    HOLDS(ids, uint64_t, 13, 10, 12, 11, 14);
}

static void fills_and_sorts_with_the_scratch_of_a_short_length(void) {
    VkprimSlice keys = UPLOAD(uint32_t, 0, 0, 9, 4);
    VkprimOperation *fill;
    OK(vkprim_fill_create(device, NEW(VkprimFillInfo, .element_size = 4), &fill));
    OK(vkprim_fill_record(fill, recording, NEW(VkprimFillArgs, .output = keys, .value = {7}, .len.host = 2)));
    VkprimMemory needs = {.size = 1};
    OK(vkprim_operation_memory(fill, VKPRIM_MEMORY_SCRATCH, &needs));
    EXPECT(needs.size == 0);
    REFUSED(vkprim_operation_memory(fill, VKPRIM_MEMORY_TABLES, &needs),
            VKPRIM_ERROR_INVALID_ARGUMENT, "a fill has no VKPRIM_MEMORY_TABLES");
    vkprim_operation_destroy(fill);
    app_barrier(commands);

    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_U32, .max_len = 100000);
    OK(vkprim_operation_scratch_for(op, 4, &needs));
    EXPECT(needs.size < scratch.size / 20);
    scratch.size = needs.size;
    RECORD(sort, VkprimSortArgs, .keys = keys, .len.host = 4);
    app_submit(commands);
    HOLDS(keys, uint32_t, 4, 7, 7, 9);
}

static void sorts_segments_and_bit_ranges(void) {
    VkprimSlice keys = UPLOAD(int32_t, 3, -1, 2, 0, -5), digits = UPLOAD(uint32_t, 0x121, 0x13, 0x20);
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_I32, .max_len = 5, .max_segments = 2);
    RECORD(sort, VkprimSortArgs, .keys = keys, .offsets = UPLOAD(uint32_t, 0, 2, 5), .len.host = 2);
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_U32, .first_bit = 4, .bit_count = 4,
          .algorithm = VKPRIM_ALGORITHM_QUICKSORT, .max_len = 3);
    RECORD(sort, VkprimSortArgs, .keys = digits, .len.host = 3);
    app_submit(commands);
    HOLDS(keys, int32_t, -1, 3, -5, 0, 2);
    HOLDS(digits, uint32_t, 0x13, 0x121, 0x20);
}

static void sorts_a_range_out_of_place(void) {
    VkprimSlice keys = UPLOAD(float, 2000, 0, 5, -1, 1000), ids = UPLOAD(uint32_t, 10, 11, 12, 13, 14);
    VkprimSlice sorted = ROOM(float, 5), order = ROOM(uint32_t, 5), sorted_ids = ROOM(uint32_t, 5);
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_F32, .value_size = 4, .max_len = 5,
          .has_key_range = VK_TRUE, .key_low.f32 = .1f, .key_high.f32 = 1000, .out_of_place = VK_TRUE,
          .indices = VK_TRUE);
    RECORD(sort, VkprimSortArgs, .keys = keys, .sorted_keys = sorted, .sorted_values = order, .len.host = 5);
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_F32, .value_size = 4, .max_len = 5,
          .out_of_place = VK_TRUE, .without_keys = VK_TRUE);
    RECORD(sort, VkprimSortArgs, .keys = keys, .values = ids, .sorted_values = sorted_ids, .len.host = 5);
    app_submit(commands);
    HOLDS(keys, float, 2000, 0, 5, -1, 1000);
    HOLDS(sorted, float, 0, -1, 5, 2000, 1000);
    HOLDS(order, uint32_t, 1, 3, 2, 0, 4);
    HOLDS(sorted_ids, uint32_t, 13, 11, 12, 14, 10);

    VkprimOperation *refused;
    VkprimSortInfo *reversed = NEW(VkprimSortInfo, .key_type = VKPRIM_TYPE_I64, .max_len = 5,
                                   .has_key_range = VK_TRUE, .key_low.i64 = 1, .key_high.i64 = -1);
    REFUSED(vkprim_grade_create(device, reversed, &refused), VKPRIM_ERROR_INVALID_ARGUMENT, "1..=-1 is reversed");
}

static void grades_rows_and_gathers(void) {
    VkprimSlice order = ROOM(uint32_t, 6), gathered = ROOM(uint32_t, 9);
    BUILD(grade, VkprimSortInfo, .key_type = VKPRIM_TYPE_F64, .row_len = 3, .max_len = 6);
    RECORD(grade, VkprimGradeArgs, .keys = UPLOAD(double, 2, 3, -1, 1, 0, 1), .order = order,
           .len.host = 6);
    BUILD(gather, VkprimGatherInfo, .element_size = 12, .max_len = 3);
    RECORD(gather, VkprimGatherArgs, .input = UPLOAD(uint32_t, 1, 2, 3, 4, 5, 6, 7, 8, 9),
           .order = order, .output = gathered, .len.host = 3);
    app_submit(commands);
    HOLDS(order, uint32_t, 2, 0, 1, 1, 0, 2);
    HOLDS(gathered, uint32_t, 7, 8, 9, 1, 2, 3, 4, 5, 6);
}

static void moves_and_searches_along_rows(void) {
    VkprimSlice rows = UPLOAD(float, 1, 2, 3, 4, 5, 6), order = UPLOAD(int64_t, 2, 0);
    VkprimSlice taken = ROOM(float, 2), put = UPLOAD(float, 0, 0, 0, 0, 0, 0);
    VkprimSlice places = ROOM(uint32_t, 2);
    BUILD(gather, VkprimGatherInfo, .element_size = 4, .max_len = 2, .row_len = 1,
          .input_row_len = 3, .index_type = VKPRIM_TYPE_I64);
    RECORD(gather, VkprimGatherArgs, .input = rows, .order = order, .output = taken, .len.host = 2);
    BUILD(scatter, VkprimScatterInfo, .element_size = 4, .max_len = 2, .row_len = 1,
          .output_row_len = 3, .index_type = VKPRIM_TYPE_I64);
    RECORD(scatter, VkprimScatterArgs, .input = taken, .order = order, .output = put,
           .len.host = 2);
    BUILD(search, VkprimSearchInfo, .key_type = VKPRIM_TYPE_F32, .max_len = 2, .row_len = 3,
          .needles_per_row = 1);
    RECORD(search, VkprimSearchArgs, .sorted = rows, .sorted_len.host = 6, .needles = taken,
           .output = places, .len.host = 2);
    app_submit(commands);
    HOLDS(put, float, 0, 0, 3, 4, 0, 0);
    HOLDS(places, uint32_t, 2, 0);
}

static void scans(void) {
    VkprimSlice data = UPLOAD(int32_t, 3, -4, 5, 1), sums = ROOM(int32_t, 4);
    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_I32, .exclusive = VK_TRUE, .max_len = 4);
    RECORD(scan, VkprimScanArgs, .input = data, .output = sums, .len.host = 4);
    BUILD(scan, VkprimScanInfo, .op = VKPRIM_OPERATOR_MAX, .element_type = VKPRIM_TYPE_I32,
          .max_len = 4);
    RECORD(scan, VkprimScanArgs, .input = data, .len.host = 4);
    app_submit(commands);
    HOLDS(sums, int32_t, 0, 3, -1, 4);
    HOLDS(data, int32_t, 3, 3, 5, 5);
}

static void scans_rows_segments_keys_and_halves(void) {
    VkprimSlice data = UPLOAD(uint32_t, 1, 2, 3, 4), total = ROOM(float, 1);
    VkprimSlice rows = ROOM(uint32_t, 4), keyed = ROOM(uint32_t, 4), floats = ROOM(float, 3);
    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_U32, .row_len = 2, .max_len = 4);
    RECORD(scan, VkprimScanArgs, .input = data, .output = rows, .len.host = 4);
    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_U32, .key_size = 8, .max_len = 4);
    RECORD(scan, VkprimScanArgs, .keys = UPLOAD(uint64_t, 5, 6, 6, 6), .input = data, .output = keyed,
           .len.host = 4);
    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_U32, .max_segments = 1, .max_len = 4);
    RECORD(scan, VkprimScanArgs, .input = data, .offsets = UPLOAD(uint32_t, 1, 3), .len.host = 1);
    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_F16, .exclusive = VK_TRUE, .max_len = 3);
    RECORD(scan, VkprimScanArgs, .input = UPLOAD(uint16_t, 0x3C00, 0x3800, 0x4000), .output = floats,
           .total = total, .len.host = 3);
    app_submit(commands);
    HOLDS(rows, uint32_t, 1, 3, 3, 7);
    HOLDS(keyed, uint32_t, 1, 2, 5, 9);
    HOLDS(data, uint32_t, 1, 2, 5, 4);
    HOLDS(floats, float, 0, 1, 1.5f);
    HOLDS(total, float, 3.5f);
}

static void takes_the_best_halves_of_each_row(void) {
    // 1, 2, -1 and 0.5, 0.5, 3.
    VkprimSlice logits = UPLOAD(uint16_t, 0x3F80, 0x4000, 0xBF80, 0x3F00, 0x3F00, 0x4040);
    VkprimSlice best = ROOM(uint16_t, 4), indices = ROOM(uint32_t, 4), sums = ROOM(float, 2);
    BUILD(top_k, VkprimTopKInfo, .key_type = VKPRIM_TYPE_BF16, .k = 2, .row_len = 3, .max_len = 6);
    RECORD(top_k, VkprimTopKArgs, .keys = logits, .best_keys = best, .indices = indices, .len.host = 6);
    BUILD(reduce, VkprimReduceInfo, .element_type = VKPRIM_TYPE_BF16, .row_len = 3, .max_len = 6);
    RECORD(reduce, VkprimReduceArgs, .input = logits, .output = sums, .len.host = 6);
    app_submit(commands);
    HOLDS(best, uint16_t, 0x4000, 0x3F80, 0x4040, 0x3F00);
    HOLDS(indices, uint32_t, 1, 0, 2, 0);
    HOLDS(sums, float, 2, 4);
}

static void finds_runs_and_distinct_keys(void) {
    VkprimSlice keys = UPLOAD(int32_t, 7, 7, -2, 7), count = ROOM(uint32_t, 1), sums = ROOM(int32_t, 4);
    VkprimSlice offsets = ROOM(uint32_t, 5), distinct = ROOM(int32_t, 4), inverse = ROOM(uint32_t, 4);
    BUILD(runs, VkprimRunsInfo, .key_type = VKPRIM_TYPE_I32, .max_len = 4);
    RECORD(runs, VkprimRunsArgs, .keys = keys, .runs = {.count = count, .offsets = offsets}, .len.host = 4);
    BUILD(reduce, VkprimReduceInfo, .element_type = VKPRIM_TYPE_I32, .key_size = 4, .max_len = 4);
    RECORD(reduce, VkprimReduceArgs, .keys = keys, .input = keys, .output = sums, .runs.count = count,
           .len.host = 4);
    BUILD(unique, VkprimUniqueInfo, .key_type = VKPRIM_TYPE_I32, .inverse = VK_TRUE, .max_len = 4);
    RECORD(unique, VkprimRunsArgs, .keys = keys, .len.host = 4,
           .runs = {.count = count, .keys = distinct, .numbers = inverse});
    app_submit(commands);
    HOLDS(offsets, uint32_t, 0, 2, 3, 4);
    HOLDS(sums, int32_t, 14, -2, 7);
    HOLDS(count, uint32_t, 2);
    HOLDS(distinct, int32_t, -2, 7);
    HOLDS(inverse, uint32_t, 1, 1, 0, 1);
}

static void merges_and_searches(void) {
    VkprimSlice keys = ROOM(uint32_t, 4), values = ROOM(uint32_t, 4), total = ROOM(uint32_t, 1);
    VkprimSlice places = ROOM(uint32_t, 2), offsets = ROOM(uint32_t, 4);
    BUILD(merge, VkprimMergeInfo, .key_type = VKPRIM_TYPE_U32, .value_size = 4, .max_len = 4);
    RECORD(merge, VkprimMergeArgs, .keys = {UPLOAD(uint32_t, 1, 5), UPLOAD(uint32_t, 0, 5)},
           .values = {UPLOAD(uint32_t, 10, 11), UPLOAD(uint32_t, 12, 13)},
           .lens = {{.host = 2}, {.host = 2}}, .merged_keys = keys, .merged_values = values,
           .total = total);
    BUILD(search, VkprimSearchInfo, .key_type = VKPRIM_TYPE_U32, .right = VK_TRUE, .max_len = 2);
    RECORD(search, VkprimSearchArgs, .sorted = keys, .sorted_len.device = total,
           .needles = UPLOAD(uint32_t, 5, 0), .output = places, .len.host = 2);
    BUILD(bounds, VkprimBoundsInfo, .key_type = VKPRIM_TYPE_U32, .first_bit = 1, .values = 3);
    RECORD(bounds, VkprimBoundsArgs, .sorted = keys, .offsets = offsets, .len.device = total);
    app_submit(commands);
    HOLDS(values, uint32_t, 12, 10, 11, 13);
    HOLDS(places, uint32_t, 4, 1);
    HOLDS(offsets, uint32_t, 0, 2, 2, 4);
}

static void partitions_and_adds_rows_of_weights(void) {
    VkprimSlice flags = UPLOAD(uint32_t, 0, 1, 0), order = ROOM(uint32_t, 3), sums = ROOM(float, 4);
    BUILD(select, VkprimSelectInfo, .partition = VK_TRUE, .max_len = 3);
    RECORD(select, VkprimSelectArgs, .flags = flags, .output = order, .count = ROOM(uint32_t, 1),
           .len.host = 3);
    BUILD(bincount, VkprimBincountInfo, .value_type = VKPRIM_TYPE_U32, .weight_type = VKPRIM_TYPE_F32,
          .bins = 2, .width = 2, .row_len = 3, .max_len = 3);
    RECORD(bincount, VkprimBincountArgs, .values = flags, .weights = UPLOAD(float, 1, 2, 3, 4, 5, 6),
           .output = sums, .len.host = 3);
    app_submit(commands);
    HOLDS(order, uint32_t, 1, 0, 2);
    HOLDS(sums, float, 6, 8, 3, 4);
}

static void reduces_by_each_operator(void) {
    VkprimSlice input = UPLOAD(int32_t, 4, -7, 1, 9, 7, 1), results[8];
    for (VkprimOperator each = 0; each < 8; each++) {
        BUILD(reduce, VkprimReduceInfo, .op = each, .element_type = VKPRIM_TYPE_I32, .channels = 2,
              .max_len = 3);
        results[each] = ROOM(int64_t, 2);
        RECORD(reduce, VkprimReduceArgs, .input = input, .output = results[each], .len.host = 3);
    }
    VkprimSlice sums = ROOM(int32_t, 2);
    BUILD(reduce, VkprimReduceInfo, .element_type = VKPRIM_TYPE_I32, .max_len = 6, .max_segments = 2);
    RECORD(reduce, VkprimReduceArgs, .input = input, .offsets = UPLOAD(uint32_t, 0, 2, 6),
           .output = sums, .len.host = 2);
    REFUSED(vkprim_reduce_record(op, recording, NEW(VkprimReduceArgs, .input = input, .output = sums,
                                                    .len.host = 6, .scratch = scratch)),
            VKPRIM_ERROR_INVALID_ARGUMENT, "max_segments");
    VkprimSlice places[2] = {ROOM(uint32_t, 2), ROOM(uint32_t, 2)};
    for (uint64_t absolute = 0; absolute < 2; absolute++) {
        BUILD(reduce, VkprimReduceInfo, .op = VKPRIM_OPERATOR_ARGMAX, .element_type = VKPRIM_TYPE_I32,
              .max_len = 6, .max_segments = 2, .absolute = absolute);
        RECORD(reduce, VkprimReduceArgs, .input = input, .offsets = UPLOAD(uint32_t, 0, 2, 6),
               .output = places[absolute], .len.host = 2);
    }
    app_submit(commands);
    HOLDS(places[0], uint32_t, 0, 1);
    HOLDS(places[1], uint32_t, 0, 3);
    HOLDS(results[VKPRIM_OPERATOR_SUM], int32_t, 12, 3);
    HOLDS(results[VKPRIM_OPERATOR_MIN], int32_t, 1, -7);
    HOLDS(results[VKPRIM_OPERATOR_MAX], int32_t, 7, 9);
    HOLDS(results[VKPRIM_OPERATOR_WIDE_SUM], int64_t, 12, 3);
    NEAR(results[VKPRIM_OPERATOR_MEAN], 4, 1);
    HOLDS(results[VKPRIM_OPERATOR_MIN_MAX], int32_t, 1, -7, 7, 9);
    HOLDS(results[VKPRIM_OPERATOR_ARGMIN], uint32_t, 1, 0);
    HOLDS(results[VKPRIM_OPERATOR_ARGMAX], uint32_t, 2, 1);
    HOLDS(sums, int32_t, -3, 18);
}

static void selects_and_writes_a_draw(void) {
    VkprimSlice flags = UPLOAD(uint32_t, 0, 5, 0, 1), count = ROOM(uint32_t, 1);
    VkprimSlice kept = ROOM(uint64_t, 4), indices = ROOM(uint32_t, 4), draw = ROOM(uint32_t, 5);
    BUILD(select, VkprimSelectInfo, .element_size = 8, .max_len = 4);
    RECORD(select, VkprimSelectArgs, .input = UPLOAD(uint64_t, 10, 11, 12, 13), .flags = flags,
           .output = kept, .count = count, .len.host = 4);
    VkprimSlice halves = ROOM(uint16_t, 4), halves_count = ROOM(uint32_t, 1);
    BUILD(select, VkprimSelectInfo, .element_size = 2, .max_len = 4);
    RECORD(select, VkprimSelectArgs, .input = UPLOAD(uint16_t, 20, 21, 22, 23), .flags = flags,
           .output = halves, .count = halves_count, .len.host = 4);
    VkprimSlice first = ROOM(uint32_t, 1), counts = ROOM(uint32_t, 2);
    BUILD(select, VkprimSelectInfo, .max_len = 4, .also_wanted = VK_TRUE);
    RECORD(select, VkprimSelectArgs, .flags = flags, .output = first, .count = counts, .len.host = 4);
    BUILD(select, VkprimSelectInfo, .max_len = 4);
    RECORD(select, VkprimSelectArgs, .flags = flags, .output = indices, .count = count, .len.host = 4);

    VkprimOperation *indirect;
    OK(vkprim_indirect_create(device,
                              NEW(VkprimIndirectInfo, .kind = VKPRIM_INDIRECT_INSTANCES, .factor = 6,
                                  .indexed = VK_TRUE, .vertex_offset = 8, .first_vertex = 3,
                                  .max_len = 4),
                              &indirect));
    OK(vkprim_indirect_record(indirect, recording,
                              NEW(VkprimIndirectArgs, .count = count, .output = draw)));
    vkprim_operation_destroy(indirect);
    app_submit(commands);
    HOLDS(kept, uint64_t, 11, 13);
    HOLDS(halves, uint16_t, 21, 23);
    HOLDS(first, uint32_t, 1);
    HOLDS(counts, uint32_t, 1, 2);
    HOLDS(indices, uint32_t, 1, 3);
    HOLDS(draw, uint32_t, 6, 2, 3, 8, 0);
}

static void counts_and_weighs_bins(void) {
    VkprimSlice counts = ROOM(uint32_t, 4), ignored = ROOM(uint32_t, 1), sums = UPLOAD(float, 10, 20);
    BUILD(bincount, VkprimBincountInfo, .value_type = VKPRIM_TYPE_I32, .bins = 2, .row_len = 3,
          .max_len = 6);
    RECORD(bincount, VkprimBincountArgs, .values = UPLOAD(int32_t, 1, 1, 0, -1, 0, 2),
           .output = counts, .ignored = ignored, .len.host = 6);
    BUILD(bincount, VkprimBincountInfo, .value_type = VKPRIM_TYPE_F32, .weight_type = VKPRIM_TYPE_F32,
          .range = {0, 1}, .clamp = VK_TRUE, .accumulate = VK_TRUE, .bins = 2, .max_len = 3);
    RECORD(bincount, VkprimBincountArgs, .values = UPLOAD(float, .1f, .7f, 5),
           .weights = UPLOAD(float, 1, 2, 4), .output = sums, .len.host = 3);
    app_submit(commands);
    HOLDS(counts, uint32_t, 1, 2, 1, 0);
    HOLDS(ignored, uint32_t, 2);
    HOLDS(sums, float, 11, 26);
}

static void reduces_and_counts_part_of_a_texture(void) {
    texture = app_texture(commands, 8, 4, (VkClearColorValue){{1, 2.5f, 3, 1}});
    texture.origin[0] = 3, texture.size[0] = 5;
    VkprimSlice sums = ROOM(float, 3), counts = ROOM(uint32_t, 4);
    BUILD(texture_reduce, VkprimTextureReduceInfo, .texel_type = VKPRIM_TYPE_F32, .channels = 3,
          .max_size = {8, 4});
    RECORD(texture_reduce, VkprimTextureReduceArgs, .texture = texture, .output = sums);
    BUILD(texture_histogram, VkprimTextureHistogramInfo, .texel_type = VKPRIM_TYPE_F32,
          .map = VKPRIM_TEXEL_GREEN, .range = {0, 4}, .bins = 4, .max_size = {8, 4});
    RECORD(texture_histogram, VkprimTextureHistogramArgs, .texture = texture, .output = counts);
    app_submit(commands);
    HOLDS(sums, float, 20, 50, 60);
    HOLDS(counts, uint32_t, 0, 0, 20, 0);
}

static void makes_the_pyramid_of_that_part(void) {
    VkprimLevel levels[2];
    app_levels(commands, 2, 2, 2, levels);
    BUILD(pyramid, VkprimPyramidInfo, .op = VKPRIM_OPERATOR_MEAN, .texel_type = VKPRIM_TYPE_F32,
          .format = VK_FORMAT_R32_SFLOAT, .max_size = {8, 4});
    REFUSED(vkprim_pyramid_record(op, recording,
                                  NEW(VkprimPyramidArgs, .texture = texture, .levels = levels + 1,
                                      .level_count = 1, .scratch = scratch)),
            VKPRIM_ERROR_INVALID_ARGUMENT, "takes level 1 of a texture of [5, 4]");
    RECORD(pyramid, VkprimPyramidArgs, .texture = texture, .levels = levels, .level_count = 2);
    VkprimSlice sums[2] = {ROOM(float, 1), ROOM(float, 1)};
    BUILD(texture_reduce, VkprimTextureReduceInfo, .texel_type = VKPRIM_TYPE_F32, .max_size = {2, 2});
    for (int i = 0; i < 2; i++) {
        VkprimTexture level = {.view = levels[i].view, .layout = VK_IMAGE_LAYOUT_GENERAL,
                               .size = {levels[i].size[0], levels[i].size[1]}};
        RECORD(texture_reduce, VkprimTextureReduceArgs, .texture = level, .output = sums[i]);
    }
    app_submit(commands);
    NEAR(sums[0], 4);
    NEAR(sums[1], 1);
}

static void transforms(void) {
    VkprimSlice spectrum = ROOM(float, 6), square = UPLOAD(float, 1, 0, 3, 2, 5, 0, 1, 0);
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_REAL_TO_COMPLEX, .real_type = VKPRIM_TYPE_F32,
          .norm = VKPRIM_NORM_ORTHO, .rank = 1, .shape = (uint64_t[]){4},
          .input = {(uint64_t[]){2}, 8});
    REFUSED(vkprim_fft_record(op, recording, NEW(VkprimFftArgs, .input = square)),
            VKPRIM_ERROR_INVALID_ARGUMENT, "vkprim_tables_record");
    record_tables();
    RECORD(fft, VkprimFftArgs, .input = UPLOAD(float, 1, 9, 2, 9, 3, 9, 4, 9), .output = spectrum,
           .batch.host = 1);
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_INVERSE, .real_type = VKPRIM_TYPE_F32,
          .in_place = VK_TRUE, .rank = 2, .shape = (uint64_t[]){2, 2}, .axis_count = 1,
          .axes = (uint32_t[]){0});
    record_tables();
    RECORD(fft, VkprimFftArgs, .input = square, .batch.host = 1);
    REFUSED(vkprim_fft_record(op, recording, NEW(VkprimFftArgs, .input = square, .scratch = scratch,
                                                 .batch.device = UPLOAD(uint32_t, 1))),
            VKPRIM_ERROR_INVALID_ARGUMENT, "max_batch");
    app_submit(commands);
    NEAR(spectrum, 5, 0, -1, 1, -1, 0);
    NEAR(square, 3, 0, 2, 1, -2, 0, 1, 1);
}

static void transforms_windowed_halves(void) {
    enum { ONE = 0x3c00, TWO = 0x4000, THREE = 0x4200, FOUR = 0x4400, FIVE = 0x4500, SEVEN = 0x4700 };
    VkprimSlice spectra = ROOM(uint16_t, 8);
    // The frames 4 3 and 3 2.
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_REAL_TO_COMPLEX, .real_type = VKPRIM_TYPE_F16,
          .rank = 1, .shape = (uint64_t[]){2}, .input = {(uint64_t[]){1}, 1}, .max_batch = 2,
          .window = UPLOAD(float, 1, -1));
    record_tables();
    RECORD(fft, VkprimFftArgs, .input = UPLOAD(uint16_t, FOUR, THREE, TWO), .output = spectra,
           .batch.host = 2);
    app_submit(commands);
    HOLDS(spectra, uint16_t, ONE, 0, SEVEN, 0, ONE, 0, FIVE, 0);
}

static void takes_cosines_and_sines_of_four_axes(void) {
    VkprimSlice data = UPLOAD(float, 1, 2, 4, 1, 1, 1), results = ROOM(float, 6);
    const VkprimAxisKind kinds[] = {VKPRIM_AXIS_DCT1, 0, 0, VKPRIM_AXIS_DST2};
    const uint64_t shape[] = {2, 1, 1, 3};
    const uint32_t axes[] = {0, 3};
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_REAL_TO_REAL, .real_type = VKPRIM_TYPE_F32,
          .rank = 4, .shape = shape, .axis_count = 2, .axes = axes, .axis_kinds = kinds);
    record_tables();
    RECORD(fft, VkprimFftArgs, .input = data, .output = results, .batch.host = 1);
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_REAL_TO_REAL_INVERSE, .real_type = VKPRIM_TYPE_F32,
          .rank = 4, .shape = shape, .axis_count = 2, .axes = axes, .axis_kinds = kinds);
    record_tables();
    VkprimSlice back = ROOM(float, 6);
    RECORD(fft, VkprimFftArgs, .input = results, .output = back, .batch.host = 1);
    app_submit(commands);
    NEAR(results, 13, -5.196152f, 8, 5, -5.196152f, 4);
    NEAR(back, 1, 2, 4, 1, 1, 1);
}

static void adds_frames_into_a_signal(void) {
    VkprimSlice signal = ROOM(float, 3);
    VkprimFftInfo info = {.struct_size = sizeof info, .kind = VKPRIM_FFT_COMPLEX_TO_REAL,
                          .real_type = VKPRIM_TYPE_F32, .rank = 1, .shape = (uint64_t[]){2},
                          .overlap_add_window = (double[]){0, 1}, .hop = 2};
    VkprimOperation *refused;
    REFUSED(vkprim_fft_create(device, &info, &refused), VKPRIM_ERROR_INVALID_ARGUMENT,
            "cannot be inverted");
    BUILD(fft, VkprimFftInfo, .kind = VKPRIM_FFT_COMPLEX_TO_REAL, .real_type = VKPRIM_TYPE_F32,
          .rank = 1, .shape = (uint64_t[]){2}, .overlap_add_window = (double[]){1, 2}, .hop = 1,
          .max_batch = 2);
    record_tables();
    // The spectra of the frames 4 3 and 3 2, after that window.
    RECORD(fft, VkprimFftArgs, .input = UPLOAD(float, 10, 0, -2, 0, 7, 0, -1, 0), .output = signal,
           .batch.host = 2);
    app_submit(commands);
    NEAR(signal, 4, 3, 2);
}

static void convolves(void) {
    BUILD(convolution, VkprimConvolutionInfo, .real_type = VKPRIM_TYPE_F32, .mode = VKPRIM_MODE_SAME,
          .rank = 1, .shape = (uint64_t[]){4}, .kernel_shape = (uint64_t[]){3});
    VkprimSlice spectrum = app_memory(op, VKPRIM_MEMORY_SPECTRUM), output = ROOM(float, 4);
    record_tables();
    RECORD(spectrum, VkprimSpectrumArgs, .kernel = UPLOAD(float, 1, 0, -1), .spectrum = spectrum);
    RECORD(convolution, VkprimConvolutionArgs, .input = UPLOAD(float, 1, 2, 4, 8),
           .spectrum = spectrum, .output = output, .batch.host = 1);
    app_submit(commands);
    NEAR(output, 2, 3, 6, -4);
}

static void orders_floats_as_numpy_does(void) {
    const VkprimType f32 = VKPRIM_TYPE_F32;
    const VkprimLength all = {.host = 4};
    VkprimSlice keys = UPLOAD(float, -NAN, 0.0f, -0.0f, NAN), sorted = UPLOAD(float, 0, -0.0f, -NAN);
    VkprimSlice order = ROOM(uint32_t, 4), best = ROOM(uint32_t, 1), places = ROOM(uint32_t, 4);
    VkprimSlice runs = ROOM(uint32_t, 1), distinct = ROOM(uint32_t, 1), merged = ROOM(float, 4);
    BUILD(grade, VkprimSortInfo, .key_type = f32, .numpy_order = VK_TRUE, .max_len = 4);
    RECORD(grade, VkprimGradeArgs, .keys = keys, .order = order, .len = all);
    BUILD(top_k, VkprimTopKInfo, .key_type = f32, .numpy_order = VK_TRUE, .k = 1,
          .without_keys = VK_TRUE, .max_len = 4);
    RECORD(top_k, VkprimTopKArgs, .keys = keys, .indices = best, .len = all);
    BUILD(search, VkprimSearchInfo, .key_type = f32, .numpy_order = VK_TRUE, .max_len = 4);
    RECORD(search, VkprimSearchArgs, .sorted = sorted, .sorted_len.host = 3, .needles = keys,
           .output = places, .len = all);
    BUILD(merge, VkprimMergeInfo, .key_type = f32, .numpy_order = VK_TRUE, .max_len = 4);
    RECORD(merge, VkprimMergeArgs, .keys = {keys, sorted}, .lens = {{.host = 1}, {.host = 3}},
           .merged_keys = merged);
    BUILD(runs, VkprimRunsInfo, .key_type = f32, .numpy_order = VK_TRUE, .max_len = 4);
    RECORD(runs, VkprimRunsArgs, .keys = keys, .runs.count = runs, .len = all);
    BUILD(unique, VkprimUniqueInfo, .key_type = f32, .numpy_order = VK_TRUE, .max_len = 4);
    RECORD(unique, VkprimRunsArgs, .keys = keys, .runs.count = distinct, .len = all);
    VkprimSlice ones = UPLOAD(float, 1, 1, 1, 1), ranks = ROOM(float, 4), sums = ROOM(float, 4);
    BUILD(scan, VkprimScanInfo, .element_type = f32, .key_size = 4, .numpy_order = 1, .max_len = 4);
    RECORD(scan, VkprimScanArgs, .keys = keys, .input = ones, .output = ranks, .len = all);
    BUILD(reduce, VkprimReduceInfo, .element_type = f32, .key_size = 4, .numpy_order = 1, .max_len = 4);
    RECORD(reduce, VkprimReduceArgs, .keys = keys, .input = ones, .output = sums,
           .runs.count = ROOM(uint32_t, 1), .len = all);
    app_submit(commands);
    HOLDS(ranks, float, 1, 1, 2, 1);
    HOLDS(sums, float, 1, 2, 1);
    HOLDS(order, uint32_t, 1, 2, 0, 3);
    HOLDS(best, uint32_t, 1);
    HOLDS(places, uint32_t, 2, 0, 0, 2);
    HOLDS(merged, float, 0.0f, -0.0f, -NAN, -NAN);
    HOLDS(runs, uint32_t, 3);
    HOLDS(distinct, uint32_t, 2);
}

static void takes_fields_and_padded_rows(void) {
    VkprimDevice *plain = device, *addressed;
    REFUSED(vkprim_device_addressed(plain, &addressed), VKPRIM_ERROR_UNSUPPORTED, "bufferDeviceAddress");
    OK(vkprim_device_strided(plain, &device));
    // Structs of an id, a word that stays, and a key.
    VkprimSlice all = UPLOAD(uint32_t, 10, 7, 2, 11, 8, 0, 12, 9, 1), counts = ROOM(uint32_t, 6);
    VkprimView ids = {sizeof ids, .buffer = all.buffer, .offset = all.offset, .size = 36, .run_size = 4, .stride = 12};
    VkprimView keys = ids;
    keys.offset += 8, keys.size -= 8;
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_U32, .value_size = 4, .max_len = 3);
    RECORD(sort, VkprimSortArgs, .keys = vkprim_view(&keys), .values = vkprim_view(&ids), .len.host = 3);

    VkprimSlice padded = UPLOAD(uint32_t, 0, 2, 1, 2, 2, 1);
    VkprimView rows = {sizeof rows, .buffer = padded.buffer, .offset = padded.offset, .size = 24, .run_size = 8, .stride = 12};
    BUILD(bincount, VkprimBincountInfo, .value_type = VKPRIM_TYPE_U32, .bins = 3, .row_len = 2, .max_len = 4);
    RECORD(bincount, VkprimBincountArgs, .values = vkprim_view(&rows), .output = counts, .len.host = 4);
    rows.run_size = 16;
    REFUSED(vkprim_bincount_record(op, recording, NEW(VkprimBincountArgs, .values = vkprim_view(&rows))),
            VKPRIM_ERROR_INVALID_ARGUMENT, "run_size");
    vkprim_device_destroy(device);
    device = plain;
    app_submit(commands);
    HOLDS(all, uint32_t, 11, 7, 0, 12, 8, 1, 10, 9, 2);
    HOLDS(counts, uint32_t, 1, 0, 1, 0, 0, 2);
}

static void takes_widths_segments_initial_values_and_several_arrays(void) {
    VkprimSlice input = UPLOAD(uint32_t, 1, 2, 3, 4, 5, 6), offsets = UPLOAD(uint32_t, 0, 2, 3, 3);
    VkprimSlice sums = ROOM(uint32_t, 6), best = ROOM(uint32_t, 3), scanned = ROOM(uint32_t, 2);
    VkprimSlice words = ROOM(uint32_t, 2), pairs = ROOM(uint32_t, 4), again = ROOM(uint32_t, 2);
    BUILD(reduce, VkprimReduceInfo, .element_type = VKPRIM_TYPE_U32, .width = 2, .max_segments = 3, .max_len = 3);
    RECORD(reduce, VkprimReduceArgs, .input = input, .output = sums, .offsets = offsets, .len.host = 3);
    BUILD(top_k, VkprimTopKInfo, .key_type = VKPRIM_TYPE_U32, .k = 1, .without_keys = VK_TRUE, .max_segments = 3,
          .max_len = 6);
    RECORD(top_k, VkprimTopKArgs, .keys = input, .indices = best, .offsets = offsets, .len.host = 3);

    VkprimOperation *gather;
    VkprimMemory shared;
    OK(vkprim_gather_create(device, NEW(VkprimGatherInfo, .element_size = 4, .more_element_sizes = {8}, .max_len = 2), &gather));
    OK(vkprim_shared_scratch((const VkprimOperation *[]){gather, op}, 2, &shared));
    EXPECT(shared.size == scratch.size);
    OK(vkprim_gather_record(gather, recording, NEW(VkprimGatherArgs, .input = input, .output = words, .more_inputs = {input},
                                                   .more_outputs = {pairs}, .order = UPLOAD(uint32_t, 2, 0), .len.host = 2)));
    vkprim_operation_destroy(gather);

    BUILD(scan, VkprimScanInfo, .element_type = VKPRIM_TYPE_U32, .with_initial = 1, .max_len = 2);
    RECORD(scan, VkprimScanArgs, .input = input, .output = scanned, .initial_value = &(uint32_t){10}, .len.host = 2);
    RECORD(scan, VkprimScanArgs, .input = input, .output = again, .initial = scanned, .len.host = 2);
    app_submit(commands);
    HOLDS(sums, uint32_t, 4, 6, 5, 6, 0, 0);
    HOLDS(best, uint32_t, 1, 0, UINT32_MAX);
    HOLDS(words, uint32_t, 3, 1);
    HOLDS(pairs, uint32_t, 5, 6, 1, 2);
    HOLDS(scanned, uint32_t, 11, 13);
    HOLDS(again, uint32_t, 12, 14);
}

static void drops_nothing_in_silence(void) {
    VkprimSlice keys = UPLOAD(uint32_t, 1, 5), merged = ROOM(uint32_t, 3), total = ROOM(uint32_t, 2);
    VkprimLength both = {.device = UPLOAD(uint32_t, 2)};
    BUILD(merge, VkprimMergeInfo, .key_type = VKPRIM_TYPE_U32, .max_len = 4);
    VkprimMergeArgs *args = NEW(VkprimMergeArgs, .keys = {keys, keys}, .lens = {both, both},
                                .merged_keys = merged, .total = total, .scratch = scratch);
    REFUSED(vkprim_merge_record(op, recording, args), VKPRIM_ERROR_INVALID_ARGUMENT, "also_wanted");
    BUILD(merge, VkprimMergeInfo, .key_type = VKPRIM_TYPE_U32, .also_wanted = VK_TRUE, .max_len = 4);
    OK(vkprim_merge_record(op, recording, args));
    app_barrier(commands);
    app_submit(commands);
    HOLDS(merged, uint32_t, 1, 1, 5);
    HOLDS(total, uint32_t, 3, 4);
}

#define NOT_CREATED(name, Info, text, ...) \
    EXPECT(vkprim_##name##_create(device, NEW(Info, __VA_ARGS__), &none) && strstr(vkprim_last_error(), text))

static void names_what_is_wrong_with_a_description(void) {
    const VkprimType u32 = VKPRIM_TYPE_U32;
    VkprimOperation *none;
    NOT_CREATED(sort, VkprimSortInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(grade, VkprimSortInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(top_k, VkprimTopKInfo, "k is 0", .key_type = u32, .max_len = 9);
    NOT_CREATED(runs, VkprimRunsInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(unique, VkprimUniqueInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(search, VkprimSearchInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(bounds, VkprimBoundsInfo, "values is 0", .key_type = u32);
    NOT_CREATED(merge, VkprimMergeInfo, "max_len is 0", .key_type = u32);
    NOT_CREATED(scan, VkprimScanInfo, "max_len is 0", .element_type = u32);
    NOT_CREATED(reduce, VkprimReduceInfo, "max_len is 0", .element_type = u32);
    NOT_CREATED(select, VkprimSelectInfo, "max_len is 0", .element_size = 4);
    NOT_CREATED(gather, VkprimGatherInfo, "element_size is 0", .max_len = 9);
    NOT_CREATED(indirect, VkprimIndirectInfo, "factor is 0", .kind = VKPRIM_INDIRECT_INSTANCES,
                .max_len = 9);
    NOT_CREATED(bincount, VkprimBincountInfo, "max_len is 0", .value_type = u32, .bins = 9);
    NOT_CREATED(texture_reduce, VkprimTextureReduceInfo, "max_size[1] is 0", .texel_type = u32,
                .max_size = {9});

    NOT_CREATED(bincount, VkprimBincountInfo, "value_type is VKPRIM_TYPE_F64",
                .value_type = VKPRIM_TYPE_F64, .bins = 9, .max_len = 9);
    NOT_CREATED(sort, VkprimSortInfo, "key_type is VKPRIM_TYPE_NONE", .max_len = 9);
    NOT_CREATED(scan, VkprimScanInfo, "op is VKPRIM_OPERATOR_MEAN", .op = VKPRIM_OPERATOR_MEAN,
                .element_type = u32, .max_len = 9);
    NOT_CREATED(bincount, VkprimBincountInfo, "50257 bins of width 76800", .value_type = u32,
                .weight_type = VKPRIM_TYPE_F32, .bins = 50257, .width = 76800, .max_len = 9);
    app_submit(commands);
}

static void refuses_bad_calls_and_records_nothing(void) {
    const VkprimResult invalid = VKPRIM_ERROR_INVALID_ARGUMENT;
    BUILD(sort, VkprimSortInfo, .key_type = VKPRIM_TYPE_U32, .max_len = 2);
    VkprimOperation *none = op;
    REFUSED(vkprim_sort_create(device, NULL, &none), invalid, "info must not be NULL");
    EXPECT(none == NULL);
    REFUSED(vkprim_sort_create(device, &(VkprimSortInfo){0}, &none), invalid, "struct_size");
    REFUSED(vkprim_sort_create(device, NEW(VkprimSortInfo, .key_type = 77), &none), invalid,
            "key_type is 77");
    REFUSED(vkprim_sort_create(
                device, NEW(VkprimSortInfo, .key_type = VKPRIM_TYPE_U32, .max_len = UINT64_MAX), &none),
            VKPRIM_ERROR_LIMIT_EXCEEDED, "keys");
    REFUSED(vkprim_scan_create(
                device, NEW(VkprimScanInfo, .element_type = VKPRIM_TYPE_F64, .max_len = 1), &none),
            VKPRIM_ERROR_UNSUPPORTED, "64");

    VkprimSlice keys = UPLOAD(uint32_t, 2, 1), whole = {keys.buffer, 0, VK_WHOLE_SIZE};
    REFUSED(vkprim_scan_record(op, recording, NEW(VkprimScanArgs, .input = keys)), invalid, "a sort");
    REFUSED(vkprim_sort_record(op, recording, NEW(VkprimSortArgs, .keys = whole)), invalid,
            "VK_WHOLE_SIZE");
    REFUSED(vkprim_sort_record(op, recording, NEW(VkprimSortArgs, .keys = keys, .len.host = 2)),
            invalid, "scratch holds 0 bytes");
    app_submit(commands);
    HOLDS(keys, uint32_t, 2, 1);
}

int main(void) {
    void (*const checks[])(void) = {
        sorts_pairs_by_a_count_in_a_draw_command,
        fills_and_sorts_with_the_scratch_of_a_short_length,
        sorts_segments_and_bit_ranges,
        sorts_a_range_out_of_place,
        grades_rows_and_gathers,
        moves_and_searches_along_rows,
        scans,
        scans_rows_segments_keys_and_halves,
        takes_the_best_halves_of_each_row,
        finds_runs_and_distinct_keys,
        merges_and_searches,
        partitions_and_adds_rows_of_weights,
        reduces_by_each_operator,
        selects_and_writes_a_draw,
        counts_and_weighs_bins,
        reduces_and_counts_part_of_a_texture,
        makes_the_pyramid_of_that_part,
        transforms,
        transforms_windowed_halves,
        takes_cosines_and_sines_of_four_axes,
        adds_frames_into_a_signal,
        convolves,
        orders_floats_as_numpy_does,
        takes_fields_and_padded_rows,
        takes_widths_segments_initial_values_and_several_arrays,
        drops_nothing_in_silence,
        names_what_is_wrong_with_a_description,
        refuses_bad_calls_and_records_nothing,
    };
    run_checks(checks, sizeof checks / sizeof *checks);
}
