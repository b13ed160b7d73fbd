// The application's own passes, before and after vkprim's work.

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> ids: array<u32>;
@group(0) @binding(2) var<storage, read_write> len: u32;
@group(0) @binding(3) var<storage, read_write> counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> results: array<vec2<u32>>;

// As `key_of` in main.rs.
fn key_of(id: u32) -> u32 {
    return ((id * 2654435761u) >> 16u) % arrayLength(&counts);
}

// Makes the keys. Only the GPU knows how many of them count.
@compute @workgroup_size(64)
fn produce(@builtin(global_invocation_id) thread: vec3<u32>) {
    keys[thread.x] = key_of(thread.x);
    ids[thread.x] = thread.x;
    if thread.x == 0u {
        len = arrayLength(&keys) / 4u * 3u;
    }
}

// Pairs each id, in sorted order, with the number of ids that share its key.
@compute @workgroup_size(64)
fn consume(@builtin(global_invocation_id) thread: vec3<u32>) {
    if thread.x < len {
        results[thread.x] = vec2(ids[thread.x], counts[keys[thread.x]]);
    }
}
