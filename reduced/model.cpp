#include <krene/reduced/model.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

namespace krene::reduced {

namespace {

/// Saved models are compared by this, so a change to it is a change of their format.
Vector signature_of(const Problem& problem) {
    const elastic::Definition& definition = problem.definition;
    const elastic::Time time = definition.time.value_or(elastic::Time());
    std::vector<double> numbers{problem.total_mass,
                                definition.body.damping,
                                time.end,
                                time.step.value_or(0),
                                static_cast<double>(problem.values.size()),
                                static_cast<double>(problem.pins.nonZeros())};
    numbers.insert(numbers.end(), definition.body.velocity.begin(), definition.body.velocity.end());
    for (const elastic::Terms& terms : problem.terms) {
        const auto& [shear, bulk, mean_bulk, plane_stress] = terms.moduli;
        numbers.insert(numbers.end(), {static_cast<double>(terms.law), static_cast<double>(terms.items()), shear,
                                       bulk + mean_bulk, plane_stress ? 1.0 : 0});
    }
    return linear::vector_of(numbers);
}

/// Empty if it is within it.
std::string outside_range(const Model& model, const Problem& problem, const Vector& values) {
    const Vector signature = signature_of(problem);
    if (signature.size() != model.signature.size() ||
        ((signature - model.signature).array().abs() > 1e-9 * signature.array().abs()).any() ||
        !linear::inner(problem.pins, model.basis.cwiseAbs()).isZero(0)) {
        return "its materials, pins, loads or times are not this scene's";
    }
    for (const Problem::Named& named : problem.names) {
        for (int k = named.first; k < named.first + named.size; ++k) {
            const double slack = 1e-9 * std::max(std::abs(model.least[k]), std::abs(model.most[k]));
            if (values[k] < model.least[k] - slack || values[k] > model.most[k] + slack) {
                return fmt::format("{}{} is {:g}, outside its range of {:g} to {:g}", named.name,
                                   named.size > 1 ? std::array{".x", ".y", ".z"}.at(k - named.first) : "", values[k],
                                   model.least[k], model.most[k]);
            }
        }
    }
    return model.error_per_residual > 0 ? "" : "it was never tested against a full solve";
}

} // namespace

Model::Model(const Problem& problem, Matrix modes)
    : dimensions(problem.dimensions()), nodes(problem.mesh.nodes), connectivity(problem.mesh.connectivity),
      basis(std::move(modes)), signature(signature_of(problem)) {
    const Range range(problem);
    least = range.low + range.spans.cwiseMin(0).rowwise().sum();
    most = range.low + range.spans.cwiseMax(0).rowwise().sum();
}

double residual_of(FullSystem& full, const ReducedSystem& reduced, const std::vector<Motion>& run) {
    const Vector masses = full.problem().mass.diagonal();
    double residual = 0;
    double displacement = full.problem().length_of(1e-14);
    for (const Motion& pose : run) {
        Vector forces;
        if (!std::isfinite(full.energy({reduced.lifted(pose.now.x), pose.now.a}, forces))) {
            return std::numeric_limits<double>::infinity();
        }
        if (full.problem().definition.time) {
            forces += full.mass_times(reduced.lifted(pose.inertia));
        }
        residual = std::max(residual, std::sqrt(forces.dot(forces.cwiseQuotient(masses))));
        displacement = std::max(displacement, pose.now.x.norm());
    }
    return residual / displacement;
}

void require_same_mesh(const Model& model, const Problem& problem) {
    const VolumeMesh& mesh = problem.mesh;
    const auto coincide = [&](const Triple& a, const Triple& b) {
        return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 1e-9 * problem.size;
    };
    if (model.dimensions != mesh.dimensions || model.connectivity != mesh.connectivity ||
        !std::ranges::equal(model.nodes, mesh.nodes, coincide)) {
        throw InputError(fmt::format(
            "this basis is for another mesh, or another scale or order of it: it has {} nodes in {}D, and the "
            "scene {} in {}D",
            model.nodes.size(), model.dimensions, mesh.nodes.size(), mesh.dimensions));
    }
}

Verdict judge(const Model& model, const Problem& problem, const Vector& values, double tolerance) {
    if (std::string reason = outside_range(model, problem, values); !reason.empty()) {
        return {nullptr, std::move(reason)};
    }
    const auto exists = [&](const Cubature::Item& item) {
        return item.terms >= 0 && item.terms < std::ssize(problem.terms) && item.number >= 0 &&
               item.number < problem.terms[item.terms].items();
    };
    if (model.cubature && !std::ranges::all_of(model.cubature->items, exists)) {
        return {nullptr, "its cubature is not of this scene's elements"};
    }
    const auto system = std::make_shared<ReducedSystem>(problem, model.basis, model.cubature);
    try {
        FullSystem full(problem);
        const double error = model.error_per_residual * residual_of(full, *system, poses(*system, values));
        if (error <= tolerance) {
            return {system, "", error};
        }
        return {nullptr, fmt::format("its residual suggests an error of {:.2g}%, over reduce.tolerance", 100 * error),
                error};
    } catch (const RunError&) {
        return {nullptr, "it did not converge"};
    }
}

} // namespace krene::reduced
