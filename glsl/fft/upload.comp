// Copies a few words from the host into a table. The library allocates no memory of its own, so they
// travel as push constants. One invocation, since those may be indexed only uniformly.
// Writes: table.
#version 450

const uint MOST_WORDS = 30u;

layout(local_size_x = 1) in;

layout(binding = 0) writeonly buffer Table { uint table[]; };

layout(push_constant) uniform Push {
    uint table_at;
    uint count;
    uint words[MOST_WORDS];
} push;

void main() {
    for (uint word = 0u; word < push.count; word++) {
        table[push.table_at + word] = push.words[word];
    }
}
