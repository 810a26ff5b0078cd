#pragma once

#include <krene/autodiff/adjoint.hpp>
#include <krene/physics/fluid/tank.hpp>
#include <krene/physics/sph/layout.hpp>
#include <krene/physics/sph/records.hpp>

namespace krene::sph {

/// The particles of the walls, the obstacles and the bodies, as one sorted cloud. Without bodies it is sorted once.
template <class Real, int D>
class WallParticles {
public:
    using Record = WallParticle<Real, D>;

    /// The layout must outlive it. Among several ranks it starts with only the bodies' particles.
    WallParticles(const Definition& definition, const Layout& layout, int worlds, Real radius);

    /// Has the particles within a radius of the rank's region, and all the bodies'.
    void follow(const Subdomain<Real, D>& subdomain);

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] const HashIndex<Real, D>& index() const { return hash_.index(); }
    [[nodiscard]] Field<Record> field() const { return {sorted_.data(), by_sorted_.data()}; }

    /// Whether any move with a body.
    [[nodiscard]] bool move() const { return placed_.size() > 0; }

    void allocate_shadows();

    /// Puts the bodies' particles where their step ends.
    void place(const Bodies<D>& bodies);

    /// Takes the shadow, and adds to the derivatives by the bodies' moves.
    void reverse(Bodies<D>& bodies, Adjoint<Real>& adjoint);

private:
    [[nodiscard]] auto placing(int body) const;
    [[nodiscard]] auto sorting(Record* given) const;

    void lay_out(const Layout::Distance& beyond);

    const Layout& layout_;
    int followed_layout_ = 0;
    Extent extent_;
    SpatialHash<Real, D> hash_;
    std::vector<int> starts_;       ///< Of each body's particles, and the end of the last.
    Kokkos::View<Record*> at_rest_; ///< A body's are in its own frame.
    Kokkos::View<Record*> placed_;
    Kokkos::View<Record*> sorted_;
    Points<Real, D> positions_;
    Kokkos::View<BodyMove<Real, D>*> moves_;
    Kokkos::View<Record*> by_placed_;
    Kokkos::View<Record*> by_sorted_;
    PerWorld<BodyMove<Real, D>, Add> by_move_;
};

} // namespace krene::sph
