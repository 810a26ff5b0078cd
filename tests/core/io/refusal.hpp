#pragma once

#include <krene/core/error.hpp>

#include <gmock/gmock.h>

#include <random>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace krene::test {

/// The message with which `read(bytes, name)` refuses a file, or nothing if it does not. Either way it prints nothing.
template <class Read>
std::string refusal(const Read& read, std::string_view bytes, const std::string& name) {
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler vtk_leaks_what_it_half_read;
#endif
    std::string message;
    testing::internal::CaptureStderr();
    try {
        read(bytes, name);
    } catch (const InputError& error) {
        message = error.what();
        EXPECT_THAT(message, testing::StartsWith(name + ":"));
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "") << name << " of " << bytes.size() << " bytes";
    return message;
}

/// Reads many copies of a file with one byte changed, and counts those that are refused.
template <class Read>
int garbled_refusals(const Read& read, const std::string& bytes, const std::string& name) {
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        std::string garbled = bytes;
        garbled[random() % bytes.size()] = trial % 2 == 0 ? char(random()) : "0123456789- \n"[random() % 13];
        refused += refusal(read, garbled, name).empty() ? 0 : 1;
    }
    return refused;
}

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

} // namespace krene::test
