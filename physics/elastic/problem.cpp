#include <krene/physics/elastic/problem.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/triples.hpp>
#include <krene/physics/elastic/checks.hpp>
#include <krene/physics/elastic/selector.hpp>
#include <krene/physics/elastic/shape_functions.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

#include <set>

namespace krene::elastic {

using namespace triples;

namespace {

constexpr std::array<const char*, 3> axis_suffixes{".x", ".y", ".z"};

/// Resisting dilation at every sample would lock an element of rubber, which has too few ways to move for so many
/// constraints. So beyond 20 times mu, lambda acts on the element's mean alone.
Moduli moduli_of(double young, double poisson, bool plane_stress) {
    const double shear = young / (2 * (1 + poisson));
    const double lambda = 2 * shear * poisson / (1 - 2 * poisson);
    const double bulk = plane_stress ? lambda : std::min(lambda, 20 * shear);
    return {shear, bulk, lambda - bulk, plane_stress};
}

class Builder {
public:
    explicit Builder(Problem& problem)
        : problem_(problem), definition_(problem.definition), mesh_(problem.mesh), d_(mesh_.dimensions),
          selector_(mesh_), shapes_(d_, mesh_.order), node_masses_(mesh_.nodes.size()) {}

    void build() {
        const auto unknowns = static_cast<Index>(mesh_.nodes.size()) * d_;
        problem_.fixed.resize(unknowns);
        problem_.size = diagonal(bounds(mesh_));
        add_materials();
        add_muscles();
        add_springs();
        add_colliders();
        problem_.pattern = pattern_of(problem_.terms, static_cast<int>(mesh_.nodes.size()));
        add_masses();
        const linear::Entries loads = load_entries();
        const linear::Entries pins = pin_entries();
        problem_.loads = linear::sparse(unknowns, std::ssize(values_), loads);
        problem_.pins = linear::sparse(unknowns, std::ssize(values_), pins);
        problem_.values = linear::vector_of(values_);
        problem_.unloaded = linear::vector_of(unloaded_);
        add_probes();
        find_actuated();
    }

private:
    /// What a value is when the body is unloaded.
    enum class AtRest : std::uint8_t { zero, same };

    int add_value(const std::string& name, std::span<const double> value, AtRest at_rest, bool positive = false) {
        const auto first = static_cast<int>(values_.size());
        problem_.names.push_back({name, first, static_cast<int>(value.size()), positive});
        for (const double component : value) {
            values_.push_back(component);
            unloaded_.push_back(at_rest == AtRest::same ? component : 0);
        }
        return first;
    }

    int add_number(const std::string& name, double value, AtRest at_rest, bool positive = false) {
        return add_value(name, {&value, 1}, at_rest, positive);
    }

    int add_vector(const std::string& name, const Triple& value, AtRest at_rest) {
        return add_value(name, std::span(value).first(d_), at_rest);
    }

    /// Elements that are evaluated together lie together, so that few runs share a node.
    [[nodiscard]] Terms over(Law law, const std::vector<int>& elements) const {
        Terms terms{.law = law,
                    .width = mesh_.width(),
                    .samples = static_cast<int>(shapes_.samples().size()),
                    .table = shapes_.gradients()};
        std::vector<Triple> centroids(elements.size());
        std::ranges::transform(elements, centroids.begin(), [&](int e) { return mesh_.centroid(e); });
        for (const int k : compact_order(centroids, 8)) {
            terms.add(mesh_.element(elements[k]));
        }
        return terms;
    }

