#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    // Listing the cases must work on a machine without the device that they run on.
    if (GTEST_FLAG_GET(list_tests)) {
        return RUN_ALL_TESTS();
    }
    const Kokkos::ScopeGuard kokkos(argc, argv);
    return RUN_ALL_TESTS();
}
