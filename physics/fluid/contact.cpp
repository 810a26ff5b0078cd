#include <krene/physics/fluid/contact.hpp>

#include <krene/autodiff/by_duals.hpp>
#include <krene/autodiff/pair_adjoint.hpp>

namespace krene {

template <class Real, int D>
Strike<D> meet_body(const BodyContact<Real, D>& contact, const Meeting<Real, D>& meeting, int count,
                    const Particle<Real, D>* particles, Particle<Real, D>* nudged, PerWorld<Strike<D>, Add>& sums) {
    const auto partials = sums.partials_for(blocks_of<Real>({count}));
    for_each_block<Real>(
        "body contact", {count}, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const auto k = convert<T>(meeting);
            const auto particle = block.load(particles);
            if (!contact.is_near(k, particle)) {
                return;
            }
            const Rebound<T, D> rebound = contact(k, particle);
            detail::add_to(block, nudged,
                           {rebound.change.position, T(0), rebound.change.velocity, Vec<T, D>::filled(0)});
            const T struck = select(T(0) < norm_squared(rebound.change.velocity), T(1), T(0));
            const auto strike = joined(rebound.impulse, Vec<T, 1>{struck});
            for (int f = 0; f < 3 * D - 2; ++f) {
                partials[block][f] = sum_of_lanes(select(block.active(), strike[f], T(0)));
            }
        });
    return sums.collect()[0];
}

template <class Real, int D>
Meeting<Real, D> reverse_meeting(const BodyContact<Real, D>& contact, const Meeting<Real, D>& meeting, int count,
                                 Field<Particle<Real, D>> particles, const Particle<Real, D>* by_nudged,
                                 const Wrench<Real, D>& by_impulse, PerWorld<Meeting<Real, D>, Add>& sums) {
    const Shared<Meeting<Real, D>> shared(nullptr, sums);
    for_each_block<Real>(
        "body contact: adjoint", {count}, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const auto k = convert<T>(meeting);
            const auto particle = block.load(particles.values);
            if (!contact.is_near(k, particle)) {
                return;
            }
            const auto by_particle = block.load(by_nudged);
            const auto receive = [&](const Meeting<T, D>& by_meeting, const Particle<T, D>& gain) {
                detail::add_to(block, shared, by_meeting);
                detail::add_to(block, particles.shadow, gain);
            };
            pull_back_by_duals(contact,
                               Rebound<T, D>{{by_particle.position, by_particle.velocity}, convert<T>(by_impulse)},
                               receive, k, particle);
        });
    return sums.collect()[0];
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a number.
#define KRENE_INSTANTIATE(Real, D)                                                                                     \
    template Strike<D> meet_body(const BodyContact<Real, D>&, const Meeting<Real, D>&, int, const Particle<Real, D>*,  \
                                 Particle<Real, D>*, PerWorld<Strike<D>, Add>&);                                       \
    template Meeting<Real, D> reverse_meeting(const BodyContact<Real, D>&, const Meeting<Real, D>&, int,               \
                                              Field<Particle<Real, D>>, const Particle<Real, D>*,                      \
                                              const Wrench<Real, D>&, PerWorld<Meeting<Real, D>, Add>&);
// NOLINTEND(bugprone-macro-parentheses)
KRENE_FOR_EACH_SPACE(KRENE_INSTANTIATE)

} // namespace krene
