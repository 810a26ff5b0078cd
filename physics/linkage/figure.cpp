#include <krene/physics/linkage/figure.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

namespace krene::linkage {
namespace {

/// Refuses a rod by its key and its name.
struct RodCheck {
    const std::vector<Rod>& rods;
    std::size_t index;

    void require(bool holds, std::string_view member, const std::string& cause) const {
        if (!holds) {
            throw InputError(fmt::format("rod[{}]{}", index, member),
                             fmt::format("the rod \"{}\" {}", *rods[index].name, cause));
        }
    }
};

void complete(std::vector<Rod>& rods, std::size_t index) {
    Rod& rod = rods[index];
    rod.name = rod.name.value_or(rod.to);
    const RodCheck check{rods, index};
    check.require(!rod.from.empty() && !rod.to.empty(), "", "needs a name for the point at each end");
    check.require(rod.length >= 1e-4 && rod.length <= 1e4, ".length",
                  fmt::format("needs a length from 0.0001 to 10000 m, not {}", rod.length));
    check.require(rod.mass >= 1e-12 && rod.mass <= 1e12, ".mass",
                  fmt::format("needs a mass from 1e-12 to 1e12 kg, not {}", rod.mass));
    check.require(std::abs(rod.angle_degrees) <= 360, ".angle_degrees", "needs an angle from -360 to 360");
    if (index == 0) {
        check.require(!rod.limits_degrees, ".limits_degrees", "has no joint, because the others hang from the first");
        return;
    }
    const std::vector<double>& limits = rod.limits_degrees.emplace(rod.limits_degrees.value_or(std::vector{-90., 90.}));
    check.require(limits.size() == 2 && limits[0] >= -360 && limits[0] <= 0 && limits[1] >= 0 && limits[1] <= 360,
                  ".limits_degrees", "needs two limits: one from -360 to 0, and one from 0 to 360");
}

/// Adds `rod` if one of its ends is in the figure already.
bool attach(Figure& figure, const Rod& rod, const RodCheck& check) {
    const auto from = std::ranges::find(figure.points, rod.from);
    const auto to = std::ranges::find(figure.points, rod.to);
    const bool is_reversed = to != figure.points.end();
    if (from == figure.points.end() && !is_reversed) {
        return false;
    }
    check.require(from == figure.points.end() || !is_reversed, "",
                  fmt::format(R"(closes a cycle: "{}" and "{}" are joined already, and rods must form a tree)",
                              rod.from, rod.to));
    const std::vector<double> limits = rod.limits_degrees.value_or(std::vector<double>(2));
    figure.links.push_back({.name = *rod.name,
                            .base = static_cast<int>((is_reversed ? to : from) - figure.points.begin()),
                            .length = rod.length,
                            .mass = rod.mass,
                            .heading = radians(rod.angle_degrees + (is_reversed ? 180 : 0)),
                            .min_angle = radians(limits[0]),
                            .max_angle = radians(limits[1])});
    figure.points.push_back(is_reversed ? rod.from : rod.to);
    return true;
}

} // namespace

double Figure::mass() const {
    return std::accumulate(links.begin(), links.end(), 0.0,
                           [](double sum, const Link& link) { return sum + link.mass; });
}

double Figure::length() const {
    std::vector<double> reach(points.size()); // From each point to its farthest descendant so far
    double longest = 0;
    for (std::size_t k = links.size(); k-- > 0;) {
        const double branch = links[k].length + reach[k + 1];
        double& other_branch = reach[links[k].base];
        longest = std::max(longest, branch + other_branch);
        other_branch = std::max(other_branch, branch);
    }
    return longest;
}

int Figure::point_named(const std::string& key, const std::string& name) const {
    const auto point = std::ranges::find(points, name);
    if (point == points.end()) {
        throw InputError(key, fmt::format("no rod ends at \"{}\"; the points are {}", name, fmt::join(points, ", ")));
    }
    return static_cast<int>(point - points.begin());
}

Figure assemble(std::vector<Rod>& rods) {
    if (rods.empty() || rods.size() > max_rods) {
        throw InputError("rod", fmt::format("a figure has from 1 to {} rods, not {}", max_rods, rods.size()));
    }
    std::vector<std::size_t> waiting(rods.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    for (const std::size_t index : waiting) {
        complete(rods, index);
    }

    Figure figure{.links = {}, .points = {rods.front().from}};
    while (!waiting.empty()) {
        const auto attached = std::ranges::find_if(
            waiting, [&](std::size_t index) { return attach(figure, rods[index], {rods, index}); });
        const Rod& first = rods[waiting.front()];
        RodCheck{rods, waiting.front()}.require(
            attached != waiting.end(), "",
            fmt::format(R"(is loose: no rods lead from "{}" or "{}" to the first rod)", first.from, first.to));
        waiting.erase(attached);
    }

    std::set<std::string> names;
    for (std::size_t index = 0; index < rods.size(); ++index) {
        RodCheck{rods, index}.require(names.insert(*rods[index].name).second, ".name",
                                      "has the name of another; give it its own");
    }
    return figure;
}

double radians(double degrees) {
    return degrees * std::numbers::pi / 180;
}

} // namespace krene::linkage
