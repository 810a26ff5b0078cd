#include <krene/core/io/detail/plain_meshes.hpp>

#include <krene/core/io/detail/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace krene::io::detail {
namespace {

/// A corner is "vertex/texture/normal". Vertices count from 1, or backwards from the last one read.
std::vector<long long> read_face(WordLines& lines, long long vertices_read, long long vertices) {
    std::vector<long long> corners;
    bool continues = true;
    for (std::size_t first = 1; continues; first = 0) {
        continues = false;
        for (std::string_view word : std::span(lines.words()).subspan(first)) {
            if (word.starts_with('#')) {
                break;
            }
            continues = word.ends_with('\\');
            if (word != "\\") {
                const long long index = lines.whole_number(word.substr(0, word.find_first_of("/\\")));
                corners.push_back(index < 0 ? vertices_read + 1 + index : index);
                if (corners.back() < 1 || corners.back() > vertices) {
                    lines.refuse(fmt::format("a face uses vertex {}, and the file has {}", index, vertices));
                }
            }
        }
        continues = continues && lines.next();
    }
    if (corners.size() < 3) {
        lines.refuse(fmt::format("expected at least 3 vertices in a face, found {}", corners.size()));
    }
    return corners;
}

} // namespace

std::string plain_obj(std::string_view bytes, const std::string& file_name) {
    std::string plain;
    long long vertices = 0;
    for (WordLines lines(bytes, file_name); lines.next();) {
        if (lines.words()[0] == "v") {
            fmt::format_to(std::back_inserter(plain), "v {} {} {}\n", lines.number(1), lines.number(2),
                           lines.number(3));
            ++vertices;
        }
    }
    long long vertices_read = 0;
    for (WordLines lines(bytes, file_name); lines.next();) {
        vertices_read += lines.words()[0] == "v" ? 1 : 0;
        if (lines.words()[0] == "f") {
            fmt::format_to(std::back_inserter(plain), "f {}\n",
                           fmt::join(read_face(lines, vertices_read, vertices), " "));
        }
    }
    return plain;
}

} // namespace krene::io::detail
