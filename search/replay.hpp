#pragma once

#include <krene/core/model.hpp>
#include <krene/search/creature.hpp>

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace krene::search {

/// A creature at one time.
struct Posture {
    using Vector = std::array<double, 2>;

    Vector center{};
    Vector velocity{};
    double angular_momentum = 0; ///< About the centre of mass.
    double clearance = 0;
    double fitness = 0; ///< So far.
    int pair = -1;      ///< Whose response is under way.
    std::vector<double> angles{};
    std::vector<Vector> points{};
    std::vector<double> forces{}; ///< Normal to the ground, on each point, in the last step.
};

/// One genome, a step at a time, to the same bits as in its population. Series 0 is the rods, and 1 the ground.
class Replay : public Model {
public:
    [[nodiscard]] virtual const Posture& posture() const = 0;

    /// In one launch.
    virtual void take_steps(std::int64_t count) = 0;
};

std::unique_ptr<Replay> make_replay(const Creature& creature, const Genome& genome);

/// What it holds on the device.
std::int64_t replay_bytes(const Creature& creature);

/// The names of a replay's probes: the columns of a vector end in ".x" and ".y".
std::vector<std::string> probe_columns(const Creature& creature);

/// The fitness of each genome, from one launch.
std::vector<double> fitness_of(const Creature& creature, std::span<const Genome> genomes);

} // namespace krene::search
