// The constants that shape one pass. `src/fft/pipeline.rs` fills them from a plan.
//
// A pass transforms lines of LENGTH points. Point i of a line has a position along the transformed
// axis, i * STEP plus the line's own offset; the position times the axis's stride is an address.

// A driver's time grows faster than the module does, dead code included. So the build makes
// variants that leave out what a pass does not use: stages beyond STAGES, and all above its
// GENERALITY. At 0 that is complex numbers and the radices 2 to 16 that are powers of two; 1 adds
// the others without a prime above 13, and 2 the other formats, the delivery and a fourth axis. 3
// adds the primes to 31, and what is fused into the ends of a plan: 16-bit floats, a window and a
// user's operator.
#define ANY_RADIX (GENERALITY >= 1)
#define ANY_FORMAT (GENERALITY >= 2)
#define FOURTH_AXIS (GENERALITY >= 2)
#define ANY_END (GENERALITY >= 3)
#define LARGE_PRIMES (GENERALITY >= 3)

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint INVOCATIONS = 64;
layout(constant_id = 1) const uint LENGTH = 1;
// Lines in a workgroup's tile, and the most points that an invocation holds at once.
layout(constant_id = 2) const uint LINES = 1;
layout(constant_id = 3) const uint HELD = 1;
// Slots of shared memory. Only one kind is used: whole points, or their parts in turn.
layout(constant_id = 4) const bool SPLIT = false;
layout(constant_id = 5) const uint WHOLE_SLOTS = 1;
layout(constant_id = 6) const uint SPLIT_SLOTS = 1;

// Stages, packed as `stage.glsl` describes; 0 is no stage. A round trip turns within its last
// stage and goes on with the BACK ones.
layout(constant_id = 7) const uint STAGE_0 = 1;
layout(constant_id = 8) const uint STAGE_1 = 0;
layout(constant_id = 9) const uint STAGE_2 = 0;
layout(constant_id = 10) const uint STAGE_3 = 0;
layout(constant_id = 11) const uint STAGE_4 = 0;
layout(constant_id = 12) const uint BACK_1 = 0;
layout(constant_id = 13) const uint BACK_2 = 0;
layout(constant_id = 14) const uint BACK_3 = 0;
layout(constant_id = 15) const uint BACK_4 = 0;
// A last exchange without arithmetic, which puts neighbouring points in neighbouring lanes or
// brings the two points of a real transform's mirror pair together.
layout(constant_id = 16) const uint DELIVERY = 0;
// The points of a line that a first stage of radix 1 loads, and the butterflies of the delivery.
layout(constant_id = 17) const uint FETCHED = 1;
layout(constant_id = 18) const uint DELIVERED = 1;

// A line's number within its batch item has six digits, each (number / PERIOD) % COUNT. A, B and C
// are its indices on the other axes, and PART picks the real or the imaginary parts of a complex
// array. Those give addresses. LOW and HIGH are its indices on the other factors of a long axis,
// and give positions.
layout(constant_id = 19) const uint ITEM_LINES = 1;
layout(constant_id = 20) const bool BATCH_FIRST = false;
layout(constant_id = 21) const uint A_PERIOD = 1;
layout(constant_id = 22) const uint A_COUNT = 1;
layout(constant_id = 23) const uint B_PERIOD = 1;
layout(constant_id = 24) const uint B_COUNT = 1;
layout(constant_id = 25) const uint LOW_PERIOD = 1;
layout(constant_id = 26) const uint LOW_COUNT = 1;
layout(constant_id = 27) const uint HIGH_PERIOD = 1;
layout(constant_id = 28) const uint HIGH_COUNT = 1;
layout(constant_id = 85) const uint C_PERIOD = 1;
layout(constant_id = 86) const uint C_COUNT = 1;
layout(constant_id = 87) const uint PART_PERIOD = 1;
layout(constant_id = 88) const uint PART_COUNT = 1;

