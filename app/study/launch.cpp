#include <krene/app/study/launch.hpp>

#include <krene/app/process.hpp>
#include <krene/app/study/files.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

namespace krene::app::study {
namespace {

namespace fs = std::filesystem;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string shell_word(const std::string& text) {
    return fmt::format("'{}'", replaced(text, "'", R"('\'')"));
}

std::string launcher_of(const Case& setting, const StudyOptions& options) {
    const std::string usual = options.slurm       ? "srun -n {ranks} -c {threads}"
                              : setting.ranks > 1 ? "mpiexec --bind-to none -n {ranks}"
                                                  : "";
    const std::string launcher = options.launcher.empty() ? usual : options.launcher;
    return replaced(replaced(launcher, "{ranks}", std::to_string(setting.ranks)), "{threads}",
                    std::to_string(setting.threads));
}

/// Also claims the files that the job will write, and deletes those of an earlier try.
void write_script(const std::string& name, const Case& setting, const StudyOptions& options, io::OutputFolder& folder) {
    std::string script = "#!/bin/sh\n";
    if (options.slurm) {
        script += fmt::format("#SBATCH --job-name=krene-{}\n#SBATCH --ntasks={}\n#SBATCH --cpus-per-task={}\n"
                              "#SBATCH --exclusive\n#SBATCH --output={}\n{}",
                              name, setting.ranks, setting.threads, job_file(name, "log"),
                              platform().device.empty() ? "" : "#SBATCH --gpus-per-task=1\n");
    }
    script += fmt::format(R"(exec env {} {} study --job {} --out "${{1:-.}}" --kokkos-num-threads={})",
                          launcher_of(setting, options), shell_word(program_path().string()), name, setting.threads);
    for (const std::string& flag : options.flags) {
        script += flag.find("threads=") == std::string::npos ? fmt::format(" {}", shell_word(flag)) : "";
    }
    folder.write(job_file(name, "sh"), script + "\n");
    fs::remove(folder.claim(job_file(name, "log")));
    fs::remove(folder.claim(job_file(name, "json")));
}

pid_t spawn(std::string script, std::string folder, const fs::path& log) {
    std::string shell = "/bin/sh";
    const std::array<char*, 4> arguments{shell.data(), script.data(), folder.data(), nullptr};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0666);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    unpin_thread();
    pid_t child = 0;
    const int error = posix_spawn(&child, shell.c_str(), &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw RunError("cannot start " + script + ": " + std::generic_category().message(error));
    }
    return child;
}

} // namespace

void run_job(const Job& job, const StudyOptions& options, io::OutputFolder& folder, const std::atomic<bool>& stop) {
    using namespace std::chrono_literals;
    write_script(job.name(), job.setting, options, folder);
    const fs::path home = fs::absolute(folder.path());
    const fs::path log = home / job_file(job.name(), "log");
    const pid_t child = spawn(home / job_file(job.name(), "sh"), home, log);
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (stop) {
            kill(child, SIGTERM);
            waitpid(child, &status, 0);
            break;
        }
        std::this_thread::sleep_for(20ms);
    }
    if (WIFSIGNALED(status)) {
        std::ofstream(log, std::ios::app) << "krene: ended by signal " << WTERMSIG(status) << '\n';
    }
}

void write_slurm_jobs(const std::vector<Job*>& jobs, const StudyOptions& options, io::OutputFolder& folder) {
    std::string script =
        "#!/bin/sh\n# Usage: sh submit.sh [OPTION...], with those of sbatch, such as --account and --time.\n"
        "set -e\ncd \"$(dirname \"$0\")\"\nall=\n";
    std::int64_t developed = 0;
    for (const Job* const each : jobs) {
        const Job& job = *each;
        write_script(job.name(), job.setting, options, folder);
        const bool waits = job.kind == Job::Kind::trial && job.setting.size == developed;
        script += fmt::format("id=$(sbatch --parsable \"$@\"{} {}); all=$all:${{id%;*}}{}\n",
                              waits ? " --dependency=afterany:$state" : "", job_file(job.name(), "sh"),
                              job.kind == Job::Kind::state ? "; state=${id%;*}" : "");
        developed = job.kind == Job::Kind::state ? job.setting.size : developed;
    }
    write_script(report_job, {}, options, folder);
    script += fmt::format("sbatch \"$@\" --dependency=afterany$all {}\n", job_file(report_job, "sh"));
    folder.write(submit_name, script);
}

} // namespace krene::app::study
