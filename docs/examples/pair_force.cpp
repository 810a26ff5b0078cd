// Soft grains with a pair force of their own, and the gradient of where they end up. See docs/adjoints.md.

#include <krene/autodiff/adjoint.hpp>
#include <krene/core/history.hpp>
#include <krene/core/neighbors/spatial_hash.hpp>
#include <krene/core/runtime.hpp>

#include <cmath>
#include <iostream>

using namespace krene;

template <class T, int D>
struct Grain {
    Vec<T, D> position;
    Vec<T, D> velocity;
};

template <class T, int D>
struct Material {
    T stiffness;
    T drag;
};

/// The new physics: grains within a unit of each other repel, and drag each other along.
struct Contact {
    static constexpr int symmetry = -1; // Optional. It halves the adjoint's work.

    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Material<T, D>& material, const Pair<T, D>& pair, const Grain<T, D>& self,
                                      const Grain<T, D>& other) const {
        const T overlap = T(1) - sqrt(pair.distance_squared);
        return square(overlap) * (material.stiffness * pair.offset + material.drag * (other.velocity - self.velocity));
    }
};

struct Copy {
    template <class T, int D>
    KRENE_INLINE Grain<T, D> operator()(const Material<T, D>& /*material*/, const Grain<T, D>& grain) const {
        return grain;
    }
};

struct Advance {
    template <class T, int D>
    KRENE_INLINE Grain<T, D> operator()(const Material<T, D>& /*material*/, const Grain<T, D>& grain,
                                        const Vec<T, D>& force) const {
        const Vec<T, D> velocity = grain.velocity + T(0.01) * force;
        return {grain.position + T(0.01) * velocity, velocity};
    }
};

struct Result {
    double spread; ///< The sum of the squared distances from the origin, at the end.
    Material<double, 2> gradient;
};

Result simulate(const Material<double, 2>& material) {
    using State = Grain<double, 2>;
    constexpr int steps = 50;
    const Extent extent{200};
    const History<State> states("states", steps + 1, extent);
    const History<State> sorted("sorted states", steps, extent);
    const Kokkos::View<State*> by_state("shadow of the state", extent.total());
    const Kokkos::View<State*> by_sorted("shadow of the sorted state", extent.total());
    const auto materials = to_device("material", &material, 1);
    PerWorld<Material<double, 2>, Add> by_material("shadow of the material", blocks_of<double>(extent));
    SpatialHash<double, 2> hash(1);

    // A step is described once, for both directions.
    const auto step = [&](int t, auto&& execute) {
        hash.build(positions_of(states[t]));
        const Cloud<HashIndex<double, 2>> grains{hash.index(), extent};
        const Shared shared(materials.data(), by_material);
        const Field<State> in_order{sorted[t].data(), by_sorted.data()};
        execute(Pass("sort", grains, shared, Field<State>{states[t].data(), by_state.data()}, in_order, Copy{})
                    .reordering(hash.order().data()),
                Pass("contact", grains, shared, in_order, Field<State>{states[t + 1].data(), by_state.data()},
                     Advance{}, Mutual(Contact{})));
    };

    std::vector<State> host(extent.total());
    for (int i = 0; i < extent.total(); ++i) {
        host[i].position = 0.3 * std::sqrt(i) * Vec<double, 2>{std::cos(2.4 * i), std::sin(2.4 * i)};
    }
    copy_to(states[0], host.data());
    for (int t = 0; t < steps; ++t) {
        step(t, [](const auto&... passes) { run(passes...); });
    }

    double spread = 0;
    copy_from(states[steps], host.data());
    for (State& grain : host) {
        spread += norm_squared(grain.position);
        grain = {2 * grain.position, {}};
    }
    copy_to(by_state, host.data());
    Adjoint<double> adjoint;
    for (int t = steps - 1; t >= 0; --t) {
        step(t, adjoint);
    }
    return {spread, by_material.collect()[0]};
}

int main(int argc, char** argv) {
    const Runtime runtime(argc, argv);
    const double adjoint = simulate({20, 3}).gradient.stiffness;
    const double difference = (simulate({20 + 1e-4, 3}).spread - simulate({20 - 1e-4, 3}).spread) / 2e-4;
    std::cout << "d spread / d stiffness: " << adjoint << " by the adjoint, " << difference << " by differences\n";
    return std::abs(adjoint / difference - 1) < 1e-6 ? 0 : 1;
}
