// Checks of a peer's results on the host, each in linear time. They throw at the first fault.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

inline void expect(bool holds, const char* fault, std::size_t index) {
    if (!holds) {
        throw std::runtime_error(std::string("wrong result: ") + fault + " at index " +
                                 std::to_string(index));
    }
}

inline std::vector<std::uint32_t> indices(std::size_t length) {
    std::vector<std::uint32_t> result(length);
    std::iota(result.begin(), result.end(), 0u);
    return result;
}

template <typename Key>
std::uint64_t bits(Key key) {
    std::uint64_t result = 0;
    std::memcpy(&result, &key, sizeof key);
    return result;
}

// An integer that orders keys as CUB does.
template <typename Key>
std::uint64_t rank(Key key) {
    return key;
}

inline std::uint64_t rank(std::int64_t key) {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    return bits(key) ^ sign;
}

// IEEE 754 total order, except that the two zeros tie.
inline std::uint64_t rank(float key) {
    constexpr std::uint64_t sign = 0x80000000u;
    const std::uint64_t word = bits(key) == sign ? 0 : bits(key);
    return (word & sign) ? word ^ 0xffffffffu : word | sign;
}

// A hash that ignores order: the sum of SplitMix64's finaliser over the keys.
template <typename Key>
std::uint64_t multiset_hash(const std::vector<Key>& keys) {
    std::uint64_t sum = 0;
    for (const Key key : keys) {
        std::uint64_t x = bits(key);
        x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ull;
        x = (x ^ (x >> 27)) * 0x94d049bb133111ebull;
        sum += x ^ (x >> 31);
    }
    return sum;
}

template <typename Key>
void verify_sorted_keys(const std::vector<Key>& input, const std::vector<Key>& keys) {
    for (std::size_t i = 1; i < keys.size(); ++i) {
        expect(rank(keys[i - 1]) <= rank(keys[i]), "keys out of order", i);
    }
    if (multiset_hash(input) != multiset_hash(keys)) {
        throw std::runtime_error("wrong result: the sorted keys are not those of the input");
    }
}

// Exact, given that the values were the indices: pairs that come from their own segment and rise
// strictly by (key, value) are all distinct, so they are that segment's stable order.
template <typename Key>
void verify_sorted_pairs(const std::vector<Key>& input, const std::vector<Key>& keys,
                         const std::vector<std::uint32_t>& values, std::size_t segment) {
    for (std::size_t first = 0; first < input.size(); first += segment) {
        const std::size_t end = std::min(first + segment, input.size());
        for (std::size_t i = first; i < end; ++i) {
            expect(first <= values[i] && values[i] < end, "value out of range", i);
            expect(bits(keys[i]) == bits(input[values[i]]), "key parted from its value", i);
            if (i == first) continue;
            const std::uint64_t before = rank(keys[i - 1]), here = rank(keys[i]);
            expect(before <= here, "keys out of order", i);
            expect(before < here || values[i - 1] < values[i], "ties out of order", i);
        }
    }
}

}  // namespace peer
