#include <krene/core/distributed/detail/transport.hpp>

namespace krene::detail {

std::unique_ptr<Transport> connect() {
    return nullptr;
}

} // namespace krene::detail
