#pragma once

#include <krene/core/geometry/detail/triples.hpp>

#include <optional>
#include <span>

namespace krene::detail {

using triples::Triangle;

std::vector<Triangle> triangles_of(const TriangleMesh& mesh);

/// Where a plane of constant z cuts a triangle, running with the triangle's back to its left. A corner in the plane
/// counts as below it and neighbours get the same bits, so the cuts through a closed shell always close.
std::optional<std::array<Triple, 2>> cut(const Triangle& triangle, double z);

/// Where a line along x passes through a shell.
struct Crossing {
    double x;
    int step; ///< Of the winding number: 1 on the way in, and -1 on the way out.
    int triangle;
};

/// A hierarchy of bounding boxes, halved at the median.
class TriangleTree {
public:
    struct Node {
        Box box;
        int first; ///< Its triangles, in the tree's order.
        int last;
        int second_child; ///< The first follows its parent. Zero in a leaf.
    };

    /// The first `closed` triangles make closed shells.
    TriangleTree(std::span<const Triangle> triangles, std::size_t closed);

    [[nodiscard]] const Box& bounds() const { return nodes_.front().box; }
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
    [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }

    /// In order of x. Their steps add up to zero, even if the line grazes an edge or a corner.
    [[nodiscard]] std::vector<Crossing> crossings(double y, double z) const;

private:
    struct Item {
        Triple center;
        int number;
    };

    void add_node(std::span<const Triangle> triangles, std::span<Item> items);
    void add_crossings(int node, double y, double z, std::vector<Crossing>& found) const;

    std::size_t closed_;
    std::vector<Node> nodes_;
    std::vector<Triangle> triangles_;
    std::vector<int> numbers_; ///< Of the triangles, as they were given.
};

} // namespace krene::detail
