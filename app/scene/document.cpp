#include <krene/app/scene/document.hpp>

#include <krene/app/scene/tree.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace krene::app {
namespace {

void note_lines(const toml::node& node, const std::string& key, std::map<std::string, unsigned>& lines) {
    if (!key.empty()) {
        lines.emplace(key, node.source().begin.line);
    }
    if (const auto* table = node.as_table()) {
        for (const auto& [name, member] : *table) {
            note_lines(member, member_key(key, name.str()), lines);
        }
    }
    if (const auto* array = node.as_array()) {
        for (std::size_t i = 0; i < array->size(); ++i) {
            note_lines((*array)[i], element_key(key, i), lines);
        }
    }
}

/// Empty for a key at the top.
std::string parent_key(const std::string& key) {
    const std::size_t last = key.find_last_of(".[");
    return key.substr(0, last == std::string::npos ? 0 : last);
}

bool is_within(const std::string& key, const std::string& outer) {
    return key == outer || key.starts_with(outer + ".") || key.starts_with(outer + "[");
}

} // namespace

Document::Document(const std::string& text, std::string file_name, const std::vector<std::string>& overrides)
    : file_name_(std::move(file_name)), tree_(std::make_unique<Tree>()) {
    try {
        tree_->root = toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}", file_name_, error.source().begin.line, error.description()));
    }
    if (tree_->root.empty()) {
        throw InputError(file_name_ + ": the scene is empty");
    }
    note_lines(tree_->root, "", lines_);

    for (const std::string& assignment : overrides) {
        const std::string argument = "--set " + assignment;
        try {
            overrides_.push_back({.key = apply_override(tree_->root, assignment), .argument = argument});
        } catch (const InputError& error) {
            throw InputError(argument + ": " + error.what());
        }
    }
}

Document::~Document() = default;

InputError Document::locate(const InputError& error) const {
    // A key that was not given is blamed on the nearest table that was.
    for (std::string key = error.key(); !key.empty(); key = parent_key(key)) {
        const auto line = lines_.find(key);
        std::string place = line == lines_.end() ? "" : fmt::format("{}:{}", file_name_, line->second);
        for (const Override& given : overrides_) {
            if (is_within(key, given.key)) {
                place = given.argument;
            } else if (is_within(given.key, key) && (key == error.key() || place.empty())) {
                place += (place.empty() ? "" : " with ") + given.argument;
            }
        }
        if (!place.empty()) {
            return InputError(place + ": " + error.what());
        }
    }
    return InputError(file_name_ + ": " + error.what());
}

std::filesystem::path Document::resolve(const std::string& key, const std::string& name) const {
    const bool is_override =
        std::ranges::any_of(overrides_, [&](const auto& given) { return is_within(key, given.key); });
    return (is_override ? "" : std::filesystem::path(file_name_).parent_path()) / name;
}

std::string read_file(const std::filesystem::path& path, std::string_view kind, std::size_t max_mebibytes,
                      Encoding encoding) {
    const auto refusal = [&](std::string_view cause) {
        return InputError(fmt::format("{}: {}", path.string(), cause));
    };

    // In pieces, because a pipe has no size to ask for.
    std::ifstream stream(path, std::ios::binary);
    std::string text;
    for (std::array<char, 1 << 16> piece{}; stream && text.size() <= max_mebibytes << 20;) {
        stream.read(piece.data(), piece.size());
        text.append(piece.data(), stream.gcount());
    }
    if (stream.good()) {
        throw refusal(fmt::format("too large for a {} (over {} MiB)", kind, max_mebibytes));
    }
    if (!stream.eof()) {
        throw refusal(fmt::format("cannot read the {}: {}", kind, std::strerror(errno)));
    }
    if (encoding == Encoding::text && text.find('\0') != std::string::npos) {
        throw refusal(fmt::format("this is UTF-16 or a binary file; save the {} as UTF-8 text", kind));
    }
    return text;
}

} // namespace krene::app
