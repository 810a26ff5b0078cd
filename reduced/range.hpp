#pragma once

#include <krene/physics/elastic/integrator.hpp>

namespace krene::reduced {

using elastic::FullSystem;
using elastic::Motion;
using elastic::Problem;
using elastic::Setting;
using linear::Index;
using linear::Matrix;
using linear::Sparse;
using linear::Vector;

/// The values that a reduced model is for: `low + spans t`, for each t from 0 to 1. There is one t for each actuation.
/// Without any, one takes the body from unloaded to its loads.
struct Range {
    explicit Range(const Problem& problem);

    [[nodiscard]] Vector at(const Vector& shares) const { return low + linear::times(spans, shares); }

    /// Each column is a t. Together they cover every axis evenly, from end to end.
    [[nodiscard]] Matrix spread(int count) const;

    /// At random, and so not among those.
    [[nodiscard]] Matrix unseen(int count) const;

    Vector low;
    Matrix spans;
};

/// The poses of a whole run under some values: the equilibrium, or 16 through time.
std::vector<Motion> poses(elastic::System& system, const Vector& values);

} // namespace krene::reduced
