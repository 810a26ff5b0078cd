#include <krene/autodiff/training/targets.hpp>

#include <krene/autodiff/training/random.hpp>

#include <algorithm>
#include <numeric>

namespace krene {
namespace {

using Purpose = RandomStream::Purpose;

std::vector<double> draw(const TargetDistribution& box, const RandomStream& random, std::uint64_t index) {
    std::vector<double> target(box.min.size());
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        target[axis] = random.uniform((index * target.size()) + axis, box.min[axis], box.max[axis]);
    }
    return target;
}

std::vector<int> order_in(std::int64_t epoch, int count, const RandomStream& random) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) { return random.bits((epoch * count) + index); });
    return order;
}

} // namespace

TargetDistribution::Targets TargetDistribution::for_update(int update, int batch, std::uint64_t seed) const {
    Targets targets;
    std::vector<int> order;
    for (std::int64_t turn = std::int64_t{update} * batch; std::ssize(targets) < batch; ++turn) {
        if (order.empty() || turn % training == 0) {
            order = order_in(turn / training, training, {seed, Purpose::order});
        }
        targets.push_back(draw(*this, {seed, Purpose::training_targets}, order[turn % training]));
    }
    return targets;
}

TargetDistribution::Targets TargetDistribution::for_validation(std::uint64_t seed) const {
    Targets targets(unseen);
    for (int index = 0; index < unseen; ++index) {
        targets[index] = draw(*this, {seed, Purpose::unseen_targets}, index);
    }
    return targets;
}

} // namespace krene
