#include <krene/core/geometry/detail/nearest_triangle.hpp>

#include <krene/core/host_loop.hpp>

// GCC 12 warns about its own AVX-512 intrinsics (bug 105593).
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <xsimd/xsimd.hpp>

namespace krene::detail {
namespace {

using namespace triples;
using Direction = NearestTriangle::Direction;
using Facet = NearestTriangle::Facet;
using Node = NearestTriangle::Node;
using Floats = xsimd::batch<float>;
using Packet = std::array<Floats, 3>;

Direction rounded(const Triple& v) {
    return {float(v[0]), float(v[1]), float(v[2])};
}

/// Any direction, for zero.
Triple direction_of(const Triple& v) {
    return length(v) > 1e-100 ? unit(v) : Triple{1, 0, 0};
}

Triple perpendicular(const Triple& direction) {
    return unit(cross(direction, std::abs(direction[0]) < 0.5 ? Triple{1, 0, 0} : Triple{0, 1, 0}));
}

Facet facet_of(Triangle triangle) {
    const auto edge = [&](int k) { return triangle[(k + 1) % 3] - triangle[k]; };
    const int longest = std::max({0, 1, 2}, [&](int a, int b) { return length(edge(a)) < length(edge(b)); });
    std::rotate(triangle.begin(), triangle.begin() + longest, triangle.end());

    // A triangle without area lies in any plane through it.
    const Triple u = direction_of(edge(0));
    const bool has_area = length(cross(u, edge(1))) > 1e-9 * length(edge(0));
    const Triple normal = has_area ? unit(cross(u, edge(1))) : perpendicular(u);
    const Triple v = cross(normal, u);

    Facet facet{{rounded(u), rounded(v), rounded(normal)}, float(dot(normal, triangle[0])), {}};
    for (int k = 0; k < 3; ++k) {
        const Triple along = k == 0 ? u : has_area ? unit(edge(k)) : -1 * u;
        const Triple middle = triangle[k] + 0.5 * edge(k);
        facet.edges[k] = {float(dot(along, u)), float(dot(along, v)), float(dot(cross(along, normal), middle)),
                          float(dot(along, middle)), float(length(edge(k)) / 2)};
    }
    return facet;
}

/// The two directions across a mean normal along which the corners spread most and least, and that normal.
std::array<Triple, 3> principal_axes(std::span<const Triangle> triangles) {
    Triple normal{};
    Triple mean{};
    for (const Triangle& triangle : triangles) {
        const Triple own = vector_area(triangle);
        normal = dot(normal, own) < 0 ? normal - own : normal + own;
        mean = mean + 1.0 / static_cast<double>(triangles.size()) * centroid(triangle);
    }
    normal = direction_of(normal);
    const Triple u = perpendicular(normal);
    const Triple v = cross(normal, u);
    double cosine = 0; // Of twice the angle from u, in proportion.
    double sine = 0;
    for (const Triangle& triangle : triangles) {
        for (const Triple& corner : triangle) {
            const double x = dot(corner - mean, u);
            const double y = dot(corner - mean, v);
            cosine += x * x - y * y;
            sine += 2 * x * y;
        }
    }
    const double angle = std::atan2(sine, cosine) / 2;
    const Triple major = std::cos(angle) * u + std::sin(angle) * v;
    return {major, cross(normal, major), normal};
}

Node node_of(const TriangleTree::Node& node, std::span<const Triangle> triangles) {
    const auto [u, v, normal] = principal_axes(triangles);
    Box box = empty_box;
    for (const Triangle& triangle : triangles) {
        for (const Triple& corner : triangle) {
            grow(box, {dot(corner, u), dot(corner, v), dot(corner, normal)});
        }
    }
    return {{rounded(u), rounded(v), rounded(normal)},
            rounded(center(box)),
            rounded(0.5 * (box.max - box.min)),
            node.first,
            node.last,
            node.second_child};
}

Floats along(const Direction& direction, const Packet& p) {
    return direction[0] * p[0] + direction[1] * p[1] + direction[2] * p[2];
}

Floats positive_squared(const Floats& x) {
    const Floats positive = xsimd::max(x, Floats(0));
    return positive * positive;
}

Floats distance_squared(const Facet& facet, const Packet& p) {
    const Floats u = along(facet.axes[0], p);
    const Floats v = along(facet.axes[1], p);
    const Floats height = along(facet.axes[2], p) - facet.height;
    Floats to_edges(std::numeric_limits<float>::max());
    Floats outermost(0);
    std::array<Floats, 3> past_ends;
    for (int k = 0; k < 3; ++k) {
        const Facet::Edge& edge = facet.edges[k];
        const Floats outward = edge.dv * u - edge.du * v - edge.offset;
        past_ends[k] = positive_squared(xsimd::abs(edge.du * u + edge.dv * v - edge.middle) - edge.half_length);
        to_edges = xsimd::min(to_edges, outward * outward + past_ends[k]);
        outermost = xsimd::max(outermost, outward);
    }
    // Past the tip of a sliver, rounding can put a point within all three edges. The longest one knows better.
    return height * height + xsimd::select(outermost > Floats(0), to_edges, past_ends[0]);
}

/// A lower bound for the node's triangles.
Floats distance_squared(const Node& node, const Packet& p) {
    Floats sum(0);
    for (int a = 0; a < 3; ++a) {
        sum += positive_squared(xsimd::abs(along(node.axes[a], p) - node.middle[a]) - node.half_size[a]);
    }
    return sum;
}

/// Depth first, and nearer child first.
Floats least_squared(std::span<const Node> nodes, std::span<const Facet> facets, const Packet& p, float limit,
                     float slack) {
    struct Pending {
        Floats bound;
        int node;
    };
    std::array<Pending, 64> stack;
    stack[0] = {Floats(0), 0};
    Floats least(limit * limit);
    const float worth_a_visit = (1 - slack) * (1 - slack);
    for (int size = 1; size > 0;) {
        const auto [bound, number] = stack[--size];
        if (xsimd::all(bound >= worth_a_visit * least)) {
            continue;
        }
        const Node& node = nodes[number];
        if (node.second_child == 0) {
            for (int t = node.first; t < node.last; ++t) {
                least = xsimd::min(least, distance_squared(facets[t], p));
            }
            continue;
        }
        const Pending first{distance_squared(nodes[number + 1], p), number + 1};
        const Pending second{distance_squared(nodes[node.second_child], p), node.second_child};
        const int first_on_top = first.bound.get(0) <= second.bound.get(0) ? 1 : 0;
        stack[size + first_on_top] = first;
        stack[size + 1 - first_on_top] = second;
        size += 2;
    }
    return least;
}

} // namespace

NearestTriangle::NearestTriangle(const TriangleTree& tree)
    : nodes_(tree.nodes().size()), facets_(tree.triangles().size()) {
    constexpr std::size_t task_size = 1024;
    for_each_on_host("distance field: prepare", static_cast<int>(nodes_.size() / task_size) + 1, [&](int task) {
        for (std::size_t n = task * task_size; n < std::min((task + 1) * task_size, nodes_.size()); ++n) {
            const TriangleTree::Node& node = tree.nodes()[n];
            const auto triangles = tree.triangles().subspan(node.first, node.last - node.first);
            nodes_[n] = node_of(node, triangles);
            if (node.second_child == 0) {
                std::ranges::transform(triangles, facets_.begin() + node.first, facet_of);
            }
        }
    });
}

void NearestTriangle::distances(std::span<const Triple> points, float limit, float slack,
                                std::span<float> result) const {
    for (std::size_t first = 0; first < points.size(); first += Floats::size) {
        const std::size_t count = std::min(Floats::size, points.size() - first);
        std::array<float, Floats::size> lanes{};
        Packet packet;
        for (int a = 0; a < 3; ++a) {
            for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
                lanes[lane] = float(points[first + std::min(lane, count - 1)][a]);
            }
            packet[a] = Floats::load_unaligned(lanes.data());
        }
        xsimd::sqrt(least_squared(nodes_, facets_, packet, limit, slack)).store_unaligned(lanes.data());
        std::copy_n(lanes.begin(), count, &result[first]);
    }
}

} // namespace krene::detail
