#include <krene/physics/sph/body_loads.hpp>

namespace krene::sph {

namespace {

template <class Real>
struct Reaction {
    Momentum<Real> momentum;

    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair, const WallSample<T, D>& wall,
                                      const FluidSample<T, D>& fluid) const {
        return T(-1) * momentum(k, detail::swapped(pair), fluid, wall);
    }
};

struct Label {
    template <class T, int D>
    KRENE_INLINE WallLoad<T, D> operator()(const Coefficients<T, D>& /*k*/, const WallSample<T, D>& /*sample*/,
                                           const WallParticle<T, D>& wall, const Vec<T, D>& acceleration) const {
        return {wall.position, wall.body, acceleration};
    }
};

/// A body's particles are placed around its center, so no period comes between them.
template <class Real, int D>
struct OnBody {
    Real number;
    Vec<Real, D> center;
    Region<Real, D> region;

    template <class T>
    KRENE_INLINE Wrench<T, D> operator()(const WallLoad<T, D>& load) const {
        const Vec<T, D> force = select(abs(load.body - T(number)) < T(0.5F) && region.holds(values_of(load.position)),
                                       load.acceleration, Vec<T, D>::filled(0));
        return joined(force, cross(load.position - vec<T, D>(center), force));
    }
};

template <class Real, int D>
OnBody<Real, D> on_body(const Flow<Real, D>& flow, const Bodies<D>& bodies, int body) {
    return {Real(body + 1), vec<Real, D>(bodies.moves()[body].pose.center), flow.region};
}

template <class Real, int D>
auto reaction_pass(const Flow<Real, D>& flow, Field<WallParticle<Real, D>> walls, Field<WallLoad<Real, D>> loads) {
    return Pass("loads", flow.walls, flow.coefficients, flow.wall_samples, loads, Label{}, Own(walls),
                Across(flow.fluid, flow.samples, Reaction<Real>{{flow.kernel}}));
}

} // namespace

template <class Real, int D>
BodyLoads<Real, D>::BodyLoads(const WallParticles<Real, D>& walls, double particle_mass)
    : walls_(walls), mass_(particle_mass), loads_("wall loads", walls.move() ? 2 * walls.extent().total() : 0),
      totals_({loads_.extent_int(0) / 2}) {}

template <class Real, int D>
void BodyLoads<Real, D>::apply(const Flow<Real, D>& flow, Bodies<D>& bodies) {
    if (!walls_.move()) {
        return;
    }
    reserve(loads_, "wall loads", 2 * walls_.extent().total());
    run(reaction_pass(flow, walls_.field(), loads()));
    for (int body = 0; body < bodies.size(); ++body) {
        bodies.add_load(body, mass_ * totals_.sum(walls_.extent(), loads_.data(), on_body(flow, bodies, body))[0]);
    }
}

template <class Real, int D>
void BodyLoads<Real, D>::reverse(const Flow<Real, D>& flow, Bodies<D>& bodies, Adjoint<Real>& adjoint) {
    if (!walls_.move()) {
        return;
    }
    const auto pass = reaction_pass(flow, walls_.field(), loads());
    run(pass);
    for (int body = 0; body < bodies.size(); ++body) {
        const Wrench<double, D> by_total = mass_ * bodies.by_load(body);
        const auto force = vec<double, D>(totals_.sum(walls_.extent(), loads_.data(), on_body(flow, bodies, body))[0]);
        totals_.reverse(walls_.extent(), loads(), on_body(flow, bodies, body), {&by_total, 1});
        // Moving the center shortens every arm alike.
        const auto moment = [&]<class T>(const Vec<T, D>& center) { return cross(vec<T, D>(force), center); };
        bodies.by_move(body).pose.center += pull_back(moment, Vec<double, D>{}, vec<double, 2 * D - 3>(&by_total[D]));
    }
    adjoint(pass);
}

template class BodyLoads<float, 2>;
template class BodyLoads<float, 3>;
template class BodyLoads<double, 2>;
template class BodyLoads<double, 3>;

} // namespace krene::sph
