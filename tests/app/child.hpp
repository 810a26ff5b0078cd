#pragma once

#include <krene/tests/core/io/files.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace krene::test {

struct Outcome {
    int status = 0; ///< The exit status, or minus the signal that killed it.
    std::string out;
    std::string err;
};

/// A program that runs in `folder`, and is killed if nobody waits for it.
class Child {
public:
    Child(std::vector<std::string> command, const fs::path& folder) {
        std::vector<char*> argv(command.size() + 1, nullptr);
        for (std::size_t i = 0; i < command.size(); ++i) {
            argv[i] = command[i].data();
        }
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (logs_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (logs_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
        const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) {
            throw std::system_error(error, std::generic_category(), command[0]);
        }
    }

    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        if (id_ != 0 && kill(id_, SIGKILL) == 0) {
            waitpid(id_, nullptr, 0);
        }
    }

    /// Its standard output so far.
    [[nodiscard]] std::string out() const { return read_text(logs_ / "out"); }

    Outcome wait() {
        int status = 0;
        waitpid(std::exchange(id_, 0), &status, 0);
        return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                .out = out(),
                .err = read_text(logs_ / "err")};
    }

    Outcome stop(int signal) {
        kill(id_, signal);
        return wait();
    }

private:
    Scratch logs_;
    pid_t id_ = 0;
};

} // namespace krene::test