    void add_materials() {
        const Body& body = definition_.body;
        std::vector<Region> regions{{{}, body.material, body.young, body.poisson, body.density}};
        std::vector<std::size_t> region_of(mesh_.elements());
        for (const Region& region : definition_.regions) {
            for (const int e : selector_.elements(indexed_key("region", regions.size() - 1), region)) {
                region_of[e] = regions.size();
            }
            regions.push_back(region);
        }
        std::vector<std::vector<int>> elements(regions.size());
        for (int e = 0; e < mesh_.elements(); ++e) {
            elements[region_of[e]].push_back(e);
        }
        problem_.rate_squared = infinity;
        for (std::size_t k = 0; k < regions.size(); ++k) {
            if (const Region& region = regions[k]; !elements[k].empty()) {
                Terms terms =
                    over(region.material == Material::neo_hookean ? Law::neo_hookean : Law::st_venant_kirchhoff,
                         elements[k]);
                terms.moduli = moduli_of(*region.young, *region.poisson, body.plane == Plane::stress);
                problem_.terms.push_back(std::move(terms));
                densities_.push_back(*region.density);
                problem_.rate_squared =
                    std::min(problem_.rate_squared, *region.young / (*region.density * problem_.size * problem_.size));
                stiffest_ = std::max(stiffest_, *region.young);
            }
        }
    }

    void add_muscles() {
        for (std::size_t k = 0; k < definition_.muscles.size(); ++k) {
            const Muscle& muscle = definition_.muscles[k];
            Terms& terms =
                problem_.terms.emplace_back(over(Law::fibre, selector_.elements(indexed_key("muscle", k), muscle)));
            terms.first_value = add_number(indexed_key("muscle", k, "activation"), muscle.activation, AtRest::zero);
            add_number(indexed_key("muscle", k, "stress"), muscle.stress, AtRest::same, true);
            add_vector(indexed_key("muscle", k, "direction"), muscle.direction, AtRest::same);
        }
    }

    [[nodiscard]] Triple position_of(const MaterialPoint& point) const {
        Triple sum{};
        for (std::size_t k = 0; k < point.nodes.size(); ++k) {
            sum = sum + point.shares[k] * mesh_.nodes[point.nodes[k]];
        }
        return sum;
    }

    void add_springs() {
        for (std::size_t k = 0; k < definition_.springs.size(); ++k) {
            Spring& spring = definition_.springs[k];
            MaterialPoint ends = selector_.point(indexed_key("spring", k, "from"), spring.from);
            const MaterialPoint to =
                spring.to ? selector_.point(indexed_key("spring", k, "to"), *spring.to) : MaterialPoint();
            for (std::size_t node = 0; node < to.nodes.size(); ++node) {
                ends.nodes.push_back(to.nodes[node]);
                ends.shares.push_back(-to.shares[node]);
            }
            const double slack = length(position_of(ends) - spring.anchor.value_or(Triple{}));
            spring.rest_length = spring.rest_length.value_or(slack);
            const int first = add_number(indexed_key("spring", k, "stiffness"), spring.stiffness, AtRest::same, true);
            unloaded_[add_number(indexed_key("spring", k, "rest_length"), *spring.rest_length, AtRest::same)] = slack;
            add_vector(indexed_key("spring", k, "anchor"), spring.anchor.value_or(Triple{}), AtRest::same);
            if (!spring.anchor) {
                problem_.names.pop_back();
            }
            problem_.terms.push_back(
                {Law::spring, {}, first, static_cast<int>(ends.nodes.size()), 1, ends.shares, ends.nodes, {1}});
        }
    }

    void add_colliders() {
        for (std::size_t k = 0; k < definition_.colliders.size(); ++k) {
            auto& [plane, sphere, stiffness] = definition_.colliders[k];
            const Box box = bounds(mesh_);
            const Triple sides = box.max - box.min;
            stiffness = stiffness.value_or(100 * stiffest_ / *std::min_element(sides.begin(), sides.begin() + d_));
            Terms terms{.law = plane ? Law::plane : Law::sphere};
            terms.first_value = add_number(indexed_key("collider", k, "stiffness"), *stiffness, AtRest::zero, true);
            if (plane) {
                add_vector(indexed_key("collider", k, "plane.point"), plane->point, AtRest::same);
                add_vector(indexed_key("collider", k, "plane.normal"), plane->normal, AtRest::same);
            } else {
                add_vector(indexed_key("collider", k, "sphere.center"), sphere->center, AtRest::same);
                add_number(indexed_key("collider", k, "sphere.radius"), sphere->radius, AtRest::same, true);
            }
            std::map<int, double> areas;
            for (const BoundaryFace& face : selector_.boundary()) {
                for (const int node : face.nodes) {
                    areas[node] += face.measure / static_cast<double>(face.nodes.size());
                }
            }
            for (const auto& [node, area] : areas) {
                terms.add({&node, 1}, area);
            }
            problem_.terms.push_back(std::move(terms));
        }
    }

