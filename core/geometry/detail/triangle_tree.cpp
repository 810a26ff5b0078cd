#include <krene/core/geometry/detail/triangle_tree.hpp>

namespace krene::detail {
namespace {

using namespace triples;

/// The point between two others at which one coordinate has `value`. Rounding never takes it beyond them.
Triple between(const Triple& low, const Triple& high, int axis, double value) {
    const double part = (value - low[axis]) / (high[axis] - low[axis]);
    return {std::lerp(low[0], high[0], part), std::lerp(low[1], high[1], part), std::lerp(low[2], high[2], part)};
}

} // namespace

std::vector<Triangle> triangles_of(const TriangleMesh& mesh) {
    std::vector<Triangle> triangles(mesh.triangles.size());
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        triangles[t] = corners(mesh, t);
    }
    return triangles;
}

std::optional<std::array<Triple, 2>> cut(const Triangle& triangle, double z) {
    std::optional<std::array<Triple, 2>> ends;
    for (int k = 0; k < 3; ++k) {
        const Triple& from = triangle[k];
        const Triple& to = triangle[(k + 1) % 3];
        if (const bool rises = from[2] <= z; rises != (to[2] <= z)) {
            (ends ? *ends : ends.emplace())[rises ? 1 : 0] = between(rises ? from : to, rises ? to : from, 2, z);
        }
    }
    return ends;
}

TriangleTree::TriangleTree(std::span<const Triangle> triangles, std::size_t closed) : closed_(closed) {
    std::vector<Item> items(triangles.size());
    for (int t = 0; t < std::ssize(items); ++t) {
        items[t] = {centroid(triangles[t]), t};
    }
    triangles_.reserve(triangles.size());
    add_node(triangles, items);
}

void TriangleTree::add_node(std::span<const Triangle> triangles, std::span<Item> items) {
    constexpr std::size_t leaf_size = 4;
    const std::size_t node = nodes_.size();
    const int first = static_cast<int>(triangles_.size());
    nodes_.push_back({empty_box, first, first + static_cast<int>(items.size()), 0});
    if (items.size() <= leaf_size) {
        for (const Item& item : items) {
            triangles_.push_back(triangles[item.number]);
            numbers_.push_back(item.number);
            std::ranges::for_each(triangles_.back(), [&](const Triple& corner) { grow(nodes_[node].box, corner); });
        }
        return;
    }
    Box centers = empty_box;
    std::ranges::for_each(items, [&](const Item& item) { grow(centers, item.center); });
    const Triple size = centers.max - centers.min;
    const auto axis = std::ranges::max_element(size) - size.begin();
    const auto half = std::ssize(items) / 2;
    std::ranges::nth_element(items, items.begin() + half, {}, [&](const Item& item) { return item.center[axis]; });

    add_node(triangles, items.first(half));
    nodes_[node].second_child = static_cast<int>(nodes_.size());
    add_node(triangles, items.subspan(half));
    nodes_[node].box = nodes_[node + 1].box;
    grow(nodes_[node].box, nodes_[nodes_[node].second_child].box.min);
    grow(nodes_[node].box, nodes_[nodes_[node].second_child].box.max);
}

std::vector<Crossing> TriangleTree::crossings(double y, double z) const {
    std::vector<Crossing> found;
    if (closed_ > 0) {
        add_crossings(0, y, z, found);
    }
    std::ranges::sort(found, {}, &Crossing::x);
    return found;
}

void TriangleTree::add_crossings(int node, double y, double z, std::vector<Crossing>& found) const {
    const auto& [box, first, last, second_child] = nodes_[node];
    if (y < box.min[1] || y > box.max[1] || z < box.min[2] || z > box.max[2]) {
        return;
    }
    if (second_child != 0) {
        add_crossings(node + 1, y, z, found);
        add_crossings(second_child, y, z, found);
        return;
    }
    for (int t = first; t < last; ++t) {
        if (const auto ends = cut(triangles_[t], z); ends && std::size_t(numbers_[t]) < closed_) {
            const auto& [from, to] = *ends;
            if (const bool rises = from[1] <= y; rises != (to[1] <= y)) {
                found.push_back({between(from, to, 1, y)[0], rises ? -1 : 1, numbers_[t]});
            }
        }
    }
}

} // namespace krene::detail
