#include <krene/core/io/detail/plain_meshes.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/detail/text.hpp>

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

namespace krene::io::detail {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + sizeof(std::uint32_t);
constexpr std::size_t facet_bytes = 50;

std::string plain_binary(std::string_view bytes, const std::string& file_name) {
    if (bytes.size() < header_bytes) {
        throw InputError(file_name + ": the file is cut short, within its header");
    }
    std::uint32_t declared = 0;
    std::memcpy(&declared, &bytes[title_bytes], sizeof(declared));
    const std::size_t found = (bytes.size() - header_bytes) / facet_bytes;
    if (found < declared) {
        throw InputError(fmt::format("{}: the file is cut short, or is not STL: it declares {} triangles and holds {}",
                                     file_name, declared, found));
    }
    // Some writers leave the count at zero. Others start the title with "solid", as if the file were text.
    const std::size_t facets = declared == 0 ? found : declared;
    return std::string(title_bytes, '\0').append(bytes.substr(title_bytes, sizeof(declared) + facets * facet_bytes));
}

std::string plain_text(std::string_view bytes, const std::string& file_name) {
    std::string plain = "solid\n";
    WordLines lines(bytes, file_name);
    std::string keyword;
    int corners = 0;
    while (lines.next()) {
        keyword = lower_case(lines.words()[0]);
        if (keyword == "vertex") {
            fmt::format_to(std::back_inserter(plain), "{}vertex {} {} {}\n",
                           corners++ == 0 ? "facet normal 0 0 0\nouter loop\n" : "", lines.number(1), lines.number(2),
                           lines.number(3));
        } else if (keyword == "endloop" || (keyword == "endsolid" && corners > 0)) {
            if (corners != 3) {
                lines.refuse(fmt::format("expected 3 vertices in a facet, found {}", corners));
            }
            plain += "endloop\nendfacet\n";
            corners = 0;
        }
    }
    if (keyword != "endsolid") {
        lines.refuse("the file is cut short, or is not STL: it does not end with \"endsolid\"");
    }
    return plain + "endsolid\n";
}

} // namespace

std::string plain_stl(std::string_view bytes, const std::string& file_name) {
    // Text has no zero bytes, and a binary count of fewer than 2^24 triangles has one.
    const bool is_binary = bytes.substr(0, 1024).find('\0') != std::string_view::npos;
    return is_binary ? plain_binary(bytes, file_name) : plain_text(bytes, file_name);
}

} // namespace krene::io::detail
