#pragma once

#include <krene/physics/fluid/filling.hpp>
#include <krene/physics/sph/definition.hpp>

#include <functional>
#include <limits>

namespace krene::sph {

/// Where a scene's particles start, measured from the domain's low corner. Fluid, walls and obstacles share one
/// lattice, so there is no gap at a wall.
class Layout : public Filling {
public:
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

    /// With the bodies'. It stops soon after it passes `most`.
    [[nodiscard]] std::int64_t count_walls(std::int64_t most) const;

    /// The wall particles around the domain alone, as a real since an absurd spacing overflows any integer.
    [[nodiscard]] double count_outer_walls() const;

    [[nodiscard]] bool obstacle_holds_a_point(std::size_t obstacle) const;
    [[nodiscard]] bool has_air() const;
    [[nodiscard]] bool is_in_obstacle(const Point& point) const {
        return from_obstacles(point) < -0.02 * definition_.sph.spacing;
    }

    void for_each_fluid(const std::function<void(const FluidPoint&)>& visit) const;

    /// A region, by how far beyond it a point lies. That changes by no more than the point does.
    using Distance = std::function<double(const Point&)>;
    static double everywhere(const Point& /*point*/) { return std::numeric_limits<double>::lowest(); }
    static double nowhere(const Point& /*point*/) { return std::numeric_limits<double>::max(); }

    /// Only those at which `beyond` is at most zero.
    void for_each_wall(const std::function<void(const WallPoint&)>& visit, const Distance& beyond) const;

    /// In the body's frame, on a lattice that fits its bounding box.
    void for_each_body_wall(std::size_t body, const std::function<void(const WallPoint&)>& visit) const;

private:
    /// Contiguous fluid along the vertical, obstacles aside.
    struct Column {
        Cell bottom{};
        std::int64_t top = -1;
        bool supported = false;
        bool open = false;
    };

    [[nodiscard]] Lattice::Range with_outer_walls() const;
    [[nodiscard]] Column column_through(const Cell& cell) const;
    [[nodiscard]] WallPoint wall_point(const Cell& cell) const;
    bool for_each_body_cell(std::size_t body, const std::function<bool(const Point&)>& visit) const;
    [[nodiscard]] double outside_shell(double distance) const;
    void for_each_wall_cell(const Visit& visit, const Distance& beyond = everywhere) const;

    const Definition& definition_;
    int layers_; ///< Of wall particles.
};

} // namespace krene::sph
