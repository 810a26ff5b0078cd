#include <krene/core/linear/coarse_space.hpp>

#include <krene/core/geometry/volume_mesh.hpp>
#include <krene/core/host_loop.hpp>

namespace krene::linear {

CoarseSpace::CoarseSpace(const Pattern& pattern, int dimensions, const std::vector<Triple>& nodes)
    : fine_(pattern), dimensions_(dimensions),
      cluster_size_(std::max(32, pattern.rows() / (dimensions == 2 ? 40'000 : 3000))),
      order_(compact_order(nodes, cluster_size_)), cluster_of_(nodes.size()), shapes_(nodes.size() * dimensions * 6) {
    for (int k = 0; k < pattern.rows(); ++k) {
        cluster_of_[order_[k]] = k / cluster_size_;
    }
    for (int first = 0; first < pattern.rows(); first += cluster_size_) {
        std::vector<int> row;
        for (int k = first; k < std::min(first + cluster_size_, pattern.rows()); ++k) {
            for (int entry = pattern.starts[order_[k]]; entry < pattern.starts[order_[k] + 1]; ++entry) {
                row.push_back(cluster_of_[pattern.columns[entry]]);
            }
        }
        coarse_.add_row(row);
    }
    cholesky_.emplace(coarse_, motions());
}

void CoarseSpace::project_cluster(int cluster, std::span<const double> values, double* rows) const {
    const int d = dimensions_;
    const int m = motions();
    const int width = m * (coarse_.starts[cluster + 1] - coarse_.starts[cluster]);
    std::vector<double> moved(width); // A row of the matrix, times the motions.
    for (int k = cluster * cluster_size_ * d; k < std::min((cluster + 1) * cluster_size_, fine_.rows()) * d; ++k) {
        const int node = order_[k / d];
        const int first = fine_.starts[node];
        const int count = fine_.starts[node + 1] - first;
        const int start = d * (d * first + k % d * count);
        std::ranges::fill(moved, 0);
        for (int entry = 0; entry < count; ++entry) {
            const int other = fine_.columns[first + entry];
            const int column = m * (coarse_.place(cluster, cluster_of_[other]) - coarse_.starts[cluster]);
            for (int axis = 0; axis < d; ++axis) {
                for (int j = 0; j < m; ++j) {
                    moved[column + j] += values[start + d * entry + axis] * shapes_[(other * d + axis) * 6 + j];
                }
            }
        }
        for (int i = 0; i < m; ++i) {
            for (int j = 0; j < width; ++j) {
                rows[i * width + j] += shapes_[(node * d + k % d) * 6 + i] * moved[j];
            }
        }
    }
    // Motions that are pinned, or that coincide as on a line of nodes, would make the matrix singular.
    for (int i = 0; i < m; ++i) {
        double& diagonal = rows[i * width + m * (coarse_.place(cluster, cluster) - coarse_.starts[cluster]) + i];
        diagonal = diagonal == 0 ? 1 : diagonal * (1 + 1e-11);
    }
}

bool CoarseSpace::factorise(std::span<const double> values, std::span<const double> positions,
                            std::span<const char> fixed) {
    const int d = dimensions_;
    for (int node = 0; node < fine_.rows(); ++node) {
        const int first = cluster_of_[node] * cluster_size_;
        Triple arm{};
        for (int axis = 0; axis < d; ++axis) {
            arm[axis] = positions[node * d + axis] - positions[order_[first] * d + axis];
        }
        for (int entry = 0; entry < d * motions(); ++entry) {
            const int axis = entry / motions();
            shapes_[(node * d + axis) * 6 + entry % motions()] =
                fixed[node * d + axis] != 0 ? 0 : rigid_motion(d, entry % motions(), arm, axis);
        }
    }
    const std::size_t block = static_cast<std::size_t>(motions()) * motions();
    std::vector<double> projected(coarse_.columns.size() * block);
    for_each_on_host("coarse space", clusters(), [&](int cluster) {
        project_cluster(cluster, values, &projected[coarse_.starts[cluster] * block]);
    });
    return cholesky_->factorise(projected);
}

} // namespace krene::linear
