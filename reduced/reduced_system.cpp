#include <krene/reduced/reduced_system.hpp>

namespace krene::reduced {

using namespace linear;

Patchwork::Patchwork(const Problem& problem, const Cubature& cubature) {
    const int d = problem.dimensions();
    std::vector<elastic::Terms> terms;
    std::vector<Triple> rest;
    Entries selected;
    Entries pinned;
    int last = -1;
    for (const auto& [kind, number, factor] : cubature.items) {
        const elastic::Terms& whole = problem.terms[kind];
        if (kind != last) {
            terms.push_back({whole.law, whole.moduli, whole.first_value, whole.width, whole.samples, whole.table});
            last = kind;
        }
        terms.back().weights.push_back(factor * whole.weights[number]);
        for (const int node : whole.item(number)) {
            terms.back().nodes.push_back(static_cast<int>(rest.size()));
            rest.push_back(problem.mesh.nodes[node]);
            for (int unknown = node * d; unknown < node * d + d; ++unknown) {
                for (Sparse::InnerIterator pin(problem.pins, unknown); pin; ++pin) {
                    pinned.emplace_back(selected.size(), pin.col(), 1);
                }
                selected.emplace_back(selected.size(), unknown, 1);
            }
        }
    }
    pattern = pattern_of(terms, static_cast<int>(rest.size()));
    assembly = std::make_unique<elastic::Assembly>(d, rest, terms, problem.values.size(), pattern,
                                                   std::vector<double>(), std::vector<char>());
    selection = sparse(std::ssize(selected), problem.unknowns(), selected);
    pins = sparse(selection.rows(), problem.values.size(), pinned);
}

ReducedSystem::ReducedSystem(const Problem& problem, Matrix basis, const std::optional<Cubature>& cubature)
    : System(problem), basis_(std::move(basis)), is_sampled_(cubature.has_value()) {
    const Sparse loads = Matrix(inner(problem.loads, basis_).transpose()).sparseView();
    const Sparse probes = times(problem.probes, basis_).sparseView();
    const auto lay_out = [&](const Pattern& pattern) {
        const Pattern whole = pattern.expanded(problem.dimensions());
        hessian_ = sparse(whole, std::vector<double>(whole.columns.size()));
    };
    if (cubature) {
        Patchwork patchwork(problem, *cubature);
        sampled_rows_ = times(patchwork.selection, basis_);
        lay_out(patchwork.pattern);
        set_up(std::move(patchwork.assembly), patchwork.pins, loads, probes);
    } else {
        lay_out(problem.pattern);
        set_up(assembly_of(problem), problem.pins, loads, probes);
    }
}

bool ReducedSystem::factorise(const Setting& at, double shift) {
    const Vector state = state_of(at);
    std::ranges::copy(assembly().hessian(span_of(state), 0).on_host, hessian_.valuePtr());
    Matrix projected = inner(rows(), times(hessian_, rows()));
    projected.diagonal().array() += shift;
    const std::optional<Matrix> factor = cholesky_factor(projected);
    factor_ = factor.value_or(factor_);
    return factor.has_value();
}

bool ReducedSystem::solve(Eigen::Ref<Matrix> columns, double /*tolerance*/) {
    columns = backward_solve(factor_, forward_solve(factor_, columns));
    return true;
}

Vector ReducedSystem::coordinates_of(const Vector& displacement) const {
    return inner(basis_, times(problem().mass, displacement));
}

} // namespace krene::reduced
