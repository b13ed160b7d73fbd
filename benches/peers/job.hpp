// One line of the job protocol (see README.md), and the input files that it names.
#pragma once

#include <charconv>
#include <climits>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace peer {

class Job {
public:
    std::string id;
    std::string operation;

    explicit Job(const std::string& line) {
        std::istringstream words(line);
        words >> id >> operation;
        for (std::string word; words >> word;) arguments_.push_back(word);
    }

    std::string text(const std::string& key) const {
        const std::string prefix = key + "=";
        for (const std::string& argument : arguments_) {
            if (argument.rfind(prefix, 0) == 0) return argument.substr(prefix.size());
        }
        throw std::runtime_error("the job lacks " + prefix);
    }

    int number(const std::string& key, int lowest, int highest) const {
        const std::string digits = text(key);
        const char* end = digits.data() + digits.size();
        int value = 0;
        const auto parsed = std::from_chars(digits.data(), end, value);
        if (parsed.ec != std::errc() || parsed.ptr != end || value < lowest || value > highest) {
            throw std::runtime_error(key + "=" + digits + " is not a number from " +
                                     std::to_string(lowest) + " to " + std::to_string(highest));
        }
        return value;
    }

    // The elements of the file named by `key`. Their count fits an int, which selects CUB's
    // kernels with 32-bit offsets.
    template <typename T>
    std::vector<T> array(const std::string& key) const {
        const std::string path = text(key);
        std::error_code error;
        const std::uintmax_t bytes = std::filesystem::file_size(path, error);
        if (error) throw std::runtime_error("cannot read " + path + ": " + error.message());
        if (bytes == 0 || bytes % sizeof(T) != 0 || bytes / sizeof(T) > INT_MAX) {
            throw std::runtime_error(path + " holds " + std::to_string(bytes) +
                                     " bytes, not 1 to 2^31 - 1 elements of " +
                                     std::to_string(sizeof(T)) + " bytes");
        }
        std::vector<T> elements(bytes / sizeof(T));
        std::ifstream file(path, std::ios::binary);
        file.read(reinterpret_cast<char*>(elements.data()), static_cast<std::streamsize>(bytes));
        if (!file) throw std::runtime_error("cannot read " + path);
        return elements;
    }

private:
    std::vector<std::string> arguments_;
};

}  // namespace peer
