#pragma once

#include <krene/core/geometry/lattice.hpp>
#include <krene/physics/sph/definition.hpp>

#include <functional>
#include <vector>

namespace krene::sph {

/// Where a scene's particles start, measured from the domain's low corner.
///
/// Fluid and walls share one lattice, which fits the domain. A point belongs to an obstacle if it is in one, or else
/// to the first fluid that holds it, so nothing overlaps and there is no gap at a wall.
class Layout {
public:
    using Point = Lattice::Point;

    struct FluidPoint {
        std::size_t fluid;
        Point position;
        Point velocity;
        std::int64_t layer = -1; ///< Counted down from the top of fluid that rests on something, or else negative.
        bool under_air = false;  ///< Whether that top is a free surface.
    };

    struct WallPoint {
        Point position;
        Point velocity;
        bool slip;
    };

    /// The definition must outlive the layout, and have its support set.
    explicit Layout(const Definition& definition);

    [[nodiscard]] const Lattice& lattice() const { return lattice_; }
    [[nodiscard]] const Point& size() const { return size_; }

    [[nodiscard]] const Solid<double, 3>& fluid_solid(std::size_t fluid) const { return fluids_[fluid]; }

    /// Counts stop soon after they pass `most`.
    [[nodiscard]] std::int64_t count_fluid(std::size_t fluid, std::int64_t most) const;
    [[nodiscard]] std::int64_t count_walls(std::int64_t most) const;

    /// The wall particles around the domain alone, as a real since an absurd spacing overflows any integer.
    [[nodiscard]] double count_outer_walls() const;

    [[nodiscard]] bool fluid_holds_a_point(std::size_t fluid) const;
    [[nodiscard]] bool obstacle_holds_a_point(std::size_t obstacle) const;
    [[nodiscard]] bool has_air() const;
    [[nodiscard]] bool is_in_obstacle(const Point& point) const {
        return from_obstacles(point) < -0.02 * definition_.sph.spacing;
    }

    void for_each_fluid(const std::function<void(const FluidPoint&)>& visit) const;
    void for_each_wall(const std::function<void(const WallPoint&)>& visit) const;

private:
    using Cell = Lattice::Cell;
    using Solids = std::vector<Solid<double, 3>>;
    using Visit = std::function<bool(const Cell&)>;

    /// Contiguous fluid along the vertical, obstacles aside.
    struct Column {
        Cell bottom{};
        std::int64_t top = -1;
        bool supported = false;
        bool open = false;
    };

    [[nodiscard]] double distance(const Solid<double, 3>& solid, const Point& point) const;
    [[nodiscard]] double distance(const Solids& solids, std::size_t count, const Point& point) const;
    [[nodiscard]] double from_obstacles(const Point& point) const;
    [[nodiscard]] bool is_anywhere(const std::function<double(const Point&)>& outside) const;
    [[nodiscard]] Lattice::Range with_outer_walls() const;
    [[nodiscard]] Column column_through(const Cell& cell) const;
    [[nodiscard]] WallPoint wall_point(const Cell& cell) const;
    bool for_each_fluid_cell(std::size_t fluid, const Visit& visit) const;
    void for_each_wall_cell(const Visit& visit) const;

    const Definition& definition_;
    Point size_{};
    Lattice lattice_;
    Periodicity<double, 3> periodicity_;
    Solids fluids_;
    Solids obstacles_;
    int vertical_;
    int layers_; ///< Of wall particles.
};

/// The axis that gravity mostly acts along. Without gravity it is the last.
int vertical_axis(const Definition& definition);

} // namespace krene::sph
