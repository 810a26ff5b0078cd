#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/distributed/traffic.hpp>
#include <krene/core/frame.hpp>
#include <krene/core/touch.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace krene {

/// What a pass has to do, however it is run. The search for neighbours is no part of it.
struct Cost {
    std::int64_t pairs = 0;          ///< Each counts from both ends, and an item in its own cloud pairs with itself.
    std::int64_t operations = 0;     ///< Sums, products, quotients and roots.
    std::int64_t bytes = 0;          ///< The items' own records, read and written once.
    std::int64_t gathered_bytes = 0; ///< Their neighbours' records, which mostly come from a cache.
};

struct PhaseTime {
    std::string name;
    double seconds = 0;
    Cost cost{}; ///< Of the last step that was counted.
};

/// What tools see of a simulation. If several ranks share it, all make the same calls and get the same answers, but
/// each one's frames hold only its own part.
class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    /// Takes one step toward the time `target`. Adaptive steps shorten evenly so that the last one ends on it.
    /// Throws RunError, with the step and the likely cause, if the state is no longer physical.
    virtual void step(double target) = 0;

    /// Whether no further step brings the model closer to `target`. Fixed steps stop within half a step of it.
    [[nodiscard]] virtual bool reached(double target) const = 0;

    [[nodiscard]] virtual double time() const = 0;
    [[nodiscard]] virtual std::int64_t steps() const = 0;
    [[nodiscard]] virtual std::int64_t particles() const = 0;

    /// One name per value of `sample_probes`. A vector probe has one per axis: "name.x", "name.y".
    [[nodiscard]] virtual std::vector<std::string> probe_columns() const = 0;
    [[nodiscard]] virtual std::vector<double> sample_probes() = 0;

    /// What a controller may set. The values hold until they are set again, and start at zero.
    [[nodiscard]] virtual int controls() const { return 0; }
    virtual void set_controls(std::span<const double> /*values*/) {}

    /// Acts on the next step. Only a model on one rank may be touched.
    virtual void touch(const Touch& /*hand*/) {}

    /// Copies the present state into `frame`, reusing its storage.
    virtual void snapshot(Frame& frame) = 0;

    /// The same for a model that writes several series, of which `snapshot` fills number 0. Each has its own frame.
    virtual void snapshot_series(int /*series*/, Frame& frame) { snapshot(frame); }

    /// Saves its state, or loads one into a model of the same definition, which then goes on to the same bits. One
    /// with other coefficients, another step or another precision goes on from the same time and motion.
    virtual void keep(Archive& archive) = 0;

    [[nodiscard]] virtual std::vector<PhaseTime> phase_times() const = 0;

    /// Whether steps also count what each pass costs on this rank, which makes them many times slower.
    virtual void count_costs(bool /*counts*/) {}

    [[nodiscard]] virtual Traffic traffic() const { return {}; }
};

} // namespace krene
