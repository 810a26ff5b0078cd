#pragma once

// Every JSON file that Krene reads back says what it is, and in which version.

#include <krene/core/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <string>

namespace krene::app {

using Json = nlohmann::ordered_json;

inline void expect(bool holds, const std::string& cause) {
    if (!holds) {
        throw InputError(cause);
    }
}

struct StoredFormat {
    const char* kind;
    int version;

    [[nodiscard]] std::string tag() const { return std::string("krene-") + kind; }
    [[nodiscard]] Json new_file() const { return {{"format", tag()}, {"version", version}}; }

    /// Has `read` look at the parsed text. Throws InputError with the cause, but not the file's name.
    template <class Read>
    auto read_text(std::string_view text, const Read& read) const {
        try {
            const Json file = Json::parse(text);
            expect(file.contains("format") && file["format"] == tag(), fmt::format("this is not a {} file", kind));
            expect(file.at("version") == version, fmt::format("this {} file has version {}, and Krene reads version {}",
                                                              kind, file.at("version").dump(), version));
            return read(file);
        } catch (const Json::exception& error) {
            const std::string_view cause = error.what(); // It starts with a code in brackets.
            throw InputError(
                fmt::format("this {} file is truncated or damaged:{}", kind, cause.substr(cause.find(']') + 1)));
        }
    }
};

} // namespace krene::app
