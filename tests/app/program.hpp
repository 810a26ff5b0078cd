#pragma once

#include <krene/core/distributed/seat.hpp>
#include <krene/tests/app/child.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <functional>
#include <thread>

namespace krene::test {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// Runs the program in a folder of its own.
class Program : public testing::Test {
protected:
    [[nodiscard]] Child start(Words arguments) const {
        arguments.insert(arguments.begin(), KRENE_PROGRAM);
        return {arguments, home.path()};
    }

    [[nodiscard]] Outcome krene(const Words& arguments) const { return start(arguments).wait(); }

    /// `arguments`, with `--set` for each override.
    static Words with(Words arguments, const Words& overrides) {
        for (const std::string& assignment : overrides) {
            arguments.insert(arguments.end(), {"--set", assignment});
        }
        return arguments;
    }

    [[nodiscard]] nlohmann::json json_in(const std::string& file) const {
        return nlohmann::json::parse(read_text(home / file));
    }

    void succeed(const Words& arguments) const {
        const Outcome outcome = krene(arguments);
        EXPECT_EQ(outcome.status, 0);
        // On a machine with one core, a test's second thread draws one line of warning.
        const bool is_crowded =
            outcome.err.starts_with("krene: warning: threads share cores") && Seat::own().cores.count() == 1;
        EXPECT_EQ(outcome.err.substr(is_crowded ? outcome.err.find('\n') + 1 : 0), "");
    }

    /// Also checks the status, and that no file changed.
    [[nodiscard]] std::string refusal(const Words& arguments) const {
        const auto before = contents_of(home.path());
        const Outcome outcome = krene(arguments);
        EXPECT_EQ(outcome.status, 2) << outcome.err;
        EXPECT_TRUE(contents_of(home.path()) == before);
        EXPECT_FALSE(fs::exists(home / "out"));
        return outcome.err;
    }

    /// All but the summary and the restarts, which depend on timings.
    [[nodiscard]] std::map<std::string, std::string> results_in(const std::string& folder) const {
        auto contents = contents_of(home / folder);
        std::erase_if(contents, [](const auto& file) {
            return file.first == "summary.json" || file.first[0] == '.' || file.first.starts_with("restart/");
        });
        return contents;
    }

    static void await(const std::function<bool()>& condition) {
        for (int tries = 0; tries < 12'000 && !condition(); ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    Scratch home;
};

} // namespace krene::test
