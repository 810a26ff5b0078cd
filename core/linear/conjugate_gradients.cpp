#include <krene/core/linear/conjugate_gradients.hpp>

#include <krene/core/error.hpp>
#include <krene/core/per_world.hpp>

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

namespace krene::linear {

namespace {
using Reals = Kokkos::View<double*>;
using Crs = KokkosSparse::CrsMatrix<double, int, Kokkos::Device<ExecutionSpace, MemorySpace>, void, int>;
} // namespace

struct ConjugateGradients::State {
    CoarseSpace space;
    int dimensions;
    int size;
    Kokkos::View<int*> starts;
    Kokkos::View<int*> columns;
    Kokkos::View<int*> order;
    Kokkos::View<int*> cluster_of;
    Crs matrix;
    Reals shapes;
    Reals inverse_diagonal;
    Reals coarse;
    Reals solution;
    Reals residual;
    Reals direction;
    Reals scratch;
    PerWorld<double, Add> sum;

    State(const Pattern& pattern, int axes, const std::vector<Triple>& nodes)
        : space(pattern, axes, nodes), dimensions(axes), size(pattern.rows() * axes),
          order(to_device("CG: clusters", space.order())),
          cluster_of(to_device("CG: clusters by node", space.cluster_of())),
          shapes("CG: coarse motions", space.shapes().size()), inverse_diagonal("CG: inverse diagonal", size),
          coarse("CG: coarse residual", space.clusters() * space.motions()), solution("CG: solution", size),
          residual("CG: residual", size), direction("CG: search direction", size), scratch("CG: scratch", size),
          sum("CG: dot product", blocks_of<double>({size})) {
        const Pattern whole = pattern.expanded(axes);
        starts = to_device("CG: row starts", whole.starts);
        columns = to_device("CG: columns", whole.columns);
    }

    /// Unlike KokkosBlas::dot, it has the same bits on any number of threads.
    double dot(const double* a, const double* b) {
        const auto partials = sum.partials();
        for_each_block<double>(
            "CG: dot product", {size}, KOKKOS_LAMBDA(const Block<double>& block) {
                partials[block] = sum_of_lanes(select(block.active(), block.load(a) * block.load(b), Lanes<double>(0)));
            });
        return sum.collect()[0];
    }

    void invert_diagonal() const {
        const Crs a = matrix;
        double* const inverse = inverse_diagonal.data();
        Kokkos::parallel_for(
            "CG: invert diagonal", size, KOKKOS_LAMBDA(int row) {
                int entry = a.graph.row_map(row);
                while (a.graph.entries(entry) != row) {
                    ++entry;
                }
                inverse[row] = 1 / a.values(entry);
            });
    }

    /// Of the residual, into `scratch`.
    void precondition() {
        const int d = dimensions;
        const int n = size;
        const int m = space.motions();
        const int run = space.cluster_size();
        const int* const nodes = order.data();
        const int* const homes = cluster_of.data();
        const auto* const motions = reinterpret_cast<const Vec<double, 6>*>(shapes.data());
        const double* const inverse = inverse_diagonal.data();
        const double* const from = residual.data();
        double* const small = coarse.data();
        double* const to = scratch.data();
        Kokkos::parallel_for(
            "CG: restrict", space.clusters(), KOKKOS_LAMBDA(int cluster) {
                Vec<double, 6> total{};
                for (int place = cluster * run; place < min(cluster * run + run, n / d); ++place) {
                    for (int row = nodes[place] * d; row < nodes[place] * d + d; ++row) {
                        total += from[row] * motions[row];
                    }
                }
                for (int j = 0; j < m; ++j) {
                    small[cluster * m + j] = total[j];
                }
            });
        const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, coarse);
        space.solve({on_host.data(), on_host.size()});
        Kokkos::deep_copy(coarse, on_host);
        Kokkos::parallel_for(
            "CG: prolong", n / d, KOKKOS_LAMBDA(int node) {
                Vec<double, 6> amounts{};
                for (int j = 0; j < 6; ++j) {
                    amounts[j] = j < m ? small[homes[node] * m + j] : 0;
                }
                for (int row = node * d; row < node * d + d; ++row) {
                    to[row] = inverse[row] * from[row] + krene::dot(motions[row], amounts);
                }
            });
    }

    /// y = a x + b y
    void combine(double a, const double* x, double b, double* y) const {
        Kokkos::parallel_for("CG: combine", size, KOKKOS_LAMBDA(int i) { y[i] = a * x[i] + b * y[i]; });
    }
};

ConjugateGradients::ConjugateGradients(const Pattern& pattern, int dimensions, const std::vector<Triple>& nodes)
    : state_(std::make_unique<State>(pattern, dimensions, nodes)) {}

ConjugateGradients::~ConjugateGradients() = default;

bool ConjugateGradients::prepare(const MatrixValues& values, std::span<const double> positions,
                                 std::span<const char> fixed) {
    State& s = *state_;
    const Crs::values_type entries(const_cast<double*>(values.on_device), s.columns.size());
    s.matrix = Crs("CG: matrix", s.size, s.size, s.columns.extent_int(0), entries, s.starts, s.columns);
    s.invert_diagonal();
    const bool is_definite = s.space.factorise(values.on_host, positions, fixed);
    copy_to(s.shapes, s.space.shapes().data());
    return is_definite;
}

bool ConjugateGradients::solve(std::span<double> column, double tolerance) {
    State& s = *state_;
    copy_to(s.residual, column.data());
    Kokkos::deep_copy(s.solution, 0);
    Kokkos::deep_copy(s.direction, 0);
    double first = 0;
    double last = 1;
    for (int iteration = 0; iteration < 50'000; ++iteration) {
        s.precondition();
        const double size = s.dot(s.residual.data(), s.scratch.data());
        first = iteration == 0 ? size : first;
        if (!(size > square(tolerance) * abs(first))) {
            copy_from(s.solution, column.data());
            return size >= 0;
        }
        s.combine(1, s.scratch.data(), size / last, s.direction.data());
        KokkosSparse::spmv("N", 1.0, s.matrix, s.direction, 0.0, s.scratch);
        const double curvature = s.dot(s.direction.data(), s.scratch.data());
        if (!(curvature > 0)) {
            return false;
        }
        s.combine(size / curvature, s.direction.data(), 1, s.solution.data());
        s.combine(-size / curvature, s.scratch.data(), 1, s.residual.data());
        last = size;
    }
    throw RunError("conjugate gradients did not converge in 50,000 iterations; try solver.linear = \"cholesky\"");
}

} // namespace krene::linear
