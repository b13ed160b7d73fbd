// The end of a first-level kernel: the tile's result for each channel.

layout(binding = 2) writeonly buffer Partials { Result partials[]; };

void store_partials(uint tile) {
    total_sums();
    if (gl_LocalInvocationIndex == 0u) {
        UNROLLED_FOR(channel, CHANNELS) {
            partials[tile * CHANNELS + channel] = sums[channel];
        }
    }
}
