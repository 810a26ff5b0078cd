#include <krene/tests/tools/witness.hpp>

#include <string_view>

using krene::test::witness;

krene::test::Witness& krene::test::witness() {
    static Witness seen;
    return seen;
}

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

void kokkosp_allocate_data(Space /*space*/, const char* label, const void* /*data*/, std::uint64_t /*bytes*/) {
    witness().allocations.insert(label);
}

/// Filling a View counts as a copy from "Scalar".
void kokkosp_begin_deep_copy(Space to, const char* /*to_label*/, const void* /*to_data*/, Space /*from*/,
                             const char* from_label, const void* /*from_data*/, std::uint64_t bytes) {
    if (std::string_view(to.name) == "Host" && std::string_view(from_label) != "Scalar") {
        witness().copied_bytes += bytes;
    }
}

} // extern "C"