// How a side's points lie in memory; `Format` in `src/fft/plan/pass.rs` describes each.
const uint FORMAT_COMPLEX = 0u;
const uint FORMAT_REAL = 1u;
const uint FORMAT_PAIRS = 2u;
const uint FORMAT_TANGLED = 3u;
const uint FORMAT_MIRRORED = 4u;
const uint FORMAT_DOUBLED = 5u;

// The source reads as zero from position SOURCE_END on.
layout(constant_id = 29) const uint SOURCE_FORMAT = 0;
layout(constant_id = 60) const uint SOURCE_STRIDE = 1;
layout(constant_id = 31) const uint SOURCE_A = 0;
layout(constant_id = 32) const uint SOURCE_B = 0;
layout(constant_id = 89) const uint SOURCE_C = 0;
layout(constant_id = 90) const uint SOURCE_PART = 0;
layout(constant_id = 33) const uint SOURCE_DISTANCE = 0;
layout(constant_id = 34) const uint SOURCE_STEP = 1;
layout(constant_id = 35) const uint SOURCE_LOW = 0;
layout(constant_id = 36) const uint SOURCE_HIGH = 0;
layout(constant_id = 37) const uint SOURCE_END = 1;
layout(constant_id = 38) const bool SOURCE_CHIRP = false;
layout(constant_id = 39) const bool SOURCE_TWIDDLED = false;
layout(constant_id = 40) const bool SOURCE_CONJUGATED = false;

// The target takes positions TARGET_FIRST to TARGET_END, the first of them at its address 0.
layout(constant_id = 41) const uint TARGET_FORMAT = 0;
layout(constant_id = 42) const uint TARGET_STRIDE = 1;
layout(constant_id = 43) const uint TARGET_A = 0;
layout(constant_id = 44) const uint TARGET_B = 0;
layout(constant_id = 91) const uint TARGET_C = 0;
layout(constant_id = 92) const uint TARGET_PART = 0;
layout(constant_id = 45) const uint TARGET_DISTANCE = 0;
layout(constant_id = 46) const uint TARGET_STEP = 1;
layout(constant_id = 47) const uint TARGET_LOW = 0;
layout(constant_id = 48) const uint TARGET_HIGH = 0;
layout(constant_id = 49) const uint TARGET_FIRST = 0;
layout(constant_id = 50) const uint TARGET_END = 1;
layout(constant_id = 51) const bool TARGET_CHIRP = false;
layout(constant_id = 52) const bool TARGET_TWIDDLED = false;
layout(constant_id = 53) const bool TARGET_CONJUGATED = false;
layout(constant_id = 54) const bool TARGET_SCALED = false;

layout(constant_id = 55) const uint SPECTRUM_STRIDE = 1;
layout(constant_id = 56) const uint SPECTRUM_A = 0;
layout(constant_id = 57) const uint SPECTRUM_B = 0;
layout(constant_id = 93) const uint SPECTRUM_C = 0;

// The length of the real signal behind a tangled, mirrored or doubled side, and the first factor
// of that length if the transform is split into several passes.
layout(constant_id = 58) const uint REAL_LENGTH = 1;
layout(constant_id = 59) const uint REAL_ROWS = 1;

// The first position of a side that lies in `far`, or 0 if it has no seam.
layout(constant_id = 61) const uint SOURCE_SEAM = 0;
layout(constant_id = 62) const uint TARGET_SEAM = 0;

// For each stage after the first, bit r is set if it loads its twiddles' power r. There is no power
// 0: that bit says that all of an invocation's rounds use the powers that its first one made.
const uint KEEPS_TWIDDLES = 1u;
layout(constant_id = 63) const uint STAGE_1_LOADS = 0;
layout(constant_id = 64) const uint STAGE_2_LOADS = 0;
layout(constant_id = 65) const uint STAGE_3_LOADS = 0;
layout(constant_id = 66) const uint STAGE_4_LOADS = 0;
layout(constant_id = 67) const uint BACK_1_LOADS = 0;
layout(constant_id = 68) const uint BACK_2_LOADS = 0;
layout(constant_id = 69) const uint BACK_3_LOADS = 0;
layout(constant_id = 70) const uint BACK_4_LOADS = 0;

