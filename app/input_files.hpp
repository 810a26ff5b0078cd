#pragma once

#include <krene/app/scene/document.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace krene::app {

struct InputFile {
    std::string origin; ///< The path that it was read from.
    std::string copy;   ///< Its name in the output folder.
    std::string text;
};

/// The files that a command reads beside its scene. They are read once, so a copy is exactly what was used.
class InputFiles {
public:
    /// Valid until the next call. Throws InputError, which calls the file a `kind`.
    const InputFile& read(const std::filesystem::path& path, std::string_view kind, Encoding encoding = Encoding::text);

    /// Has `parser` read the file `name`, which the scene gives at `key`, and changes `name` to that of its copy.
    template <class Parser>
    auto parse(const Document& document, const std::string& key, std::string& name, std::string_view kind,
               const Parser& parser, Encoding encoding = Encoding::text) {
        if (name.empty()) {
            throw InputError(key, "is empty");
        }
        try {
            const InputFile& file = read(document.resolve(key, name), kind, encoding);
            name = file.copy;
            return parser(file);
        } catch (const InputError& error) {
            throw InputError(key, error.what());
        }
    }

    [[nodiscard]] const std::vector<InputFile>& files() const { return files_; }

private:
    std::vector<InputFile> files_;
};

} // namespace krene::app
