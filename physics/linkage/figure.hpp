#pragma once

#include <krene/physics/linkage/definition.hpp>

#include <string>
#include <vector>

namespace krene::linkage {

/// Rods as a tree that grows from the first one. Link k ends at point k + 1, and follows its parent. All but link 0
/// turn against their parents, link k by joint k - 1.
struct Figure {
    struct Link {
        std::string name;
        int base = 0; ///< The point that it grows from.
        double length = 0;
        double mass = 0;
        double heading = 0; ///< Away from the base, at the start. Angles are in radians.
        double min_angle = 0;
        double max_angle = 0;
    };

    std::vector<Link> links;
    std::vector<std::string> points;

    [[nodiscard]] int joints() const { return static_cast<int>(links.size()) - 1; }
    [[nodiscard]] double mass() const;

    /// The longest way along the rods from one point to another.
    [[nodiscard]] double length() const;

    /// Throws InputError, at `key`, if there is none of that name.
    [[nodiscard]] int point_named(const std::string& key, const std::string& name) const;
};

/// Also fills in the rods' defaults. Throws InputError, with the rod's key and name, unless they form one tree.
Figure assemble(std::vector<Rod>& rods);

double radians(double degrees);

} // namespace krene::linkage
