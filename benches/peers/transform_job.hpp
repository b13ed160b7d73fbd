// A job with `input=PATH shape=A[xB[xC]]` that transforms every axis of as many arrays as the file holds.
#pragma once

#include <cmath>
#include <complex>
#include <sstream>
#include <vector>

#include "job.hpp"
#include "verify.hpp"

namespace peer {

// The arrays hold `Element`s, and their check adds `Exact`s.
template <typename Element, typename Exact>
struct TransformJob {
    using Point = Element;
    // What input j of an axis counts for in its output k.
    using Weight = Exact (*)(std::size_t j, std::size_t k, std::size_t length);

    std::vector<int> shape;
    std::size_t points = 1;
    std::size_t batch = 0;
    std::vector<Point> input;

    TransformJob(const Job& job, Weight weight) : input(job.array<Point>("input")), weight_(weight) {
        std::istringstream lengths(job.text("shape"));
        for (std::string length; std::getline(lengths, length, 'x');) {
            shape.push_back(Job("- - length=" + length).number("length", 1, INT_MAX));
            points *= shape.back();
            if (shape.size() > 3 || points > input.size()) {
                throw std::runtime_error("the shape has over three axes, or more points than the input");
            }
        }
        if (shape.empty()) throw std::runtime_error("the shape is empty");
        batch = input.size() / points;
        input.resize(batch * points);
    }

    // Compares some points of the first and the last array with the definition, in double precision.
    void verify(const std::vector<Point>& output) const {
        for (const std::size_t first : {std::size_t{0}, (batch - 1) * points}) {
            for (const std::size_t index : {points / 7, points - 1}) {
                double energy = 0;
                for (std::size_t i = 0; i < points; ++i) energy += std::norm(input[first + i]);
                const double error = std::abs(Exact(output[first + index]) - direct(first, index));
                expect(error <= 1e-3 * std::sqrt(energy), "transform differs", first + index);
            }
        }
    }

private:
    Weight weight_;

    // Sums out one axis after the other, from the last.
    Exact direct(std::size_t first, std::size_t index) const {
        std::vector<Exact> rest(input.begin() + first, input.begin() + first + points);
        for (auto axis = shape.rbegin(); axis != shape.rend(); ++axis) {
            const std::size_t length = *axis, k = index % length;
            std::vector<Exact> weights(length), sums(rest.size() / length);
            for (std::size_t j = 0; j < length; ++j) weights[j] = weight_(j, k, length);
            for (std::size_t line = 0; line < sums.size(); ++line) {
                for (std::size_t j = 0; j < length; ++j) sums[line] += rest[line * length + j] * weights[j];
            }
            rest = std::move(sums);
            index /= length;
        }
        return rest.front();
    }
};

}  // namespace peer
