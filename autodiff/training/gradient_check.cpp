#include <krene/autodiff/training/gradient_check.hpp>

#include <krene/autodiff/training/optimiser.hpp>
#include <krene/core/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace krene {
namespace {

using Vector = std::vector<double>;

// Large ones cross kinks and small ones drown in rounding. Where the best lies depends on the scene.
constexpr std::array perturbations{1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12};
constexpr double beyond_doubt = 1e-8;

/// A value that changes the loss by less than this share, when it changes by its own size, is beyond what
/// differences resolve. Errors are relative to at least this much.
constexpr double least_sensitivity = 1e-8;

std::vector<Vector> directions_for(std::size_t size, const RandomStream& random) {
    constexpr std::size_t most_axes = 3;
    std::vector<Vector> directions(size <= most_axes ? size : 1, Vector(size));
    for (std::size_t i = 0; i < size; ++i) {
        if (size <= most_axes) {
            directions[i][i] = 1;
        } else {
            directions[0][i] = random.uniform(i, -1, 1);
        }
    }
    return directions;
}

class FrozenSteps {
public:
    explicit FrozenSteps(Batch& batch) : batch_(batch) { batch.freeze_steps(true); }
    FrozenSteps(const FrozenSteps&) = delete;
    FrozenSteps& operator=(const FrozenSteps&) = delete;
    ~FrozenSteps() { batch_.freeze_steps(false); }

private:
    Batch& batch_;
};

/// Compares derivatives of one trial's loss, by moving values of that trial in place.
struct Comparer {
    Rollout& rollout;
    const Trial& trial;
    double loss;
    RandomStream random;

    /// Nothing if the batch refuses a moved value or blows up with it.
    std::optional<Vector> differences(Vector& values, const std::vector<Vector>& directions, double step) const {
        const Vector center = values;
        const auto loss_at = [&](const Vector& direction, double distance) {
            std::ranges::transform(center, direction, values.begin(),
                                   [&](double value, double along) { return value + (distance * along); });
            return rollout.score({trial}).front().loss;
        };
        std::optional<Vector> slopes = Vector();
        try {
            for (const Vector& direction : directions) {
                slopes->push_back((loss_at(direction, step) - loss_at(direction, -step)) / (2 * step));
            }
        } catch (const Interrupted&) {
            throw;
        } catch (const std::runtime_error&) {
            slopes.reset();
        }
        values = center;
        return slopes;
    }

    GradientComparison compare(const std::string& name, Vector& values, const Vector& gradient) const {
        const std::vector<Vector> directions = directions_for(values.size(), random);
        Vector adjoint(directions.size());
        std::ranges::transform(directions, adjoint.begin(), [&](const Vector& direction) {
            return std::inner_product(direction.begin(), direction.end(), gradient.begin(), 0.0);
        });
        const double largest = std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }));
        const double scale = largest > 0 ? largest : 1;

        GradientComparison best{.name = name, .size = static_cast<int>(values.size()), .adjoint = length_of(adjoint)};
        for (const double perturbation : perturbations) {
            std::optional<Vector> slopes = differences(values, directions, perturbation * scale);
            if (!slopes) {
                continue;
            }
            const double length = length_of(*slopes);
            std::ranges::transform(*slopes, adjoint, slopes->begin(), std::minus{});
            const double gap = length_of(*slopes);
            const double error =
                gap == 0 ? 0 : gap / std::max({length, best.adjoint, least_sensitivity * std::abs(loss) / scale});
            if (!best.error || error < *best.error) {
                best.differences = length;
                best.error = error;
                best.perturbation = perturbation;
            }
            if (error < beyond_doubt) {
                break;
            }
        }
        best.error = best.error.value_or(std::numeric_limits<double>::infinity());
        return best;
    }
};

} // namespace

std::vector<GradientComparison> check_gradient(Rollout& rollout, const Trial& trial, std::uint64_t seed) {
    Batch& batch = rollout.batch();
    const TrialGradient gradient = rollout.differentiate({trial}).front();
    const FrozenSteps frozen(batch);

    Controller controller = trial.controller != nullptr ? *trial.controller : Controller();
    Trial moved = trial;
    moved.controls.resize(gradient.controls.size());

    const Comparer comparer{rollout, moved, gradient.score.loss, {seed, RandomStream::Purpose::directions}};
    std::vector<GradientComparison> comparisons;
    if (trial.controller != nullptr) {
        moved.controller = &controller;
        comparisons.push_back(comparer.compare("controller", controller.network.weights, gradient.weights));
    }
    if (batch.controls() > 0) {
        comparisons.push_back(comparer.compare("controls", moved.controls, gradient.controls));
    }
    for (const auto& [name, size, positive] : batch.parameters()) {
        const Vector& by_values = gradient.parameters.at(name);
        const Vector values = batch.parameter(name, 0);
        if (positive && std::ranges::min(values) <= 0) {
            comparisons.push_back({.name = name, .size = size, .adjoint = length_of(by_values)});
        } else {
            comparisons.push_back(comparer.compare(name, moved.parameters[name] = values, by_values));
        }
    }
    return comparisons;
}

} // namespace krene
