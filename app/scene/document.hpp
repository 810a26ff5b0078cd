#pragma once

#include <krene/core/error.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace krene::app {

/// A scene's TOML after its overrides, and where each key came from. Keys are paths such as "fluid[1].box".
class Document {
public:
    struct Tree; ///< In tree.hpp, which keeps toml++ out of this header.

    /// Each override is "KEY=VALUE". Throws InputError, with the place, for bad syntax.
    Document(const std::string& text, std::string file_name, const std::vector<std::string>& overrides = {});
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document();

    [[nodiscard]] const Tree& tree() const { return *tree_; }

    /// The same error, led by the file and line of its key or by the override that set it.
    [[nodiscard]] InputError locate(const InputError& error) const;

    /// Does `work`, and locates any InputError that it throws.
    template <class Work>
    auto locating(const Work& work) const {
        try {
            return work();
        } catch (const InputError& error) {
            throw locate(error);
        }
    }

    /// Where the file `name`, given at `key`, is: beside the scene, or in the working directory for an override.
    [[nodiscard]] std::filesystem::path resolve(const std::string& key, const std::string& name) const;

private:
    struct Override {
        std::string key;
        std::string argument;
    };

    std::string file_name_;
    std::unique_ptr<Tree> tree_;
    std::map<std::string, unsigned> lines_;
    std::vector<Override> overrides_;
};

enum class Encoding { text, any };

/// The bytes of a file. Throws InputError, which calls it a `kind` such as "scene", for what cannot be one.
std::string read_file(const std::filesystem::path& path, std::string_view kind, std::size_t max_mebibytes,
                      Encoding encoding = Encoding::text);

inline std::string read_scene_file(const std::filesystem::path& path) {
    return read_file(path, "scene", 16);
}

inline std::string member_key(const std::string& table, std::string_view name) {
    return (table.empty() ? table : table + ".") + std::string(name);
}

inline std::string element_key(const std::string& array, std::size_t index) {
    return array + "[" + std::to_string(index) + "]";
}

} // namespace krene::app
