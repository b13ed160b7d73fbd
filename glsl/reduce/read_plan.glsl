// The plan of a segmented reduction, for the kernels that follow it.

layout(binding = 4) readonly buffer Plan { Work stored_plan; };

Work plan;

// Rows of a length that the host knows have no stored plan. A workgroup takes `row_batch` of them.
void read_plan(uint row_batch) {
    if (push.extent.has_offsets != 0u || push.extent.on_device != 0u) {
        plan = stored_plan;
    } else {
        uint len = push.extent.len;
        plan = Work(part_count(push.extent, len), row_batch, 0u, len, 0u);
    }
}
