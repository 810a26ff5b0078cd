#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace krene::search {

/// The covariance matrix adaptation evolution strategy (Hansen and Ostermeier), with negative weights for the worse
/// half. It minimises a loss of which it needs only the ranking.
///
/// Samples come from the Cholesky factor of the covariance, which serves as well as its symmetric root (Krause,
/// Arbonès and Igel) and takes no eigenvalues.
class CmaEs {
public:
    using Point = std::vector<double>;

    static constexpr int max_dimensions = 2000; ///< A generation costs their cube.

    /// With the same population and seed, this continues to the same bits.
    struct State {
        int generation = 0;
        Point mean;
        double step_size = 1;
        std::vector<double> covariance; ///< Row after row.
        Point step_path;
        Point covariance_path;
    };

    static int default_population(int dimensions);

    /// `spreads` are the first standard deviations, one for each coordinate. A population has at least four points.
    CmaEs(Point mean, const Point& spreads, int population, std::uint64_t seed);

    /// The points of this generation.
    [[nodiscard]] std::vector<Point> ask() const;

    /// Moves on, given a loss for each point. One that is not finite ranks last.
    void tell(std::span<const double> losses);

    /// The greatest standard deviation of any coordinate.
    [[nodiscard]] double spread() const;

    /// Whether the points no longer differ, or the covariance has become singular to rounding.
    [[nodiscard]] bool has_converged() const;

    [[nodiscard]] const State& state() const { return state_; }

    /// Throws InputError if the state has another shape.
    void resume(State state);

private:
    /// What follows from the dimensions and the population.
    struct Rates {
        Rates(double n, int population);

        std::vector<double> weights; ///< By rank.
        double effective_parents;
        double step_path;
        double step_damping;
        double covariance_path;
        double rank_one;
        double rank_many;
        double expected_length; ///< Of a standard normal vector.
    };

    [[nodiscard]] Point normal_draw(std::size_t sample) const;
    [[nodiscard]] Point shaped(const Point& draw) const;
    void add_to_covariance(double weight, const Point& direction);
    void factorise();

    std::size_t n_;
    std::uint64_t seed_;
    Rates rates_;
    State state_;
    std::vector<double> factor_;
    bool is_singular_ = false;
};

} // namespace krene::search