// Where this pass's tables start, and the words of the factor of a TARGET_SCALED side.
layout(constant_id = 71) const uint STAGE_TWIDDLES = 0;
layout(constant_id = 72) const uint PASS_TWIDDLES = 0;
layout(constant_id = 73) const uint REAL_TWIDDLES = 0;
layout(constant_id = 74) const uint SCALE_LOW = 0;
layout(constant_id = 75) const uint SCALE_HIGH = 0;

// How a side holds its numbers: as they are, as the STORAGE of `halves.glsl`, or as a user's
// operator has it. That operator's coordinates follow from the AXIS that is transformed, of four,
// and from a side's DEPTH: the length of its axis 1.
const uint AS_THEY_ARE = 0u;
const uint AS_HALVES = 1u;
const uint BY_OPERATOR = 2u;
layout(constant_id = 76) const uint SOURCE_HELD = 0;
layout(constant_id = 77) const uint TARGET_HELD = 0;
layout(constant_id = 78) const uint AXIS = 3;
layout(constant_id = 94) const uint SOURCE_DEPTH = 0;
layout(constant_id = 95) const uint TARGET_DEPTH = 0;

layout(constant_id = 79) const bool SOURCE_WINDOWED = false;
layout(constant_id = 80) const bool TARGET_WINDOWED = false;
layout(constant_id = 81) const uint WINDOW_STRIDE = 1;
layout(constant_id = 82) const uint WINDOW_A = 0;
layout(constant_id = 83) const uint WINDOW_B = 0;
layout(constant_id = 96) const uint WINDOW_C = 0;

// Whether each stage works out its addresses anew, and loads its tables no earlier than its points.
layout(constant_id = 84) const bool SAVES_REGISTERS = false;

// Whether a side is the array of a cosine or sine transform, and which transform that is: of
// TRIG_LENGTH reals, with its twiddles from TRIG_TWIDDLES on. `trig.glsl` describes them.
layout(constant_id = 97) const bool SOURCE_TRIG = false;
layout(constant_id = 98) const bool TARGET_TRIG = false;
layout(constant_id = 99) const uint TRIG_TYPE = 2;
layout(constant_id = 100) const bool SINE = false;
layout(constant_id = 101) const bool ORTHOGONAL = false;
layout(constant_id = 102) const uint TRIG_LENGTH = 1;
layout(constant_id = 103) const uint TRIG_TWIDDLES = 0;
// More exchanges, packed as stages, which `trig_couples.glsl` and `trig_store.glsl` describe.
layout(constant_id = 104) const uint COUPLE_FETCH = 0;
layout(constant_id = 105) const uint COUPLE_DELIVERY = 0;
layout(constant_id = 108) const uint REAL_DELIVERY = 0;

// Whether the lines are the blocks of overlap-save, and the points that each shares with the last.
layout(constant_id = 106) const bool IN_BLOCKS = false;
layout(constant_id = 107) const uint OVERLAP = 0;

// The bits of `push.flags`. With COUNTED, the batch has as many items as `count` says if that is
// fewer. A PAIRED side's pairs of reals can be moved as complex numbers.
const uint COUNTED = 1u;
const uint SOURCE_PAIRED = 2u;
const uint TARGET_PAIRED = 4u;

// In a variant for complex numbers alone, these let the build drop the other formats' code.
#if ANY_FORMAT
uint source_format() { return SOURCE_FORMAT; }
uint target_format() { return TARGET_FORMAT; }
#else
uint source_format() { return FORMAT_COMPLEX; }
uint target_format() { return FORMAT_COMPLEX; }
#endif
