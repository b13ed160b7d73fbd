// Adds frames that start HOP apart into signals, which ends an inverse STFT. Each invocation makes one
// real: it weighs that real's frames by the window, adds them in order, and divides by the sum of the
// squared weights.
// Reads: frames, window, count. Writes: target.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

#include "vkprim/complex.glsl"
#include "vkprim/grid.glsl"
#include "../tile/halves.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint INVOCATIONS = 128;
layout(constant_id = 1) const uint FRAME = 1;
layout(constant_id = 2) const uint HOP = 1;
// The frames that are loaded together. Their sum joins the total as one term, which keeps a long sum
// accurate.
layout(constant_id = 3) const uint GROUP = 1;
// The reals of an element: 2 in a complex signal.
layout(constant_id = 4) const uint PARTS = 1;
// The lengths of the other axes, which have a signal for each index.
layout(constant_id = 5) const uint A_COUNT = 1;
layout(constant_id = 6) const uint B_COUNT = 1;
layout(constant_id = 7) const uint C_COUNT = 1;
// Whether the signals lie closer together than a signal's samples, as interleaved channels do. Then
// neighbouring invocations take neighbouring signals.
layout(constant_id = 8) const bool INTERLEAVED = false;

layout(binding = 0) readonly buffer Frames { real frames[]; };
layout(binding = 1) writeonly buffer Target { real target[]; };
layout(binding = 2) readonly buffer Window { real window[]; };
layout(binding = 3) readonly buffer Count { uint count[]; };

layout(push_constant) uniform Push {
    // In reals: along the three other axes, and then along the frame or the signal.
    uvec4 frame_strides;
    uvec4 target_strides;
    // A real whose squared weights add up to no more than this is not divided.
    uvec2 least_energy;
    uint frame_distance;
    uint frames_at;
    uint target_at;
    uint window_at;
    uint count_at;
    // The frames of each signal. If `counted`, there are as many as `count` says if that is fewer.
    uint items;
    uint counted;
} push;

#if !DOUBLE
layout(binding = 1) buffer TargetWords { uint target_words[]; };
#include "narrow.glsl"
#endif

uint offset_of(uvec4 indices, uvec4 strides) {
    uvec4 terms = indices * strides;
    return terms.x + terms.y + terms.z + terms.w;
}

// The weighted sum of the frames that cover `time`, and the sum of their squared weights. The
// signal's first frame starts at `start`.
complex add_frames(uint start, uint time, uint items) {
    uint first = time < FRAME ? 0u : (time - FRAME) / HOP + 1u, last = min(time / HOP, items - 1u);
    complex total = complex(0);
    for (uint group = first; group <= last; group += GROUP) {
        complex sums = complex(0);
        [[unroll]] for (uint member = 0u; member < GROUP; member++) {
            // One past the last reads that again and drops it, so that the loads need no branch.
            uint frame = min(group + member, last), index = time - frame * HOP;
            real weight = window[push.window_at + index];
            real value = frames[start + frame * push.frame_distance + index * push.frame_strides.w];
            sums += group + member <= last ? weight * complex(value, weight) : complex(0);
        }
        total += sums;
    }
    return total;
}

real quotient(real dividend, real divisor) {
    real estimate = dividend / divisor;
#if DOUBLE
    // Vulkan promises only the precision of f32, and each step of Newton's doubles that. An infinity
    // must stay what it is.
    const uint infinite_exponent = 0x7FF00000u;
    if ((unpackDouble2x32(estimate).y & infinite_exponent) != infinite_exponent) {
        estimate += (dividend - estimate * divisor) / divisor;
        estimate += (dividend - estimate * divisor) / divisor;
    }
#endif
    return estimate;
}

void write(uint at, real value) {
#if !DOUBLE
    if (HALVES) write_narrowed(at, value); else
#endif
    target[at] = value;
}

void main() {
    uint items = push.counted != 0u ? min(count[push.count_at], push.items) : push.items;
    uint signals = A_COUNT * B_COUNT * C_COUNT, signal_len = (items - 1u) * HOP + FRAME;
    uint number = workgroup_index() * INVOCATIONS + gl_LocalInvocationID.x;
    uint part = number % PARTS, element = number / PARTS;
    if (items == 0u || element >= signals * signal_len) return;

    uint signal = INTERLEAVED || signals == 1u ? element % signals : element / signal_len;
    uint time = INTERLEAVED ? element / signals : element - signal * signal_len;
    uvec3 others = uvec3(signal % A_COUNT, signal / A_COUNT % B_COUNT, signal / (A_COUNT * B_COUNT));
    uint start = push.frames_at + offset_of(uvec4(others, 0u), push.frame_strides) + part;
    complex sums = add_frames(start, time, items);
    real value = sums.y > real_from_words(push.least_energy) ? quotient(sums.x, sums.y) : sums.x;
    write(push.target_at + offset_of(uvec4(others, time), push.target_strides) + part, value);
}
