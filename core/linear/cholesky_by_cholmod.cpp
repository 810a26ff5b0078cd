#include <krene/core/linear/cholesky.hpp>

#include <cholmod.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <new>

namespace krene::linear {

namespace {

/// A pattern with 64-bit indices, since a factor may have more entries than 32 bits can count.
struct LongPattern {
    std::vector<SuiteSparse_long> starts;
    std::vector<SuiteSparse_long> columns;

    explicit LongPattern(const Pattern& pattern)
        : starts(pattern.starts.begin(), pattern.starts.end()),
          columns(pattern.columns.begin(), pattern.columns.end()) {}

    cholmod_sparse with(const double* values) {
        cholmod_sparse matrix{};
        matrix.nrow = matrix.ncol = starts.size() - 1;
        matrix.nzmax = columns.size();
        matrix.p = starts.data();
        matrix.i = columns.data();
        matrix.x = const_cast<double*>(values);
        matrix.stype = matrix.sorted = matrix.packed = 1;
        matrix.itype = CHOLMOD_LONG;
        matrix.xtype = values != nullptr ? CHOLMOD_REAL : CHOLMOD_PATTERN;
        return matrix;
    }
};

} // namespace

struct Cholesky::State {
    LongPattern pattern;
    cholmod_common common{};
    cholmod_factor* factor = nullptr;

    explicit State(const Pattern& whole) : pattern(whole) { cholmod_l_start(&common); }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        cholmod_l_free_factor(&factor, &common);
        cholmod_l_finish(&common);
    }

    /// With valid input, only memory can fail.
    void check() const {
        if (common.status < CHOLMOD_OK) {
            throw std::bad_alloc();
        }
    }
};

/// The blocks are ordered, which takes a fraction of the time that their unknowns would.
Cholesky::Cholesky(const Pattern& pattern, int block) : state_(std::make_unique<State>(pattern.expanded(block))) {
    cholmod_common& common = state_->common;
    common.print = 0;
    common.quick_return_if_not_posdef = 1;
    common.supernodal = CHOLMOD_SIMPLICIAL;
    common.nmethods = block > 2 && pattern.rows() > 2000 ? 2 : 1; // Nested dissection pays in 3D.
    common.method[0].ordering = CHOLMOD_AMD;
    common.method[1].ordering = CHOLMOD_METIS;
    LongPattern blocks(pattern);
    cholmod_sparse matrix = blocks.with(nullptr);
    state_->factor = cholmod_l_analyze(&matrix, &common);
    state_->check();

    std::vector<SuiteSparse_long> order(static_cast<std::size_t>(pattern.rows()) * block);
    for (int k = 0; k < std::ssize(order); ++k) {
        order[k] = static_cast<const SuiteSparse_long*>(state_->factor->Perm)[k / block] * block + k % block;
    }
    cholmod_l_free_factor(&state_->factor, &common);
    common.supernodal = CHOLMOD_SUPERNODAL;
    common.nmethods = 1;
    common.method[0].ordering = CHOLMOD_GIVEN;
    matrix = state_->pattern.with(nullptr);
    state_->factor = cholmod_l_analyze_p(&matrix, order.data(), nullptr, 0, &common);
    state_->check();
}

Cholesky::~Cholesky() = default;

bool Cholesky::factorise(std::span<const double> values) {
    cholmod_sparse matrix = state_->pattern.with(values.data());
#ifdef _OPENMP
    // CHOLMOD starts four threads for every small copy, whatever the machine, which costs more than the copy.
    const int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
#endif
    cholmod_l_factorize(&matrix, state_->factor, &state_->common);
#ifdef _OPENMP
    omp_set_max_active_levels(levels);
#endif
    state_->check();
    return state_->common.status == CHOLMOD_OK;
}

void Cholesky::solve(std::span<double> columns) {
    cholmod_dense sides{};
    sides.nrow = sides.d = state_->factor->n;
    sides.ncol = columns.size() / sides.nrow;
    sides.nzmax = columns.size();
    sides.x = columns.data();
    sides.xtype = CHOLMOD_REAL;
    cholmod_dense* solution = cholmod_l_solve(CHOLMOD_A, state_->factor, &sides, &state_->common);
    state_->check();
    std::copy_n(static_cast<const double*>(solution->x), columns.size(), columns.begin());
    cholmod_l_free_dense(&solution, &state_->common);
}

bool Cholesky::is_supernodal() {
    return true;
}

} // namespace krene::linear
