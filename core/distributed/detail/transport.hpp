#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace krene {

/// Bytes for another rank, or room for those from it.
struct Message {
    int rank = 0;
    void* data = nullptr;
    std::size_t bytes = 0;
};

namespace detail {

/// All that Krene asks of MPI. On the first rank, a call that another rank has abandoned throws that rank's error.
class Transport {
public:
    virtual ~Transport() = default;

    [[nodiscard]] virtual int rank() const = 0;
    [[nodiscard]] virtual int size() const = 0;

    virtual void gather(const void* own, int bytes, void* all) = 0;
    virtual void gather(const void* own, std::span<const int> bytes, void* all) = 0;
    virtual void sum(std::span<std::int64_t> values) = 0;
    virtual void transpose(std::span<const std::int64_t> to_each, std::span<std::int64_t> from_each) = 0;
    virtual void exchange(std::span<const Message> outgoing, std::span<const Message> incoming) = 0;

    /// As krene::leave.
    virtual int leave(int status, const std::string& message) = 0;
};

/// Null in a build without MPI.
std::unique_ptr<Transport> connect();

} // namespace detail
} // namespace krene
