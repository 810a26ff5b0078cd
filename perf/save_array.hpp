#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

namespace krene::perf {

/// As raw bytes, for a peer to read.
template <class Value>
void save_array(const std::filesystem::path& path, const std::vector<Value>& values) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()), std::ssize(values) * std::streamsize{sizeof(Value)});
}

} // namespace krene::perf
