#include <krene/core/linear/cholesky.hpp>

#include <cholmod.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <array>
#include <new>

namespace krene::linear {

namespace {

using Long = SuiteSparse_long; // A factor may have more entries than 32 bits can count.

/// A lower triangle by column.
struct Triangle {
    std::vector<Long> starts{0};
    std::vector<Long> rows;
    std::vector<double> values;

    cholmod_sparse view() {
        cholmod_sparse matrix{};
        matrix.nrow = matrix.ncol = starts.size() - 1;
        matrix.nzmax = rows.size();
        matrix.p = starts.data();
        matrix.i = rows.data();
        matrix.x = values.data();
        matrix.stype = -1;
        matrix.packed = 1;
        matrix.itype = CHOLMOD_LONG;
        matrix.xtype = values.empty() ? CHOLMOD_PATTERN : CHOLMOD_REAL;
        return matrix;
    }
};

} // namespace

/// The matrix is handed over in its final order, or CHOLMOD would sort it again for every factorisation.
struct Cholesky::State {
    std::vector<int> order;   ///< Of the unknowns.
    std::vector<int> sources; ///< For each entry of the triangle, where it is among the caller's values.
    Triangle triangle;
    std::vector<double> sides;
    cholmod_common common{};
    cholmod_factor* factor = nullptr;
    std::array<cholmod_dense*, 3> scratch{};

    State() {
        cholmod_l_start(&common);
        common.print = 0;
        common.quick_return_if_not_posdef = 1;
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        for (cholmod_dense*& dense : scratch) {
            cholmod_l_free_dense(&dense, &common);
        }
        cholmod_l_free_factor(&factor, &common);
        cholmod_l_finish(&common);
    }

    /// With valid input, only memory can fail.
    void check() const {
        if (common.status < CHOLMOD_OK) {
            throw std::bad_alloc();
        }
    }

    void analyse(Triangle& matrix) {
        cholmod_l_free_factor(&factor, &common);
        cholmod_sparse view = matrix.view();
        factor = cholmod_l_analyze(&view, &common);
        check();
    }

    /// Ordering the blocks takes a fraction of the time that their unknowns would.
    std::vector<int> order_blocks(const Pattern& pattern, int block) {
        common.supernodal = CHOLMOD_SIMPLICIAL;
        common.nmethods = pattern.rows() > (block > 2 ? 2000 : 50'000) ? 2 : 1; // Where nested dissection can pay.
        common.method[0].ordering = CHOLMOD_AMD;
        common.method[1].ordering = CHOLMOD_METIS;
        Triangle blocks{
            {pattern.starts.begin(), pattern.starts.end()}, {pattern.columns.begin(), pattern.columns.end()}, {}};
        analyse(blocks);
        const auto* first = static_cast<const Long*>(factor->Perm);
        return {first, first + pattern.rows()};
    }
};

Cholesky::Cholesky(const Pattern& pattern, int block) : state_(std::make_unique<State>()) {
    State& s = *state_;
    const std::vector<int> blocks = s.order_blocks(pattern, block);
    std::vector<int> places(blocks.size());
    for (int k = 0; k < pattern.rows(); ++k) {
        places[blocks[k]] = k;
    }
    for (int column = 0; column < pattern.rows() * block; ++column) {
        const int own = blocks[column / block];
        const int first = pattern.starts[own];
        const int length = pattern.starts[own + 1] - first;
        s.order.push_back(own * block + column % block);
        for (int k = 0; k < length; ++k) {
            const int top = places[pattern.columns[first + k]] * block;
            for (int part = std::max(column - top, 0); part < block; ++part) {
                s.triangle.rows.push_back(top + part);
                s.sources.push_back(block * (block * first + column % block * length + k) + part);
            }
        }
        s.triangle.starts.push_back(std::ssize(s.sources));
    }
    s.common.supernodal = CHOLMOD_SUPERNODAL;
    s.common.nmethods = 1;
    s.common.method[0].ordering = CHOLMOD_NATURAL;
    s.common.postorder = 0;
    // Each supernode costs several calls, so small ones merge even where that stores zeros.
    s.common.nrelax[0] = 16;
    s.common.nrelax[1] = 32;
    s.common.nrelax[2] = 64;
    s.analyse(s.triangle);
    s.triangle.values.resize(s.sources.size());
}

Cholesky::~Cholesky() = default;

bool Cholesky::factorise(std::span<const double> values) {
    State& s = *state_;
    std::ranges::transform(s.sources, s.triangle.values.begin(), [&](int source) { return values[source]; });
    cholmod_sparse matrix = s.triangle.view();
#ifdef _OPENMP
    // CHOLMOD starts four threads for every small copy, whatever the machine, which costs more than the copy.
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
#endif
    cholmod_l_factorize(&matrix, s.factor, &s.common);
#ifdef _OPENMP
    omp_set_max_active_levels(levels);
#endif
    s.check();
    return s.common.status == CHOLMOD_OK;
}

void Cholesky::solve(std::span<double> columns) {
    State& s = *state_;
    const auto for_each_entry = [&](const auto& visit) {
        for (std::size_t first = 0; first < columns.size(); first += s.order.size()) {
            for (std::size_t k = 0; k < s.order.size(); ++k) {
                visit(columns[first + s.order[k]], first + k);
            }
        }
    };
    s.sides.resize(columns.size());
    for_each_entry([&](double value, std::size_t place) { s.sides[place] = value; });
    cholmod_dense sides{};
    sides.nrow = sides.d = s.order.size();
    sides.ncol = columns.size() / sides.nrow;
    sides.nzmax = columns.size();
    sides.x = s.sides.data();
    sides.xtype = CHOLMOD_REAL;
    auto& [solution, work, more_work] = s.scratch;
    cholmod_l_solve2(CHOLMOD_A, s.factor, &sides, nullptr, &solution, nullptr, &work, &more_work, &s.common);
    s.check();
    const auto* solved = static_cast<const double*>(solution->x);
    for_each_entry([&](double& value, std::size_t place) { value = solved[place]; });
}

bool Cholesky::is_supernodal() {
    return true;
}

} // namespace krene::linear
