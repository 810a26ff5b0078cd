#include <krene/core/host_loop.hpp>

#include <Kokkos_Core.hpp>

namespace krene {

void for_each_on_host(const char* label, int tasks, const std::function<void(int)>& body) {
    using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for(label, Policy(0, tasks, Kokkos::ChunkSize(1)), [&body](int task) { body(task); });
    Kokkos::DefaultHostExecutionSpace().fence();
}

} // namespace krene