    /// As the kernels see it, with curved edges.
    [[nodiscard]] double volume_of(const Terms& terms, int k) const {
        double volume = 0;
        for (int sample = 0, entry = 0; sample < terms.samples; ++sample) {
            std::array<Triple, 3> sides{{{}, {}, {0, 0, d_ == 2 ? 1.0 : 0}}};
            for (const int node : terms.item(k)) {
                for (int axis = 0; axis < d_; ++axis) {
                    sides[axis] =
                        sides[axis] + terms.table[entry++] * (mesh_.nodes[node] - mesh_.nodes[terms.item(k)[0]]);
                }
            }
            const double jacobian = dot(cross(sides[0], sides[1]), sides[2]);
            if (const Triple& at = mesh_.nodes[terms.item(k)[0]]; !(jacobian > 0)) {
                throw InputError("body.mesh",
                                 fmt::format("a curved element at ({:g}, {:g}, {:g}) is degenerate: it folds over",
                                             at[0], at[1], at[2]));
            }
            volume += jacobian / ((d_ == 2 ? 2 : 6) * terms.samples);
        }
        return volume;
    }

    void add_masses() {
        const linear::Pattern& pattern = problem_.pattern;
        const std::vector<double> products = shapes_.mean_products();
        problem_.masses.resize(pattern.columns.size());
        for (std::size_t material = 0; material < densities_.size(); ++material) {
            const Terms& terms = problem_.terms[material];
            for (int k = 0; k < terms.items(); ++k) {
                const double mass = densities_[material] * volume_of(terms, k);
                problem_.total_mass += mass;
                auto product = products.begin();
                for (const int row : terms.item(k)) {
                    for (const int column : terms.item(k)) {
                        node_masses_[row] += mass * *product;
                        problem_.masses[pattern.place(row, column)] += mass * *product++;
                    }
                }
            }
        }
        Sparse& mass = problem_.mass;
        mass.resize(problem_.unknowns(), problem_.unknowns());
        mass.reserve(std::ssize(problem_.masses) * d_);
        for (int row = 0; row < mass.rows(); ++row) {
            mass.startVec(row);
            for (int entry = pattern.starts[row / d_]; entry < pattern.starts[row / d_ + 1]; ++entry) {
                mass.insertBack(row, pattern.columns[entry] * d_ + row % d_) = problem_.masses[entry];
            }
        }
        mass.finalize();
    }

    /// Couples each axis of some nodes to the same axis of a vector.
    void add_shares(linear::Entries& entries, const MaterialPoint& point, int first, double scale = 1) const {
        for (int k = 0; k < std::ssize(point.nodes) * d_; ++k) {
            entries.emplace_back(point.nodes[k / d_] * d_ + k % d_, first + k % d_, scale * point.shares[k / d_]);
        }
    }

    [[nodiscard]] MaterialPoint center() const {
        MaterialPoint point;
        for (int node = 0; node < std::ssize(node_masses_); ++node) {
            point.nodes.push_back(node);
            point.shares.push_back(node_masses_[node] / problem_.total_mass);
        }
        return point;
    }

    linear::Entries load_entries() {
        linear::Entries entries;
        add_shares(entries, center(), add_vector("gravity", definition_.gravity, AtRest::zero), problem_.total_mass);
        for (std::size_t k = 0; k < definition_.loads.size(); ++k) {
            const Load& load = definition_.loads[k];
            add_shares(entries, selector_.point(indexed_key("load", k, "at"), load.at),
                       add_vector(indexed_key("load", k, "force"), load.force, AtRest::zero));
        }
        const std::vector<double> means = ShapeFunctions(d_ - 1, mesh_.order).means();
        for (std::size_t k = 0; k < definition_.tractions.size(); ++k) {
            const Traction& traction = definition_.tractions[k];
            const int first = add_vector(indexed_key("traction", k, "stress"), traction.stress, AtRest::zero);
            for (const BoundaryFace& face : selector_.faces(indexed_key("traction", k), traction)) {
                add_shares(entries, {face.nodes, means}, first, face.measure);
            }
        }
        return entries;
    }

