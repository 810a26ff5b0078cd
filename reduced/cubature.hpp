#pragma once

#include <krene/reduced/reduced_system.hpp>

#include <functional>

namespace krene::reduced {

/// Energy-conserving sampling and weighting (Farhat and others 2014): a few items whose weighted forces match those of
/// the whole problem in the basis, at poses over the range. `tolerance` is about the relative error in displacement
/// that they add there. Unset if the mesh is so small that they would save nothing. Throws RunError if no pose can be
/// found. `between` is called between solves.
std::optional<Cubature> fit_cubature(const Problem& problem, const Matrix& basis, double tolerance,
                                     const std::function<void()>& between);

} // namespace krene::reduced
