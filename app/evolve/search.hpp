#pragma once

#include <krene/app/simulation.hpp>
#include <krene/core/io/output_folder.hpp>

#include <nlohmann/json_fwd.hpp>

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace krene::app {

inline constexpr const char* best_name = "best.json";

/// What `krene evolve` sees of a method.
class Search {
public:
    Search() = default;
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    virtual ~Search() = default;

    virtual void print_plan() const = 0;

    /// The names that `write` and `conclude` use, as OutputFolder wants them.
    [[nodiscard]] virtual std::vector<std::string> files() const = 0;

    /// The last one that is complete. A start that is judged counts as number 0, and before it comes -1.
    [[nodiscard]] virtual int generation() const = 0;
    [[nodiscard]] virtual bool finished() const = 0;

    /// For the progress line, such as "best 3.2 m".
    [[nodiscard]] virtual std::string status() const = 0;

    /// Completes a generation, or throws and stays as it was. `folder` holds the saved scene.
    virtual void advance(const std::filesystem::path& folder) = 0;

    /// All that it needs to go on to the same bits. Loading throws InputError for a state that does not fit.
    virtual void keep(Archive& archive) = 0;

    /// Writes what has been found so far.
    virtual void write(io::OutputFolder& folder) const = 0;

    /// After the last generation. Throws RunError if nothing was found.
    virtual void conclude(io::OutputFolder& folder) = 0;

    /// For summary.json.
    [[nodiscard]] virtual nlohmann::ordered_json results() const = 0;
    virtual void print_outcome(const std::filesystem::path& folder) const = 0;
};

// `simulation` outlives the search. These throw InputError, with the key, for a scene that they cannot search.
// The ranks share the rollouts, and each knows all that is found.

std::unique_ptr<Search> make_gait_search(const Simulation& simulation, Ranks ranks);
std::unique_ptr<Search> make_parameter_search(const Simulation& simulation, const std::atomic<bool>& stop, Ranks ranks);

} // namespace krene::app
