#pragma once

#include <krene/core/linear/dense.hpp>

namespace krene::reduced {

/// A sparse x >= 0 with |a x - b| at most `tolerance`, or else the best that has `most` entries or fewer. It is Lawson
/// and Hanson's method, stopped early.
linear::Vector sparse_nonnegative_fit(linear::Matrix a, const linear::Vector& b, double tolerance, linear::Index most);

} // namespace krene::reduced
