#pragma once

namespace krene {

/// The most that this process's threads or GPU can do, as the roofs of a roofline.
struct Ceilings {
    double bytes_per_second = 0;             ///< Of STREAM's triad, over arrays far larger than the caches.
    double single_operations_per_second = 0; ///< Of independent multiply-adds in registers, counted as two.
    double double_operations_per_second = 0;
};

/// Takes a second or two, and needs a live Runtime.
Ceilings measure_ceilings();

} // namespace krene