    /// Where pins overlap, the later one counts.
    linear::Entries pin_entries() {
        std::map<int, int> value_of;
        for (std::size_t k = 0; k < definition_.pins.size(); ++k) {
            const Pin& pin = definition_.pins[k];
            const int first = add_vector(indexed_key("pin", k, "displacement"), pin.displacement, AtRest::zero);
            for (const int node : selector_.nodes(indexed_key("pin", k), pin)) {
                for (int axis = 0; axis < d_; ++axis) {
                    if (pin.axes[axis]) {
                        value_of[node * d_ + axis] = first + axis;
                    }
                }
            }
        }
        linear::Entries entries;
        for (const auto& [unknown, value] : value_of) {
            problem_.fixed[unknown] = 1;
            entries.emplace_back(unknown, value, 1);
        }
        return entries;
    }

    void add_probes() {
        linear::Entries entries;
        std::vector<double> offsets;
        std::set<std::string> names;
        for (std::size_t k = 0; k < definition_.probes.size(); ++k) {
            const auto& [name, kind, at] = definition_.probes[k];
            Checker::require(!name.empty() && names.insert(name).second, indexed_key("probe", k, "name"),
                             "is empty, or is already taken");
            Checker::require(at.has_value() == (kind != Probe::Kind::center), indexed_key("probe", k, "at"),
                             at ? "a center probe takes no place" : "is missing");
            const MaterialPoint point = at ? selector_.point(indexed_key("probe", k, "at"), *at) : center();
            add_shares(entries, point, static_cast<int>(offsets.size()));
            const Triple offset = kind == Probe::Kind::displacement ? Triple{} : position_of(point);
            for (int axis = 0; axis < d_; ++axis) {
                offsets.push_back(offset[axis]);
                problem_.probe_columns.push_back(name + axis_suffixes[axis]);
            }
        }
        problem_.probes = linear::sparse(problem_.unknowns(), std::ssize(offsets), entries).transpose();
        problem_.probe_offsets = linear::vector_of(offsets);
    }

    void find_actuated() {
        std::map<std::string, int> numbers;
        std::string listing;
        for (const Problem::Named& named : problem_.names) {
            for (int k = 0; k < named.size; ++k) {
                const std::string name = named.name + (named.size > 1 ? axis_suffixes[k] : "");
                numbers[name] = named.first + k;
                listing += (listing.empty() ? "" : ", ") + name;
            }
        }
        for (const auto& [parameter, min, max] : definition_.actuations) {
            const std::string key = indexed_key("actuation", problem_.actuated.size());
            Checker::require(numbers.contains(parameter), key + ".parameter",
                             fmt::format("the scene has no \"{}\"; it has {:.600}", parameter, listing));
            Checker::require(std::ranges::count(problem_.actuated, numbers[parameter]) == 0, key + ".parameter",
                             "is named twice");
            Checker::require(min < max && std::isfinite(max - min), key + ".max", "must be above min");
            problem_.actuated.push_back(numbers[parameter]);
        }
    }

    Problem& problem_;
    Definition& definition_;
    const VolumeMesh& mesh_;
    int d_;
    Selector selector_;
    ShapeFunctions shapes_;
    std::vector<double> values_;
    std::vector<double> unloaded_;
    std::vector<double> densities_; ///< Of the first terms, which are the materials.
    std::vector<double> node_masses_;
    double stiffest_ = 0;
};

} // namespace

Problem::Problem(Definition given)
    : definition(std::move(given)), mesh(checked_mesh(definition)),
      solver(solver_for(definition, mesh.elements(), false)),
      solver_for_modes(solver_for(definition, mesh.elements(), true)) {
    Builder(*this).build();
}

const Problem::Named* Problem::find(std::string_view name) const {
    const auto found = std::ranges::find(names, name, &Named::name);
    return found == names.end() ? nullptr : &*found;
}

} // namespace krene::elastic
