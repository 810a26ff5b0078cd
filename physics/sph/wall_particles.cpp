#include <krene/physics/sph/wall_particles.hpp>

#include <algorithm>

namespace krene::sph {

namespace {

struct Place {
    template <class T, int D>
    KRENE_INLINE WallParticle<T, D> operator()(const BodyMove<T, D>& move, const WallParticle<T, D>& at_rest) const {
        return {move.pose(at_rest.position), at_rest.grip, move.rate(at_rest.position), at_rest.body};
    }
};

} // namespace

template <class Real, int D>
auto WallParticles<Real, D>::placing(int body) const {
    const int first = starts_[body];
    const Cloud<HashIndex<Real, D>> items{index(), {starts_[body + 1] - first}};
    const Field<Record> placed{placed_.data() + first, by_placed_.size() > 0 ? by_placed_.data() + first : nullptr};
    return Pass("place walls", items, Shared(moves_.data() + body, by_move_), Field<Record>{at_rest_.data() + first},
                placed, Place{});
}

template <class Real, int D>
auto WallParticles<Real, D>::sorting(Record* given) const {
    const Cloud<HashIndex<Real, D>> items{index(), extent_};
    return Pass("sort walls", items, Shared<BodyMove<Real, D>>(moves_.data()), Field<Record>{given, by_placed_.data()},
                field(), Same{})
        .reordering(hash_.order().data());
}

template <class Real, int D>
WallParticles<Real, D>::WallParticles(const Definition& definition, const Layout& layout, int worlds, Real radius)
    : layout_(layout), extent_{0, worlds}, hash_(radius, periodicity_of<Real, D>(definition.domain)),
      moves_("moves of the bodies", definition.bodies.size() + worlds) {
    lay_out(definition.ranks.are_several() ? Layout::nowhere : Layout::everywhere);
}

template <class Real, int D>
void WallParticles<Real, D>::follow(const Subdomain<Real, D>& subdomain) {
    if (std::exchange(followed_layout_, subdomain.layout()) != subdomain.layout()) {
        const double reach = 1.1 * index().reach;
        lay_out([&](const Layout::Point& point) { return subdomain.region().gap(vec<Real, D>(point)) - reach; });
    }
}

template <class Real, int D>
void WallParticles<Real, D>::lay_out(const Layout::Distance& beyond) {
    const int worlds = extent_.worlds;
    starts_.clear();
    {
        std::vector<Record> walls;
        const auto add = [&](const Layout::WallPoint& wall) {
            walls.push_back({vec<Real, D>(wall.position), Real(wall.slip ? 0 : 1), vec<Real, D>(wall.velocity),
                             Real(starts_.size())});
        };
        for (int world = 0; world < worlds; ++world) {
            layout_.for_each_wall(add, beyond);
        }
        for (std::size_t body = 0; body < layout_.rigids().size(); ++body) {
            starts_.push_back(static_cast<int>(walls.size()));
            layout_.for_each_body_wall(body, add);
        }
        starts_.push_back(static_cast<int>(walls.size()));
        extent_ = {starts_.back() / worlds, worlds};
        at_rest_ = to_device("walls", walls);
    }
    sorted_ = allocate_view<Kokkos::View<Record*>>("sorted walls", at_rest_.size());
    if (starts_.front() < starts_.back()) {
        placed_ = allocate_view<Kokkos::View<Record*>>("placed walls", at_rest_.size());
        Kokkos::deep_copy(placed_, at_rest_);
        positions_ = Points<Real, D>("wall positions", at_rest_.size());
        return;
    }
    hash_.build(positions_of(at_rest_), {}, worlds);
    hash_.release_scratch();
    run(sorting(at_rest_.data()));
    at_rest_ = {};
}

template <class Real, int D>
void WallParticles<Real, D>::allocate_shadows() {
    if (move()) {
        reserve(by_placed_, "shadow of the placed walls", placed_.size());
        reserve(by_sorted_, "shadow of the walls", placed_.size());
        by_move_ = {"shadow of a body's move", blocks_of<Real>(extent_)};
    }
}

template <class Real, int D>
void WallParticles<Real, D>::place(const Bodies<D>& bodies) {
    std::vector<BodyMove<Real, D>> moves(moves_.size());
    std::transform(bodies.moves().begin(), bodies.moves().end(), moves.begin(),
                   [](const BodyMove<double, D>& move) { return convert<Real>(move); });
    copy_to(moves_, moves.data());
    for (int body = 0; body < bodies.size(); ++body) {
        run(placing(body));
    }
    copy_positions(placed_.data(), positions_);
    hash_.build(positions_);
    run(sorting(placed_.data()));
}

template <class Real, int D>
void WallParticles<Real, D>::reverse(Bodies<D>& bodies, Adjoint<Real>& adjoint) {
    Kokkos::deep_copy(by_placed_, Record{});
    adjoint(sorting(placed_.data()));
    for (int body = 0; body < bodies.size(); ++body) {
        adjoint(placing(body));
        Add{}(bodies.by_move(body), convert<double>(by_move_.collect()[0]));
    }
}

template class WallParticles<float, 2>;
template class WallParticles<float, 3>;
template class WallParticles<double, 2>;
template class WallParticles<double, 3>;

} // namespace krene::sph
