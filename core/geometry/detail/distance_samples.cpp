// Lengths here are in pitches, from the grid's origin.

#include <krene/core/geometry/detail/distance_samples.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/boundary.hpp>
#include <krene/core/geometry/detail/nearest_triangle.hpp>
#include <krene/core/host_loop.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace krene::detail {
namespace {

using namespace triples;
using Index = std::array<int, 3>;

constexpr double most_coarse_cells = 1 << 23;
constexpr double most_fine_bytes = 1 << 30;

/// How the field passes from exact distances to the coarse grid's.
struct Reach {
    double exact;  ///< Nodes up to this far from the surface hold their distance.
    double fine;   ///< Those from here on hold what the coarse grid would give, so bricks end without a step.
    double radius; ///< Of a coarse cell.
    double margin; ///< Taken off coarse nodes, since interpolation turns a distance d into up to sqrt(d^2 + radius^2).

    Reach(int dimensions, double band)
        : exact(std::max(band, 6.0) + 1), fine(exact + 4), radius(brick_cells * std::sqrt(dimensions) / 2),
          margin(std::hypot(exact, radius) - exact) {}
};

/// The nodes of a grid, or its cells.
struct Grid {
    Index size;

    [[nodiscard]] int count() const { return size[0] * size[1] * size[2]; }
    [[nodiscard]] int number(const Index& at) const { return at[0] + size[0] * (at[1] + size[1] * at[2]); }
    [[nodiscard]] Index index(int n) const { return {n % size[0], n / size[0] % size[1], n / size[0] / size[1]}; }
};

Triple as_point(const Index& index) {
    return {double(index[0]), double(index[1]), double(index[2])};
}

/// The winding number along a line, at points that are asked for in order of x.
class Winding {
public:
    Winding(const TriangleTree& tree, double y, double z) : crossings_(tree.crossings(y, z)) {}

    float sign_at(double x) {
        for (; passed_ < crossings_.size() && crossings_[passed_].x < x; ++passed_) {
            winding_ += crossings_[passed_].step;
        }
        return winding_ > 0 ? -1 : 1;
    }

private:
    std::vector<Crossing> crossings_;
    std::size_t passed_ = 0;
    int winding_ = 0;
};

class Sampler {
public:
    Sampler(const Boundary& boundary, int dimensions, const Reach& reach, const Index& cells)
        : dimensions_(dimensions), reach_(reach), cells_{{cells[0], cells[1], std::max(cells[2], 1)}},
          nodes_{{cells[0] + 1, cells[1] + 1, cells[2] + 1}},
          brick_{{brick_nodes, brick_nodes, dimensions == 3 ? brick_nodes : 1}},
          tree_(boundary.triangles, boundary.closed), nearest_(tree_), z_order_(brick_.count()) {
        for (int n = 0; n < brick_.count(); ++n) {
            for (int bit = 0; n >> bit != 0; ++bit) {
                z_order_[n][bit % dimensions] |= (n >> bit & 1) << (bit / dimensions);
            }
        }
    }

    /// Where each cell's brick starts, and the size of them all.
    std::size_t place_bricks(std::vector<int>& bricks) const {
        const auto limit = float(reach_.fine + reach_.radius);
        const Triple middle = 0.5 * brick_cells * Triple{1, 1, dimensions_ - 2.0};
        const std::vector<float> distances = coarse_distances(cells_, middle, limit + 1, 0);
        std::size_t size = 0;
        for (const float distance : distances) {
            bricks.push_back(distance < limit ? static_cast<int>(size) : -1);
            size += distance < limit ? brick_.count() : 0;
        }
        return size;
    }

    [[nodiscard]] std::vector<float> coarse() const {
        const auto slack = float(std::min(0.02, 2 / (brick_cells * length(as_point(nodes_.size)))));
        std::vector<float> values = coarse_distances(nodes_, {}, 1e18F, slack);
        for_each_on_host("distance field: coarse signs", nodes_.size[1] * nodes_.size[2], [&](int row) {
            const int first = row * nodes_.size[0];
            const Triple start = brick_cells * as_point(nodes_.index(first));
            Winding winding(tree_, start[1], start[2]);
            for (int i = 0; i < nodes_.size[0]; ++i) {
                const float lowered = (1 - slack) * values[first + i] - float(reach_.margin);
                values[first + i] = winding.sign_at(brick_cells * i) * std::max(lowered, 0.0F);
            }
        });
        return values;
    }

    void fill_bricks(DistanceSamples& samples) const {
        for_each_on_host("distance field: bricks", cells_.size[1] * cells_.size[2], [&](int row) {
            std::vector<Winding> lines;
            for (int cell = row * cells_.size[0]; cell < (row + 1) * cells_.size[0]; ++cell) {
                if (samples.bricks[cell] >= 0) {
                    fill_brick(cells_.index(cell), samples.coarse, lines, &samples.fine[samples.bricks[cell]]);
                }
            }
        });
    }

private:
    /// The distances of a block of points `step` apart, in Z order, of which only those within `size` count.
    template <class Store>
    void block_distances(const Triple& corner, int step, const Index& size, float limit, float slack,
                         const Store& store) const {
        std::vector<Index> indices;
        std::ranges::copy_if(z_order_, std::back_inserter(indices),
                             [&](const Index& at) { return at[0] < size[0] && at[1] < size[1] && at[2] < size[2]; });
        std::vector<Triple> points(indices.size());
        std::ranges::transform(indices, points.begin(), [&](const Index& at) { return corner + step * as_point(at); });
        std::vector<float> distances(points.size());
        nearest_.distances(points, limit, slack, distances);
        for (std::size_t n = 0; n < indices.size(); ++n) {
            store(indices[n], distances[n]);
        }
    }

