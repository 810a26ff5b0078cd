#include <krene/physics/elastic/system.hpp>

#include <krene/physics/elastic/shape_functions.hpp>

namespace krene::elastic {

using linear::inner;
using linear::span_of;
using linear::times;

void System::set_up(std::unique_ptr<Assembly> assembly, const Sparse& pins, const Sparse& loads, const Sparse& probes) {
    assembly_ = std::move(assembly);
    pins_ = pins;
    loads_ = loads;
    probes_ = probes;
    probed_pins_.resize(probes.rows(), pins.cols());
    for (Index row = 0; row < probes.rows(); ++row) {
        probed_pins_.row(row) =
            inner(problem_.pins, inner(problem_.probes, Vector::Unit(probes.rows(), row))).transpose();
    }
}

Vector System::state_of(const Setting& setting) const {
    Vector state(pins_.rows() + setting.a.size());
    state << spread(setting.x) + times(pins_, setting.a), setting.a;
    return state;
}

double System::energy(const Setting& at, Vector& gradient) {
    const Vector state = state_of(at);
    Vector result(state.size());
    const double stored = assembly_->gradient(span_of(state), {}, span_of(result));
    const Vector loads = times(loads_, at.a);
    gradient = gathered(result.head(pins_.rows())) - loads;
    return stored - loads.dot(at.x);
}

Setting System::curvature(const Setting& at, const Setting& direction) {
    const Vector state = state_of(at);
    const Vector along = state_of(direction);
    Vector result(state.size());
    assembly_->gradient(span_of(state), {span_of(along)}, span_of(result));
    const Vector forces = result.head(pins_.rows());
    return {gathered(forces) - times(loads_, direction.a),
            result.tail(at.a.size()) + inner(pins_, forces) - inner(loads_, direction.x)};
}

Vector System::third_derivative(const Setting& at, const Setting& first, const Setting& second) {
    const std::array states{state_of(at), state_of(first), state_of(second)};
    Vector result(states[0].size());
    assembly_->gradient(span_of(states[0]), {span_of(states[1]), span_of(states[2])}, span_of(result));
    return gathered(result.head(pins_.rows()));
}

Vector System::displacement(const Setting& at) const {
    return lifted(at.x) + times(problem_.pins, at.a);
}

Vector System::probes(const Setting& at) const {
    return times(probes_, at.x) + times(probed_pins_, at.a) + problem_.probe_offsets;
}

Setting System::by_probes(const Vector& by_values) const {
    return {inner(probes_, by_values), inner(probed_pins_, by_values)};
}

std::unique_ptr<Assembly> assembly_of(const Problem& problem) {
    return std::make_unique<Assembly>(problem.dimensions(), problem.mesh.nodes, problem.terms, problem.values.size(),
                                      problem.pattern, problem.masses, problem.fixed);
}

FullSystem::FullSystem(const Problem& problem, std::optional<LinearSolver> solver)
    : System(problem), solver_(solver.value_or(problem.solver)), is_free_(problem.unknowns()) {
    std::ranges::transform(problem.fixed, is_free_.begin(), [](char fixed) { return fixed != 0 ? 0 : 1; });
    set_up(assembly_of(problem), problem.pins, is_free_.asDiagonal() * problem.loads,
           problem.probes * is_free_.asDiagonal());
}

bool FullSystem::factorise(const Setting& at, double shift) {
    const int d = problem().dimensions();
    Vector state = state_of(at);
    const linear::MatrixValues hessian = assembly().hessian(span_of(state), shift);
    if (is_direct()) {
        return (cholesky_ ? *cholesky_ : cholesky_.emplace(problem().pattern, d)).factorise(hessian.on_host);
    }
    for (Index row = 0; row < size(); ++row) {
        state[row] += problem().mesh.nodes[row / d][row % d];
    }
    if (!iteration_) {
        iteration_.emplace(problem().pattern, d, problem().mesh.nodes);
    }
    return iteration_->prepare(hessian, span_of(state), problem().fixed);
}

bool FullSystem::solve(Eigen::Ref<Matrix> columns, double tolerance) {
    columns.array().colwise() *= is_free_.array();
    if (is_direct() && columns.size() > 0) {
        cholesky_->solve(span_of(columns));
    }
    for (Index k = 0; !is_direct() && k < columns.cols(); ++k) {
        if (!iteration_->solve(span_of(columns).subspan(k * size(), size()), tolerance)) {
            return false;
        }
    }
    return true;
}

Matrix FullSystem::stresses(const Setting& at) const {
    const Vector state = state_of(at);
    const std::vector<double> to_nodes = ShapeFunctions(problem().dimensions(), problem().mesh.order).extrapolation();
    Matrix sums = Matrix::Zero(9, problem().pattern.rows());
    Vector counts = Vector::Zero(sums.cols());
    for (std::size_t k = 0; k < problem().terms.size() && problem().terms[k].has_stress(); ++k) {
        const Terms& terms = problem().terms[k];
        const std::vector<double> at_samples = assembly().stresses(span_of(state), k);
        for (std::size_t place = 0; place < terms.nodes.size(); ++place) {
            counts[terms.nodes[place]] += terms.law == Law::fibre ? 0 : 1; // A muscle adds to its material.
            for (int sample = 0; sample < terms.samples; ++sample) {
                const auto stress =
                    std::span(at_samples).subspan(9 * (place / terms.width * terms.samples + sample), 9);
                sums.col(terms.nodes[place]) +=
                    to_nodes[place % terms.width * terms.samples + sample] * linear::vector_of(stress);
            }
        }
    }
    return sums.array().rowwise() / counts.transpose().array();
}

} // namespace krene::elastic
