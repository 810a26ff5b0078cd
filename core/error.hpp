#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace krene {

/// Input that is refused before any work is done.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : std::runtime_error(cause) {}

    /// `key` is the setting's path in a scene, such as "fluid[1].box", by which a reader finds its line.
    InputError(std::string key, const std::string& cause)
        : std::runtime_error(key + ": " + cause), key_(std::move(key)) {}

    [[nodiscard]] const std::string& key() const { return key_; }

private:
    std::string key_;
};

/// A run that cannot go on, such as one that blew up or filled the disk.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Work that was asked to stop, and can be taken up again.
class Interrupted : public RunError {
public:
    using RunError::RunError;
};

enum class ExitStatus : std::uint8_t { success, failed, bad_input, resumable };

} // namespace krene
