#pragma once

#include <functional>

namespace krene {

/// Calls `body(task)` for every task on Kokkos's host threads, in any order, and waits. It serves set-up code that
/// includes no Kokkos header. Tasks should be long, and must not throw.
void for_each_on_host(const char* label, int tasks, const std::function<void(int)>& body);

} // namespace krene
