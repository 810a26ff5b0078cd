#pragma once

#include <krene/core/geometry/lattice.hpp>
#include <krene/physics/bodies/rigid.hpp>
#include <krene/physics/fluid/definition.hpp>

namespace krene {

/// A fluid particle at the start, measured from the domain's low corner.
struct Seed {
    Lattice::Point position;
    Lattice::Point velocity;
    double compression = 0;
    int fluid = -1; ///< The one that it fills, if any.
};

/// Calls its argument once per particle, so that no copy of the whole start is ever held.
using Seeds = std::function<void(const std::function<void(const Seed&)>&)>;

/// Which points of a lattice that fits the domain hold fluid at the start. A point belongs to an obstacle or a body if
/// it is in one, or else to the first fluid that holds it, so nothing overlaps.
class Filling {
public:
    using Point = Lattice::Point;
    using Solids = std::vector<Solid<double, 3>>;

    /// The stage must outlive it. Solids claim the points within `margin` of them too.
    Filling(const FluidStage& stage, Solids obstacles, double spacing, double margin);

    [[nodiscard]] const Lattice& lattice() const { return lattice_; }
    [[nodiscard]] const Point& size() const { return size_; }
    [[nodiscard]] const Solids& obstacles() const { return obstacles_; }
    [[nodiscard]] const std::vector<Rigid>& rigids() const { return rigids_; }

    /// A quick lower bound, as a real since an absurd spacing overflows any integer.
    [[nodiscard]] double least_count() const;

    /// The given particles count too. It stops soon after it passes `most`.
    [[nodiscard]] std::int64_t count(std::int64_t most) const;

    /// Throws InputError for what would otherwise vanish without a word, such as a shape that falls between the
    /// lattice's points, and for what starts inside a solid.
    void check_placing(const std::string& spacing_key) const;

    /// The greatest speed that falls, jets and moving bodies can be expected to cause.
    [[nodiscard]] double expected_speed() const;

    /// Across the largest stretch of fluid at the start, or the domain if there is none.
    [[nodiscard]] double fluid_extent() const;

    void for_each_lattice_seed(const std::function<void(const Seed&)>& visit) const;
    void for_each_given_seed(const std::function<void(const Seed&)>& visit) const;

protected:
    using Cell = Lattice::Cell;
    using Visit = std::function<bool(const Cell&)>;

    /// These change by no more than their argument does.
    [[nodiscard]] double distance(const Solid<double, 3>& solid, const Point& point) const;
    [[nodiscard]] double from_fluids(std::size_t count, const Point& point) const;
    [[nodiscard]] double from_obstacles(const Point& point) const;
    [[nodiscard]] double from_solids(const Point& point) const;

    [[nodiscard]] bool is_anywhere(const std::function<double(const Point&)>& outside) const;
    bool for_each_fluid_cell(std::size_t fluid, const Visit& visit) const;

    [[nodiscard]] int vertical() const { return vertical_; }

private:
    [[nodiscard]] double fall_energy(const Point& center, const Point& half_size) const;
    void check_bodies() const;

    const FluidStage& stage_;
    double spacing_;
    double margin_;
    Point size_;
    Lattice lattice_;
    Periodicity<double, 3> periodicity_;
    Solids fluids_;
    Solids obstacles_;
    std::vector<Rigid> rigids_;
    int vertical_;
};

/// A distance to the solid, scaled to change by no more than its argument does, which a mesh's otherwise may.
double gentled(const Solid<double, 3>& solid, double distance);

/// The axis that gravity mostly acts along. Without gravity it is the last.
int vertical_axis(const FluidStage& stage);

/// How many neighbours a particle has on average, within `support` spacings.
double neighbors_within(double support, int dimensions);

} // namespace krene
