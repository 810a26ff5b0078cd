#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/distributed/funnel.hpp>
#include <krene/core/io/output_folder.hpp>

namespace krene::io {

/// The restarts in a folder: restart/000001.h5 onward, of which the last two stay. Further writers add
/// restart/000001-1.h5 and so on. The first file appears last and whole, so a restart that has it is complete.
class Restarts {
public:
    using Keep = std::function<void(Archive&)>;

    static constexpr const char* files = "restart/[0-9][0-9][0-9][0-9][0-9][0-9]*.h5";

    /// The funnel's ranks hold the pieces. If it has only one, every rank of the folder has the same state.
    Restarts(OutputFolder& folder, Funnel funnel) : folder_(folder), funnel_(funnel) {}

    [[nodiscard]] static bool exist_in(const std::filesystem::path& folder);

    /// Loads from the latest restart whose common values can be read, without its pieces.
    static void peek(const std::filesystem::path& folder, const Keep& keep);

    /// Loads the latest restart that is whole, and returns what was wrong with any later one. Both throw InputError if
    /// there is none.
    std::vector<std::string> load(const Keep& keep);

    void save(const Keep& keep);

private:
    OutputFolder& folder_;
    Funnel funnel_;
    int last_good_ = 0;
    int latest_ = 0;
};

/// One restart by its name, with the parts of any further writers beside it.
void save_restart(const std::filesystem::path& path, const Funnel& funnel, const Restarts::Keep& keep);
void load_restart(const std::filesystem::path& first, const Ranks& ranks, const Restarts::Keep& keep);

} // namespace krene::io
