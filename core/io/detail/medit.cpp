#include <krene/core/io/detail/listings.hpp>

#include <krene/core/io/detail/tokens.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::io::detail {
namespace {

struct CellSection {
    int dimensions;
    int nodes;
    const char* unsupported = "";
};

const std::map<std::string, CellSection> cell_sections{{"edges", {1, 2}},
                                                       {"edgesp2", {1, 3}},
                                                       {"triangles", {2, 3}},
                                                       {"trianglesp2", {2, 6}},
                                                       {"tetrahedra", {3, 4}},
                                                       {"tetrahedrap2", {3, 10}},
                                                       {"quadrilaterals", {2, 4, "quadrilateral"}},
                                                       {"hexahedra", {3, 8, "hexahedron"}},
                                                       {"prisms", {3, 6, "prism"}},
                                                       {"pyramids", {3, 5, "pyramid"}}};

void read_vertices(Tokens& in, int dimensions, MeshListing& listing) {
    for (std::int64_t left = in.integer("a count", 0); left > 0; --left) {
        listing.nodes.push_back(in.point(dimensions));
        const std::int64_t number = listing.node_numbers.emplace_back(std::ssize(listing.nodes));
        if (const std::int64_t reference = in.integer(); reference != 0) {
            listing.cells.push_back({0, number, {number}, {numbered_group(0, reference)}});
        }
    }
}

void read_cells(Tokens& in, const CellSection& section, MeshListing& listing) {
    const std::int64_t count = in.integer("a count", 0);
    for (std::int64_t number = 1; number <= count; ++number) {
        std::vector<std::int64_t> nodes(section.nodes);
        for (std::int64_t& node : nodes) {
            node = in.integer();
        }
        listing.cells.push_back({section.dimensions,
                                 number,
                                 std::move(nodes),
                                 {numbered_group(section.dimensions, in.integer())},
                                 section.unsupported});
    }
}

} // namespace

MeshListing list_medit(std::string_view bytes, const std::string& file_name) {
    Tokens in(bytes, file_name, true);
    if (lower_case(in.word()) != "meshversionformatted") {
        in.refuse("expected MeshVersionFormatted, with which a MEDIT file starts");
    }
    MeshListing listing;
    int dimensions = 3;
    for (bool is_skipping = true; !in.at_end();) {
        const std::string word = lower_case(in.word());
        const auto section = cell_sections.find(word);
        if (std::isalpha(static_cast<unsigned char>(word[0])) != 0) {
            is_skipping = word != "vertices" && section == cell_sections.end();
        } else if (!is_skipping) {
            in.refuse(fmt::format("expected a keyword, found \"{:.40}\"; a count is wrong", word));
        }
        if (word == "end") {
            return listing;
        }
        if (word == "dimension") {
            dimensions = static_cast<int>(in.integer("the dimension", 2, 3));
        } else if (word == "vertices") {
            read_vertices(in, dimensions, listing);
        } else if (section != cell_sections.end()) {
            read_cells(in, section->second, listing);
        }
    }
    // Some programs write no End.
    if (std::ranges::count(listing.cells, dimensions, &MeshListing::Cell::dimensions) == 0) {
        in.refuse("the file is cut short");
    }
    return listing;
}

} // namespace krene::io::detail
