#include <krene/core/io/detail/listings.hpp>

#include <krene/core/io/detail/tokens.hpp>

#include <fmt/format.h>

#include <cmath>

namespace krene::io::detail {
namespace {

struct ElementType {
    int dimensions;
    int nodes;
    const char* unsupported = "";
};

/// Gmsh's types 1 to 31.
constexpr std::array<ElementType, 31> element_types{{{1, 2},
                                                     {2, 3},
                                                     {2, 4, "quadrangle"},
                                                     {3, 4},
                                                     {3, 8, "hexahedron"},
                                                     {3, 6, "prism"},
                                                     {3, 5, "pyramid"},
                                                     {1, 3},
                                                     {2, 6},
                                                     {2, 9, "quadrangle"},
                                                     {3, 10},
                                                     {3, 27, "hexahedron"},
                                                     {3, 18, "prism"},
                                                     {3, 14, "pyramid"},
                                                     {0, 1},
                                                     {2, 8, "quadrangle"},
                                                     {3, 20, "hexahedron"},
                                                     {3, 15, "prism"},
                                                     {3, 13, "pyramid"},
                                                     {2, 9, "cubic triangle"},
                                                     {2, 10, "cubic triangle"},
                                                     {2, 12, "quartic triangle"},
                                                     {2, 15, "quartic triangle"},
                                                     {2, 15, "quintic triangle"},
                                                     {2, 21, "quintic triangle"},
                                                     {1, 4},
                                                     {1, 5},
                                                     {1, 6},
                                                     {3, 20, "cubic tetrahedron"},
                                                     {3, 35, "quartic tetrahedron"},
                                                     {3, 56, "quintic tetrahedron"}}};

class GmshReader {
public:
    GmshReader(std::string_view bytes, const std::string& file_name) : in_(bytes, file_name, false) {}

    MeshListing read() && {
        while (!in_.at_end()) {
            const std::string section(in_.word());
            if (!section.starts_with('$')) {
                in_.refuse(fmt::format("expected a section such as $MeshFormat, found \"{:.40}\"", section));
            }
            const std::string end = "$End" + section.substr(1);
            if (!read_section(section)) {
                in_.skip_past(end);
            } else if (in_.word() != end) {
                in_.refuse(fmt::format("expected {}; a count is wrong", end));
            }
        }
        return std::move(listing_);
    }

private:
    using Key = std::array<std::int64_t, 2>; ///< A dimension and a tag.

    bool read_section(const std::string& section) {
        if (section == "$MeshFormat") {
            read_format();
        } else if (section == "$PhysicalNames") {
            read_names();
        } else if (section == "$Entities") {
            read_entities();
        } else if (section == "$Nodes") {
            has_blocks_ ? read_node_blocks() : read_node_list();
        } else if (section == "$Elements") {
            has_blocks_ ? read_element_blocks() : read_element_list();
        } else {
            return false;
        }
        return true;
    }

    void begin_data() {
        if (is_binary_) {
            in_.begin_binary();
        }
    }

    std::int64_t size() { return in_.integer<std::int64_t>("a count or number", 0); }

    void read_format() {
        const double version = in_.real();
        has_blocks_ = version == 4.1;
        if (!has_blocks_ && std::floor(version) != 2) {
            in_.refuse(fmt::format("this is Gmsh's format {}; save it as 2.2 or 4.1", version));
        }
        is_binary_ = in_.integer("the file type", 0, 1) == 1;
        in_.integer("the size of a number", is_binary_ ? 8 : 4, 8);
        begin_data();
        if (is_binary_ && in_.integer() != 1) {
            in_.refuse("this binary file has another byte order, or was copied as text");
        }
    }

    void read_names() {
        for (std::int64_t left = size(); left > 0; --left) {
            const Key key{in_.integer(), in_.integer()};
            const std::string_view line = in_.rest_of_line();
            const std::size_t start = line.find('"') + 1;
            names_[key] = line.substr(start, line.rfind('"') - start);
        }
    }

    [[nodiscard]] std::string group(int dimensions, std::int64_t tag) const {
        const auto found = names_.find({dimensions, tag});
        return found != names_.end() ? found->second : numbered_group(dimensions, tag);
    }

