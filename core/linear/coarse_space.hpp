#pragma once

#include <krene/core/geometry/shape.hpp>
#include <krene/core/linear/cholesky.hpp>

#include <optional>

namespace krene::linear {

/// The rigid motions of compact clusters of nodes. They are the slow errors of conjugate gradients on an elastic body,
/// and few enough to solve for directly.
class CoarseSpace {
public:
    /// The pattern has an entry for each pair of nodes, and must outlive this.
    CoarseSpace(const Pattern& pattern, int dimensions, const std::vector<Triple>& nodes);

    [[nodiscard]] int motions() const { return 3 * dimensions_ - 3; }
    [[nodiscard]] int clusters() const { return coarse_.rows(); }

    /// Cluster k is the nodes `order()[k * cluster_size()]` onward.
    [[nodiscard]] int cluster_size() const { return cluster_size_; }
    [[nodiscard]] const std::vector<int>& order() const { return order_; }
    [[nodiscard]] const std::vector<int>& cluster_of() const { return cluster_of_; }

    /// For each unknown, how each motion of its cluster moves it. There are six, of which 2D uses three.
    [[nodiscard]] const std::vector<double>& shapes() const { return shapes_; }

    /// Projects the matrix onto the motions about the nodes' present `positions`, which leave `fixed` unknowns alone.
    /// False unless the result is positive definite.
    [[nodiscard]] bool factorise(std::span<const double> values, std::span<const double> positions,
                                 std::span<const char> fixed);

    void solve(std::span<double> coarse) { cholesky_->solve(coarse); }

private:
    void project_cluster(int cluster, std::span<const double> values, double* rows) const;

    const Pattern& fine_;
    int dimensions_;
    int cluster_size_;
    std::vector<int> order_;
    std::vector<int> cluster_of_;
    std::vector<double> shapes_;
    Pattern coarse_;
    std::optional<Cholesky> cholesky_;
};

} // namespace krene::linear
