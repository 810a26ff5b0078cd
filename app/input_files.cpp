#include <krene/app/input_files.hpp>

#include <krene/app/scene/document.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace krene::app {
namespace {

/// Without what means something in a pattern, a path or the folder's ledger.
std::string plain_name(const std::filesystem::path& path) {
    std::string name = path.filename().string();
    const std::size_t extension = name.rfind('.');
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i != extension && name[i] != '-' && std::isalnum(static_cast<unsigned char>(name[i])) == 0) {
            name[i] = '_';
        }
    }
    return name;
}

} // namespace

const InputFile& InputFiles::read(const std::filesystem::path& path, std::string_view kind, Encoding encoding) {
    if (const auto known = std::ranges::find(files_, path.string(), &InputFile::origin); known != files_.end()) {
        return *known;
    }
    std::string copy = "inputs/" + plain_name(path);
    for (int number = 2; std::ranges::count(files_, copy, &InputFile::copy) > 0; ++number) {
        copy = fmt::format("inputs/{}-{}", number, plain_name(path));
    }
    constexpr std::size_t max_mebibytes = 1024;
    return files_.emplace_back(InputFile{path.string(), copy, read_file(path, kind, max_mebibytes, encoding)});
}

} // namespace krene::app
