#include <krene/autodiff/training/targets.hpp>

#include <krene/core/random.hpp>

#include <array>
#include <cmath>

namespace krene {
namespace {

/// The digits of `index`, mirrored about the point: a coordinate of Halton's sequence.
double radical_inverse(std::int64_t index, int base) {
    double value = 0;
    for (double digit = 1.0 / base; index > 0; index /= base, digit /= base) {
        value += static_cast<double>(index % base) * digit;
    }
    return value;
}

} // namespace

TargetDistribution::Targets TargetDistribution::for_update(int update, int batch, std::uint64_t seed) const {
    constexpr std::array bases{2, 3, 5};
    const RandomStream shifts(seed, RandomStream::Purpose::training_targets);
    Targets targets(batch, min);
    for (int i = 0; i < batch; ++i) {
        const std::int64_t index = ((std::int64_t{update} * batch) + i) % training;
        for (std::size_t axis = 0; axis < min.size(); ++axis) {
            const double share = std::fmod(shifts.uniform(axis, 0, 1) + radical_inverse(index, bases.at(axis)), 1);
            targets[i][axis] = std::lerp(min[axis], max[axis], share);
        }
    }
    return targets;
}

TargetDistribution::Targets TargetDistribution::for_validation(std::uint64_t seed) const {
    const RandomStream random(seed, RandomStream::Purpose::unseen_targets);
    Targets targets(unseen, min);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        for (std::size_t axis = 0; axis < min.size(); ++axis) {
            targets[i][axis] = random.uniform((i * min.size()) + axis, min[axis], max[axis]);
        }
    }
    return targets;
}

} // namespace krene
