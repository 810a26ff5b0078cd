#pragma once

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
    const InputFile& read(const std::filesystem::path& path, std::string_view kind);

    [[nodiscard]] const std::vector<InputFile>& files() const { return files_; }

private:
    std::vector<InputFile> files_;
};

} // namespace krene::app
