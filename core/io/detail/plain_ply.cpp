#include <krene/core/io/detail/plain_meshes.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace krene::io::detail {
namespace {

struct Type {
    std::string_view name;
    std::string_view alias;
    std::size_t bytes;
    bool is_whole = true;
};

constexpr std::array<Type, 8> types{{{"char", "int8", 1},
                                     {"uchar", "uint8", 1},
                                     {"short", "int16", 2},
                                     {"ushort", "uint16", 2},
                                     {"int", "int32", 4},
                                     {"uint", "uint32", 4},
                                     {"float", "float32", 4, false},
                                     {"double", "float64", 8, false}}};

struct Property {
    std::string_view name;
    const Type* type;
    const Type* count_type; ///< Of a list.
    bool is_kept;
};

struct Element {
    std::string_view name;
    long long count;
    std::vector<Property> properties;
};

class PlyFile {
public:
    PlyFile(std::string_view bytes, const std::string& file_name) : file_name_(file_name), lines_(bytes, file_name) {
        if (!lines_.next() || lower_case(lines_.words()[0]) != "ply") {
            lines_.refuse("expected \"ply\" at the start of the file");
        }
        while (lines_.next() && lines_.words()[0] != "end_header") {
            read_header_line(lines_.words());
        }
        if (lines_.words().empty()) {
            lines_.refuse("the file is cut short, within its header");
        }
        if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
            lines_.refuse("expected the format ascii, binary_little_endian or binary_big_endian in the header");
        }
        binary_ = lines_.rest();
        word_ = lines_.words().size();
    }

    std::string plain() {
        vertices_ = count_of("vertex", 3, "the properties x, y and z");
        count_of("face", 1, "a list of whole numbers, vertex_indices");
        std::string header = fmt::format("ply\nformat {} 1.0\n", format_);
        for (const Element& element : elements_) {
            if (std::ranges::any_of(element.properties, &Property::is_kept)) {
                header += fmt::format("element {} {}\n", element.name, element.count);
            }
            for (const auto& [name, type, count_type, is_kept] : element.properties) {
                if (is_kept) {
                    header += count_type
                                  ? fmt::format("property list {} {} vertex_indices\n", count_type->name, type->name)
                                  : fmt::format("property {} {}\n", type->name, name);
                }
            }
            for (long long item = 0; item < element.count && !element.properties.empty(); ++item) {
                copy_item(element, item);
            }
        }
        if (is_text() && (word_ < lines_.words().size() || lines_.next())) {
            lines_.refuse("the file holds more values than its header declares");
        }
        return header + "end_header\n" + body_;
    }

private:
    [[nodiscard]] bool is_text() const { return format_ == "ascii"; }

    [[nodiscard]] const Type* type_named(std::string_view name) const {
        const auto* type =
            std::ranges::find_if(types, [&](const Type& t) { return t.name == name || t.alias == name; });
        if (type == types.end()) {
            lines_.refuse(fmt::format("\"{:.40}\" is not a type of PLY", name));
        }
        return type;
    }

    void read_header_line(const std::vector<std::string_view>& words) {
        const std::string_view name = words.back();
        if (words[0] == "format" && words.size() == 3) {
            format_ = words[1];
        } else if (words[0] == "element" && words.size() == 3) {
            elements_.push_back({words[1], lines_.whole_number(words[2]), {}});
        } else if (words[0] == "property" && words.size() == 3 && !elements_.empty()) {
            const bool is_kept = elements_.back().name == "vertex" && (name == "x" || name == "y" || name == "z");
            elements_.back().properties.push_back({name, type_named(words[1]), nullptr, is_kept});
        } else if (words[0] == "property" && words.size() == 5 && !elements_.empty() &&
                   type_named(words[2])->is_whole) {
            const bool is_kept =
                elements_.back().name == "face" && name.starts_with("vertex_ind") && type_named(words[3])->is_whole;
            elements_.back().properties.push_back({name, type_named(words[3]), type_named(words[2]), is_kept});
        } else if (words[0] == "element" || words[0] == "property") {
            lines_.refuse(fmt::format("this {} is malformed", words[0]));
        }
    }

    /// Refuses an element that lacks its `kept` properties.
    long long count_of(std::string_view name, int kept, std::string_view what) const {
        const auto element = std::ranges::find(elements_, name, &Element::name);
        if (std::ranges::count(elements_, name, &Element::name) != 1 || element->count <= 0 ||
            std::ranges::count_if(element->properties, &Property::is_kept) != kept) {
            lines_.refuse(fmt::format("expected a header with at least one {}, with {}", name, what));
        }
        return element->count;
    }

    void copy_item(const Element& element, long long item) {
        const std::size_t start = body_.size();
        const auto refuse = [&](const std::string& cause) {
            throw InputError(
                fmt::format("{}: {} {} of {} {}", file_name_, element.name, item + 1, element.count, cause));
        };
        for (const Property& property : element.properties) {
            const auto copy = [&](const Type& type) {
                if (!has_next(type)) {
                    refuse("is missing: the file is cut short");
                }
                return is_text() ? copy_word(type, property.is_kept) : copy_bytes(type, property.is_kept);
            };
            const bool is_face = property.is_kept && property.count_type;
            const long long count = property.count_type ? copy(*property.count_type) : 1;
            if (is_face && (count < 3 || count > 255)) {
                refuse(fmt::format("has {} vertices; expected 3 to 255", count));
            }
            for (long long k = 0; k < count; ++k) {
                if (const long long value = copy(*property.type); is_face && (value < 0 || value >= vertices_)) {
                    refuse(fmt::format("uses vertex {}, and the file has {}, numbered from 0", value, vertices_));
                }
            }
        }
        if (is_text() && body_.size() > start) {
            body_.back() = '\n';
        }
    }

    bool has_next(const Type& type) {
        if (is_text() && word_ == lines_.words().size()) {
            word_ = 0;
            return lines_.next();
        }
        return is_text() || binary_.size() >= type.bytes;
    }

    /// Returns the value, if its type is whole.
    long long copy_word(const Type& type, bool is_kept) {
        const std::size_t word = word_++;
        const long long whole = type.is_whole ? lines_.whole_number(lines_.words()[word]) : 0;
        if (is_kept) {
            fmt::format_to(std::back_inserter(body_), "{} ", lines_.number(word));
        }
        return whole;
    }

    /// Returns the value, if its type is whole.
    long long copy_bytes(const Type& type, bool is_kept) {
        std::uint32_t value = 0;
        for (std::size_t k = 0; k < type.bytes; ++k) {
            value = value << 8 | std::uint8_t(binary_[format_ == "binary_big_endian" ? k : type.bytes - 1 - k]);
        }
        body_ += binary_.substr(0, is_kept ? type.bytes : 0);
        binary_.remove_prefix(type.bytes);
        const bool is_negative = type.is_whole && !type.name.starts_with('u') && value >> (8 * type.bytes - 1) != 0;
        return is_negative ? value - (1LL << 8 * type.bytes) : value;
    }

    const std::string& file_name_;
    WordLines lines_;
    std::size_t word_ = 0;    ///< The next one on the line.
    std::string_view binary_; ///< What is left of a binary body.
    std::string_view format_;
    std::vector<Element> elements_;
    long long vertices_ = 0;
    std::string body_;
};

} // namespace

std::string plain_ply(std::string_view bytes, const std::string& file_name) {
    return PlyFile(bytes, file_name).plain();
}

} // namespace krene::io::detail