    void read_entities() {
        begin_data();
        const std::array counts{size(), size(), size(), size()};
        for (int dimensions = 0; dimensions <= 3; ++dimensions) {
            for (std::int64_t left = counts.at(dimensions); left > 0; --left) {
                std::vector<std::string>& groups = entities_[{dimensions, in_.integer()}];
                for (int k = 0; k < (dimensions == 0 ? 3 : 6); ++k) {
                    is_binary_ ? void(in_.integer<std::int64_t>()) : void(in_.word()); // Its bounds may be infinite.
                }
                for (std::int64_t tags = in_.integer<std::int64_t>("a count of groups", 0, 64); tags > 0; --tags) {
                    groups.push_back(group(dimensions, in_.integer()));
                }
                for (std::int64_t sides = dimensions == 0 ? 0 : size(); sides > 0; --sides) {
                    in_.integer();
                }
            }
        }
    }

    void read_node_list() {
        std::int64_t left = size();
        for (begin_data(); left > 0; --left) {
            listing_.node_numbers.push_back(in_.integer());
            listing_.nodes.push_back(in_.point(3));
        }
    }

    /// The totals that follow their number say nothing new.
    std::int64_t begin_blocks() {
        begin_data();
        return std::array{size(), size(), size(), size()}[0];
    }

    void read_node_blocks() {
        for (std::int64_t blocks = begin_blocks(); blocks > 0; --blocks) {
            const std::int64_t dimensions = in_.integer("a dimension", 0, 3);
            in_.integer();
            const std::int64_t parameters = in_.integer("the parametric flag", 0, 1) * dimensions;
            for (std::int64_t left = size(); left > 0; --left) {
                listing_.node_numbers.push_back(size());
            }
            while (listing_.nodes.size() < listing_.node_numbers.size()) {
                listing_.nodes.push_back(in_.point(3));
                for (int k = 0; k < parameters; ++k) {
                    in_.real();
                }
            }
        }
    }

    ElementType read_type() {
        const std::int64_t type = in_.integer();
        if (type < 1 || type > std::ssize(element_types)) {
            in_.refuse(fmt::format("elements of type {} are not supported", type));
        }
        return element_types.at(type - 1);
    }

    template <class Stored>
    void read_cell(const ElementType& type, std::int64_t number, std::vector<std::string> groups) {
        std::vector<std::int64_t> nodes(type.nodes);
        for (std::int64_t& node : nodes) {
            node = in_.integer<Stored>();
        }
        if (type.dimensions == 3 && type.nodes == 10) {
            std::swap(nodes[8], nodes[9]); // Into VTK's order.
        }
        listing_.cells.push_back({type.dimensions, number, std::move(nodes), std::move(groups), type.unsupported});
    }

    /// A binary file gives the type once for a run of elements, and a text file on every line.
    void read_element_list() {
        std::int64_t left = size();
        for (begin_data(); left > 0;) {
            const std::int64_t first = is_binary_ ? 0 : in_.integer();
            const ElementType type = read_type();
            const std::int64_t run = is_binary_ ? in_.integer("a count of elements", 1, left) : 1;
            const std::int64_t tags = in_.integer("a count of tags", 0);
            for (const std::int64_t end = left - run; left > end; --left) {
                const std::int64_t number = is_binary_ ? in_.integer() : first;
                std::vector<std::string> groups;
                for (std::int64_t k = 0; k < tags; ++k) {
                    if (const std::int64_t tag = in_.integer(); k == 0 && tag != 0) {
                        groups.push_back(group(type.dimensions, tag));
                    }
                }
                read_cell<std::int32_t>(type, number, std::move(groups));
            }
        }
    }

    void read_element_blocks() {
        for (std::int64_t blocks = begin_blocks(); blocks > 0; --blocks) {
            const Key entity{in_.integer(), in_.integer()};
            const ElementType type = read_type();
            for (std::int64_t left = size(); left > 0; --left) {
                read_cell<std::int64_t>(type, size(), entities_[entity]);
            }
        }
    }

    Tokens in_;
    bool is_binary_ = false;
    bool has_blocks_ = false;
    std::map<Key, std::string> names_;
    std::map<Key, std::vector<std::string>> entities_; ///< The groups that each is in.
    MeshListing listing_;
};

} // namespace

MeshListing list_gmsh(std::string_view bytes, const std::string& file_name) {
    return GmshReader(bytes, file_name).read();
}

} // namespace krene::io::detail
