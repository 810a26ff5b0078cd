#include <krene/tests/tools/witness.hpp>

#include <map>
#include <string_view>

using krene::test::witness;

krene::test::Witness& krene::test::witness() {
    static Witness seen;
    return seen;
}

namespace {

/// The bytes of each live View, by its address.
std::map<std::uintptr_t, std::uint64_t> views;

bool is_in_a_view(const void* data) {
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const auto next = views.upper_bound(address);
    return next != views.begin() && address < std::prev(next)->first + std::prev(next)->second;
}

} // namespace

struct Space {
    char name[64];
};

extern "C" {

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
    witness().kernels.insert(label);
}

void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
    witness().kernels.insert(label);
}

void kokkosp_begin_parallel_scan(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
    witness().kernels.insert(label);
}

void kokkosp_allocate_data(Space /*space*/, const char* label, const void* data, std::uint64_t bytes) {
    witness().allocations.insert(label);
    views[reinterpret_cast<std::uintptr_t>(data)] = bytes;
}

void kokkosp_deallocate_data(Space /*space*/, const char* /*label*/, const void* data, std::uint64_t /*bytes*/) {
    views.erase(reinterpret_cast<std::uintptr_t>(data));
}

/// On a CPU all memory is the host's. There a copy would have left a GPU if it ends outside every View, or in a mirror,
/// which is its source.
void kokkosp_begin_deep_copy(Space to, const char* /*to_label*/, const void* to_data, Space from,
                             const char* from_label, const void* from_data, std::uint64_t bytes) {
    const bool leaves_the_device =
        std::string_view(from.name) != to.name || !is_in_a_view(to_data) || to_data == from_data;
    if (std::string_view(to.name) == "Host" && std::string_view(from_label) != "Scalar" && leaves_the_device) {
        witness().copied_bytes += bytes;
    }
}

} // extern "C"