    [[nodiscard]] std::vector<float> coarse_distances(const Grid& grid, const Triple& shift, float limit,
                                                      float slack) const {
        std::vector<float> values(grid.count());
        Grid blocks{};
        std::ranges::transform(grid.size, blocks.size.begin(), [](int n) { return (n - 1) / brick_nodes + 1; });
        for_each_on_host("distance field: coarse", blocks.count(), [&](int block) {
            Index first = blocks.index(block);
            Index remaining{};
            for (int a = 0; a < 3; ++a) {
                first[a] *= brick_nodes;
                remaining[a] = grid.size[a] - first[a];
            }
            block_distances(shift + brick_cells * as_point(first), brick_cells, remaining, limit, slack,
                            [&](const Index& at, float d) { values[grid.number(first) + grid.number(at)] = d; });
        });
        return values;
    }

    /// What the coarse grid's magnitudes interpolate to, at a node of a cell's brick.
    [[nodiscard]] double interpolate(std::span<const float> coarse, const Index& cell, const Index& node) const {
        double sum = 0;
        for (const Index& corner : std::span(z_order_).first(1 << dimensions_)) {
            double weight = 1;
            for (int a = 0; a < 3; ++a) {
                weight *= corner[a] == 1 ? node[a] : brick_cells - node[a];
            }
            sum += weight * std::abs(coarse[nodes_.number(cell) + nodes_.number(corner)]);
        }
        return sum / (brick_cells * brick_cells * brick_cells);
    }

    /// `lines` run through the nodes of all bricks in a row, and start empty.
    void fill_brick(const Index& cell, std::span<const float> coarse, std::vector<Winding>& lines,
                    float* values) const {
        const Triple corner = brick_cells * as_point(cell);
        block_distances(corner, 1, brick_.size, float(reach_.fine), 0, [&](const Index& node, double distance) {
            if (const double blend = (distance - reach_.exact) / (reach_.fine - reach_.exact); blend > 0) {
                distance += blend * (interpolate(coarse, cell, node) - distance);
            }
            values[brick_.number(node)] = float(distance);
        });
        for (int line = 0; line < brick_.count() / brick_nodes; ++line) {
            if (line == std::ssize(lines)) {
                const Triple start = corner + as_point(brick_.index(line * brick_nodes));
                lines.emplace_back(tree_, start[1], start[2]);
            }
            for (int i = 0; i < brick_nodes; ++i) {
                values[line * brick_nodes + i] *= lines[line].sign_at(corner[0] + i);
            }
        }
    }

    int dimensions_;
    Reach reach_;
    Grid cells_;
    Grid nodes_;
    Grid brick_;
    TriangleTree tree_;
    NearestTriangle nearest_;
    std::vector<Index> z_order_; ///< A brick's nodes, so ordered that any aligned run of them is compact.
};

[[noreturn]] void refuse(std::span<const double> cells, double pitch, const std::string& excess) {
    throw InputError(fmt::format("the mesh's distance field, of {:.6g} cells at a pitch of {:.4g} m, would {}; check "
                                 "the mesh's units and scale, or use a coarser spacing",
                                 fmt::join(cells, " x "), pitch, excess));
}

} // namespace

DistanceSamples sample_distances(const RepairedMesh& mesh, int dimensions, double pitch, double band,
                                 const std::optional<Box>& clip) {
    if (!std::isfinite(pitch + band) || pitch <= 0 || band < 0) {
        throw InputError(fmt::format("a distance field cannot have a pitch of {} and a band of {}", pitch, band));
    }
    Boundary boundary = boundary_of(mesh, dimensions);
    const Reach reach(dimensions, band / pitch);
    DistanceSamples samples;
    samples.has_inside = boundary.has_inside;
    samples.clearance = reach.exact - reach.margin;
    samples.bounds = empty_box;
    for (const Triangle& triangle : boundary.triangles) {
        for (const Triple& corner : triangle) {
            grow(samples.bounds, {corner[0], corner[1], dimensions == 3 ? corner[2] : 0});
        }
    }

    std::vector<double> fine_cells(dimensions);
    double coarse_cells = 1;
    for (int a = 0; a < dimensions; ++a) {
        const auto clipped = [&](double x) {
            return clip ? std::min(std::max(x, clip->min[a] - pitch), clip->max[a] + pitch) : x;
        };
        samples.origin[a] = clipped(samples.bounds.min[a] - reach.exact * pitch);
        const double size = (clipped(samples.bounds.max[a] + reach.exact * pitch) - samples.origin[a]) / pitch;
        fine_cells[a] = brick_cells * (std::floor(size / brick_cells) + 1);
        coarse_cells *= fine_cells[a] / brick_cells;
    }
    if (!(coarse_cells <= most_coarse_cells)) {
        const double most = most_coarse_cells * std::pow(brick_cells, dimensions);
        refuse(fine_cells, pitch, fmt::format("pass the limit of {:.2g} cells", most));
    }
    std::ranges::transform(fine_cells, samples.cells.begin(), [](double n) { return int(n) / brick_cells; });

    for (Triangle& triangle : boundary.triangles) {
        for (Triple& corner : triangle) {
            corner = 1 / pitch * (corner - samples.origin);
        }
    }
    const Sampler sampler(boundary, dimensions, reach, samples.cells);
    const std::size_t fine_size = sampler.place_bricks(samples.bricks);
    if (const auto bytes = double(fine_size * sizeof(float)); bytes > most_fine_bytes) {
        refuse(fine_cells, pitch, fmt::format("take {:.2f} GiB, and the limit is 1 GiB", bytes / most_fine_bytes));
    }
    samples.coarse = sampler.coarse();
    samples.fine.resize(fine_size);
    sampler.fill_bricks(samples);
    return samples;
}

} // namespace krene::detail
