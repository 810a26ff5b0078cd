#include <krene/search/cma_es.hpp>

#include <krene/core/error.hpp>
#include <krene/core/math/scalar.hpp>
#include <krene/core/random.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>
#include <utility>

namespace krene::search {
namespace {

using Point = CmaEs::Point;

double sum_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

double sum_of_squares(std::span<const double> values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

/// How many equal weights would average as well.
double effective_count(std::span<const double> weights) {
    return square(sum_of(weights)) / sum_of_squares(weights);
}

/// into = kept * into + weight * other
void blend(Point& into, double kept, double weight, const Point& other) {
    std::ranges::transform(into, other, into.begin(), [&](double a, double b) { return (kept * a) + (weight * b); });
}

std::vector<std::size_t> ranking_of(std::span<const double> losses) {
    std::vector<std::size_t> order(losses.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t k) { return std::tuple(std::isfinite(losses[k]) ? losses[k] : HUGE_VAL, k); });
    return order;
}

} // namespace

CmaEs::Rates::Rates(double n, int population) : weights(population) {
    for (int rank = 0; rank < population; ++rank) {
        weights[rank] = std::log((population + 1) / 2.0) - std::log(rank + 1);
    }
    const std::span<double> better = std::span(weights).first(population / 2);
    const std::span<double> worse = std::span(weights).subspan(population / 2);
    const double parents = effective_parents = effective_count(better);

    step_path = (parents + 2) / (n + parents + 3);
    step_damping = 1 + step_path + (2 * std::max(0.0, std::sqrt((parents - 1) / (n + 1)) - 1));
    covariance_path = (4 + (parents / n)) / (n + 4 + (2 * parents / n));
    rank_one = 2 / (square(n + 1.3) + parents);
    rank_many = std::min(1 - rank_one, 2 * (parents - 1.75 + (1 / parents)) / (square(n + 2) + parents));
    expected_length = std::sqrt(n) * (1 - (1 / (4 * n)) + (1 / (21 * n * n)));

    // The negative weights neither shrink the covariance on average, nor outweigh their evidence, nor make it
    // indefinite.
    const double negative = std::min({1 + (rank_one / rank_many), 1 + (2 * effective_count(worse) / (parents + 2)),
                                      (1 - rank_one - rank_many) / (n * rank_many)});
    const auto scale_to = [](std::span<double> part, double total) {
        const double scale = total / sum_of(part);
        std::ranges::for_each(part, [&](double& weight) { weight *= scale; });
    };
    scale_to(better, 1);
    scale_to(worse, -negative);
}

int CmaEs::default_population(int dimensions) {
    return 4 + static_cast<int>(3 * std::log(dimensions));
}

CmaEs::CmaEs(Point mean, const Point& spreads, int population, std::uint64_t seed)
    : n_(mean.size()), seed_(seed), rates_(static_cast<double>(n_), population),
      state_{.mean = std::move(mean),
             .covariance = std::vector<double>(n_ * n_),
             .step_path = Point(n_),
             .covariance_path = Point(n_)},
      factor_(n_ * n_) {
    for (std::size_t i = 0; i < n_; ++i) {
        state_.covariance[(i * n_) + i] = square(spreads[i]);
    }
    factorise();
}

std::vector<Point> CmaEs::ask() const {
    std::vector<Point> points(rates_.weights.size(), state_.mean);
    for (std::size_t k = 0; k < points.size(); ++k) {
        blend(points[k], 1, state_.step_size, shaped(normal_draw(k)));
    }
    return points;
}

void CmaEs::tell(std::span<const double> losses) {
    std::vector<Point> draws;
    Point mean_draw(n_);
    for (const std::size_t sample : ranking_of(losses)) {
        const double weight = rates_.weights[draws.size()];
        blend(mean_draw, 1, std::max(weight, 0.0), draws.emplace_back(normal_draw(sample)));
    }
    const Point mean_step = shaped(mean_draw);
    blend(state_.mean, 1, state_.step_size, mean_step);
    ++state_.generation;

    // Under random selection, each path keeps the distribution of a single sample.
    const auto extend = [&](Point& path, double rate, double share, const Point& step) {
        blend(path, 1 - rate, share * std::sqrt(rate * (2 - rate) * rates_.effective_parents), step);
    };
    extend(state_.step_path, rates_.step_path, 1, mean_draw);
    const double length = std::sqrt(sum_of_squares(state_.step_path)) / rates_.expected_length;
    state_.step_size *= std::exp(std::min(1.0, (length - 1) * rates_.step_path / rates_.step_damping));

    // While the step size is far too small, the covariance must not grow in its stead.
    const auto n = static_cast<double>(n_);
    const double filled = std::sqrt(1 - std::pow(1 - rates_.step_path, 2 * state_.generation));
    const bool is_racing = length / filled > 1.4 + (2 / (n + 1));
    extend(state_.covariance_path, rates_.covariance_path, is_racing ? 0 : 1, mean_step);

    const double missed = is_racing ? rates_.covariance_path * (2 - rates_.covariance_path) : 0;
    const double kept = 1 - (rates_.rank_one * (1 - missed)) - (rates_.rank_many * sum_of(rates_.weights));
    std::ranges::for_each(state_.covariance, [&](double& entry) { entry *= kept; });
    add_to_covariance(rates_.rank_one, state_.covariance_path);
    for (std::size_t rank = 0; rank < draws.size(); ++rank) {
        const double weight = rates_.rank_many * rates_.weights[rank];
        add_to_covariance(weight > 0 ? weight : weight * n / sum_of_squares(draws[rank]), shaped(draws[rank]));
    }
    factorise();
}

double CmaEs::spread() const {
    double variance = 0;
    for (std::size_t i = 0; i < n_; ++i) {
        variance = std::max(variance, state_.covariance[(i * n_) + i]);
    }
    return state_.step_size * std::sqrt(variance);
}

bool CmaEs::has_converged() const {
    const double reach = spread();
    return is_singular_ || std::ranges::all_of(state_.mean, [&](double x) { return x + reach == x; });
}

void CmaEs::resume(State state) {
    if (state.mean.size() != n_ || state.covariance.size() != n_ * n_ || state.step_path.size() != n_ ||
        state.covariance_path.size() != n_) {
        throw InputError("the saved distribution does not fit this scene");
    }
    state_ = std::move(state);
    factorise();
}

/// By the transform of Box and Muller.
Point CmaEs::normal_draw(std::size_t sample) const {
    const RandomStream random(RandomStream(seed_, state_.generation).bits(sample), 0);
    Point draw(n_);
    for (std::size_t i = 0; i < n_; ++i) {
        draw[i] = std::sqrt(-2 * std::log(1 - random.uniform(2 * i, 0, 1))) *
                  std::cos(random.uniform((2 * i) + 1, 0, 2 * std::numbers::pi));
    }
    return draw;
}

Point CmaEs::shaped(const Point& draw) const {
    Point step(n_);
    for (std::size_t i = 0; i < n_; ++i) {
        step[i] = std::inner_product(draw.data(), draw.data() + i + 1, &factor_[i * n_], 0.0);
    }
    return step;
}

void CmaEs::add_to_covariance(double weight, const Point& direction) {
    for (std::size_t i = 0; i < n_; ++i) {
        for (std::size_t j = 0; j < n_; ++j) {
            state_.covariance[(i * n_) + j] += weight * direction[i] * direction[j];
        }
    }
}

void CmaEs::factorise() {
    is_singular_ = false;
    for (std::size_t i = 0; i < n_ && !is_singular_; ++i) {
        double* row = &factor_[i * n_];
        for (std::size_t j = 0; j <= i; ++j) {
            const double rest =
                state_.covariance[(i * n_) + j] - std::inner_product(row, row + j, &factor_[j * n_], 0.0);
            row[j] = j < i ? rest / factor_[(j * n_) + j] : std::sqrt(rest);
        }
        is_singular_ = !std::isnormal(row[i]);
    }
}

} // namespace krene::search
