#pragma once

// What a study sets out to time and what it finds, as study.json holds them.

#include <krene/app/phase_spread.hpp>
#include <krene/app/study/answer.hpp>
#include <krene/core/ceilings.hpp>

#include <map>
#include <optional>

namespace krene::app::study {

/// What two studies must share for their times to be compared.
struct Workload {
    static constexpr int warm_up = 5; ///< The steps before the timed ones. They give the answer.

    std::string title;
    std::string scene;  ///< With every default filled in.
    std::string inputs; ///< As in an Identity.
    int develop = 0;
    int steps = 0;

    /// In words. Empty if nothing differs.
    [[nodiscard]] std::string changes_in(const Workload& other) const;
};

/// One way to run it.
struct Case {
    std::int64_t size = 0; ///< The particles that were asked for.
    std::string precision;
    std::string neighbors;
    int ranks = 1;
    int threads = 1;

    [[nodiscard]] std::string variant() const { return precision + ", " + neighbors; }
    bool operator==(const Case&) const = default;
};

/// Cases that differ in their number of threads or of ranks.
struct Scaling {
    bool is_weak = false;
    bool is_over_ranks = false;
    std::vector<Case> cases;

    [[nodiscard]] int workers(const Case& of) const { return is_over_ranks ? of.ranks : of.threads; }
};

/// The numbers ascend. Scaling takes the first precision and the first structure, and ends at the largest size.
struct Sweep {
    std::vector<std::int64_t> sizes;
    std::vector<std::string> precisions;
    std::vector<std::string> neighbors;
    std::vector<int> threads;
    std::vector<int> ranks;
    int rank_threads = 1;
    int repeats = 1;

    /// Every precision with every structure, on one rank with the most threads.
    [[nodiscard]] std::vector<Case> variants(std::int64_t size) const;
    [[nodiscard]] std::vector<Scaling> scalings() const;

    /// Each once.
    [[nodiscard]] std::vector<Case> cases() const;
};

struct Build {
    std::string version;
    std::string commit;
    std::string backend;
    std::string kokkos;
    std::string compiler;

    static Build own();
    bool operator==(const Build&) const = default;
};

struct Machine {
    std::string host;
    std::string system;
    std::string processor;
    std::string device; ///< The GPU, or empty.
    int threads = 0;
    int lanes = 0;
    std::int64_t memory_bytes = 0;
    Ceilings ceilings;
};

struct Trial {
    std::int64_t particles = 0;
    std::vector<double> step_seconds;  ///< By repeat.
    std::vector<PhaseSpread> phases;   ///< Of a step.
    std::map<std::string, Cost> costs; ///< By pass, for one of the sweep's `variants`.
    Answer answer;
    std::string warning;
};

/// One process, or one launch of several. It is waiting until it has a finding or a failure.
struct Job {
    enum class Kind : std::uint8_t { machine, state, trial };

    Kind kind = Kind::trial;
    Case setting;
    std::string failure{};
    std::optional<Machine> machine{};
    std::optional<Answer> opening{}; ///< Of a state's first steps, before chaos sets two machines apart.
    std::optional<Trial> trial{};

    [[nodiscard]] std::string name() const;
    [[nodiscard]] bool is_done() const { return machine || opening || trial; }
};

struct Study {
    std::string name; ///< Of the machine. Empty unless it was given.
    Workload workload;
    Sweep sweep;
    Build build;
    std::vector<Job> jobs; ///< In an order that they can run in.

    [[nodiscard]] std::string label() const;

    /// Null unless that job is done.
    [[nodiscard]] const Machine* machine() const;
    [[nodiscard]] const Answer* opening(std::int64_t size) const;
    [[nodiscard]] const Trial* trial(const Case& setting) const;
};

} // namespace krene::app::study
