#include <krene/app/task.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::app {
namespace {

[[noreturn]] void refuse_to_resume(const Options& options, const std::string& work) {
    throw InputError(fmt::format("{} holds no {} to resume", options.out.string(), work));
}

std::optional<Identity> identity_to_resume(const Options& options, const std::string& work) {
    std::optional<Identity> saved;
    options.ranks.together([&] {
        if (std::error_code ignored; options.resume && !std::filesystem::is_directory(options.out, ignored)) {
            refuse_to_resume(options, work);
        }
        if (options.out.empty() || options.overwrite || !io::Restarts::exist_in(options.out)) {
            return;
        }
        if (!options.resume) {
            refuse_to_replace(options.out);
        }
        io::Restarts::peek(options.out, [&](Archive& archive) { saved.emplace().keep(archive); });
        if (saved->work != work) {
            throw InputError(
                fmt::format("{} holds a {}, and no {} to resume", options.out.string(), saved->work, work));
        }
    });
    return saved;
}

Document open_scene_after(const std::optional<Identity>& saved, Options options) {
    if (saved) {
        std::ranges::copy(saved->defaults_for(open_scene(options)), std::back_inserter(options.overrides));
    }
    return open_scene(options);
}

} // namespace

Task::Task(const Options& options, std::string work, Ranks sharers)
    : options_(options), work_(std::move(work)), saved_(identity_to_resume(options, work_)),
      document_(open_scene_after(saved_, options)), simulation_(introduce(document_, options, sharers)) {
    if (const std::string changes = saved_ ? saved_->changes_in(Identity::of(work_, simulation_)) : "";
        !changes.empty()) {
        throw InputError("cannot resume, because the scene has changed: " + changes);
    }
}

io::OutputFolder& Task::open_folder(const std::vector<std::string>& files, Ranks ranks) {
    const std::string path = ranks.is_first() ? chosen_folder(options_).string() : "";
    folder_.emplace(ranks.concatenate(path), with_common_files(files, simulation_),
                    options_.overwrite || options_.resume, ranks);

    // Work that died before its first restart starts again, as does work in an empty folder. Nothing else is replaced.
    const auto is_loss = [](const std::string& name) { return name != summary_name && !name.starts_with("restart/"); };
    if (ranks.any(options_.resume && !saved_ && std::ranges::any_of(folder_->earlier_results(), is_loss))) {
        refuse_to_resume(options_, work_);
    }
    restarter_.emplace(work_, simulation_, options_, *folder_);
    return *folder_;
}

void Task::conclude(const Report& report) const {
    throw_unless_complete(report, folder_->path());
}

} // namespace krene::app
