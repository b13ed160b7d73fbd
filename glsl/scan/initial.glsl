// The value that a scan starts from, if it was built with one. It joins each result last, from the
// left. So it changes no grouping, and each row or segment starts from it.
#define HAS_INITIAL_ID 2031
layout(constant_id = HAS_INITIAL_ID) const bool HAS_INITIAL = false;

#ifdef VKP_CUSTOM
layout(binding = 9) readonly buffer Initial { Result initial[]; };

Result load_initial() {
    return initial[push.arrays.initial_at];
}
#else
layout(binding = 9) readonly buffer Initial { uint initial[]; };

// A built-in operator has no parameters, so the host's number comes in their place.
Result load_initial() {
    uvec2 number = uvec2(push.params[0], push.params[1]);
    if (push.arrays.reads_initial != 0u) {
        UNROLLED_FOR(word, NUMBER_WORDS) {
            number[word] = initial[push.arrays.initial_at + word];
        }
    }
    return load(number);
}
#endif

// Loaded once, since in place a compiler cannot know that no store changes it.
Result initial_value;

void fetch_initial() {
    if (HAS_INITIAL) {
        initial_value = load_initial();
    }
}

Result after_initial(Result result) {
    if (HAS_INITIAL) {
        result = combine(initial_value, result);
    }
    return result;
}
