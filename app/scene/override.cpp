#include <krene/app/scene/tree.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <sstream>

namespace krene::app {
namespace {

std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// "fluid[0].box" and "fluid.0.box" both give fluid, 0, box.
std::vector<std::string> split_key(std::string key) {
    std::erase(key, ']');
    std::ranges::replace(key, '[', '.');
    std::vector<std::string> parts;
    std::istringstream stream(key + ".");
    for (std::string part; std::getline(stream, part, '.');) {
        parts.push_back(part);
    }
    return parts;
}

std::optional<std::size_t> as_index(const std::string& part) {
    std::size_t index = 0;
    const char* end = part.c_str() + part.size();
    const auto [stop, error] = std::from_chars(part.c_str(), end, index);
    return stop == end && error == std::errc{} ? std::optional(index) : std::nullopt;
}

/// A table whose one member, "value", is the TOML in `text`, or the text itself if it is a bare word or a path.
toml::table parse_value(const std::string& text) {
    try {
        toml::table parsed = toml::parse("value = " + text);
        if (parsed.size() != 1) {
            throw InputError("expected one value");
        }
        return parsed;
    } catch (const toml::parse_error& error) {
        if (text.find_first_of("[{\"'") == 0) {
            throw InputError(std::string(error.description()));
        }
        return parse_value("'''" + text + "'''");
    }
}

/// Sets the member of `parent` that `parts` names, creating what is absent. `key` is that of `parent`.
std::string assign(toml::node& parent, const std::string& key, std::span<const std::string> parts,
                   const toml::node& value) {
    const std::string& part = parts.front();
    const auto rest = parts.subspan(1);
    const toml::table no_members;
    const toml::array no_elements;
    const toml::node* blank = &no_members;
    if (!rest.empty() && as_index(rest.front())) {
        blank = &no_elements;
    }

    if (auto* table = parent.as_table()) {
        std::string member = member_key(key, part);
        if (!rest.empty()) {
            return assign(table->insert(part, *blank).first->second, member, rest, value);
        }
        table->insert_or_assign(part, value);
        return member;
    }

    auto* array = parent.as_array();
    const auto index = as_index(part);
    if (array == nullptr) {
        throw InputError(key + " is a value, not a table or an array");
    }
    if (!index) {
        throw InputError(fmt::format("{0} is an array; name one entry, as in {0}[0]", key));
    }
    if (*index > array->size()) {
        throw InputError(fmt::format("{} has {} entries, counted from 0", key, array->size()));
    }
    if (*index == array->size()) {
        array->push_back(*blank);
    }
    if (!rest.empty()) {
        return assign((*array)[*index], element_key(key, *index), rest, value);
    }
    array->replace(array->cbegin() + static_cast<std::ptrdiff_t>(*index), value);
    return element_key(key, *index);
}

} // namespace

std::string apply_override(toml::table& root, const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const auto parts = split_key(trimmed(assignment.substr(0, equals)));
    const std::string value = equals == std::string::npos ? "" : trimmed(assignment.substr(equals + 1));
    if (value.empty() || std::ranges::any_of(parts, &std::string::empty)) {
        throw InputError("expected KEY=VALUE, as in --set time.end=2");
    }
    return assign(root, "", parts, parse_value(value).at("value"));
}

} // namespace krene::app
