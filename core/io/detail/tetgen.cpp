#include <krene/core/io/detail/listings.hpp>

#include <krene/core/io/detail/tokens.hpp>

#include <cmath>

namespace krene::io::detail {
namespace {

void require_end(Tokens& in) {
    if (!in.at_end()) {
        in.refuse("the file goes on past the count in its first line");
    }
}

int read_nodes(Tokens in, MeshListing& listing) {
    std::int64_t left = in.integer("a count", 0);
    const auto dimensions = static_cast<int>(in.integer("the dimension", 2, 3));
    const std::int64_t attributes = in.integer("a count of attributes", 0);
    const bool has_markers = in.integer("a count of markers", 0, 1) == 1;
    for (; left > 0; --left) {
        const std::int64_t number = listing.node_numbers.emplace_back(in.integer());
        listing.nodes.push_back(in.point(dimensions));
        for (std::int64_t k = 0; k < attributes; ++k) {
            in.real();
        }
        if (const std::int64_t marker = has_markers ? in.integer() : 0; marker != 0) {
            listing.cells.push_back({0, number, {number}, {numbered_group(0, marker)}});
        }
    }
    require_end(in);
    return dimensions;
}

/// TetGen and Triangle put the further nodes of a quadratic element in the middle of its edges, so they are left out.
void read_elements(Tokens in, int dimensions, MeshListing& listing) {
    std::int64_t left = in.integer("a count", 0);
    const std::int64_t nodes = in.integer();
    if (nodes != simplex_nodes(dimensions, 1) && nodes != simplex_nodes(dimensions, 2)) {
        in.refuse("elements of " + std::to_string(nodes) + " nodes are not supported");
    }
    const std::int64_t attributes = in.integer("a count of attributes", 0);
    for (; left > 0; --left) {
        MeshListing::Cell cell{dimensions, in.integer(), std::vector<std::int64_t>(nodes)};
        for (std::int64_t& node : cell.nodes) {
            node = in.integer();
        }
        cell.nodes.resize(dimensions + 1);
        for (std::int64_t k = 0; k < attributes; ++k) {
            cell.groups = {numbered_group(dimensions, std::llround(in.real()))}; // The last is the region.
        }
        listing.cells.push_back(std::move(cell));
    }
    require_end(in);
}

} // namespace

MeshListing list_tetgen(std::string_view nodes, const std::string& node_file, std::string_view elements,
                        const std::string& element_file) {
    MeshListing listing;
    const int dimensions = read_nodes({nodes, node_file, true}, listing);
    read_elements({elements, element_file, true}, dimensions, listing);
    return listing;
}

} // namespace krene::io::detail
