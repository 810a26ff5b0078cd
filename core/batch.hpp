#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace krene {

/// What optimisers see of a simulation: several worlds that step in one launch, and that can step back.
///
/// Each step turns a state and its controls into the next state, whose probes can then be sampled. Step 0 has no
/// length and takes no notice of its controls: it turns the start into the state at time zero. Arrays hold one
/// world after another. A world's results are the same bits in whichever batch and slots it runs.
class Batch {
public:
    struct Parameter {
        std::string name; ///< Its key in a scene, where it has one.
        int size = 1;
        bool positive = false;
    };

    /// Bytes on the device, for all worlds together.
    struct Footprint {
        std::int64_t fixed = 0;
        std::int64_t per_state = 0;
        std::int64_t per_record = 0;
    };

    /// Where a step reads and writes. A record keeps what the step found on its way, which `reverse` needs.
    struct Slots {
        int from = 0;
        int to = 1;
        std::optional<int> record{};
    };

    Batch() = default;
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    virtual ~Batch() = default;

    [[nodiscard]] virtual int worlds() const = 0;
    [[nodiscard]] virtual int controls() const = 0; ///< Per world.
    [[nodiscard]] virtual std::vector<std::string> probe_columns() const = 0;

    /// Parameters take effect at the next `start`. An unknown name, size or range throws InputError.
    [[nodiscard]] virtual std::vector<Parameter> parameters() const = 0;
    [[nodiscard]] virtual std::vector<double> parameter(std::string_view name, int world) const = 0;
    virtual void set_parameter(std::string_view name, int world, std::span<const double> values) = 0;

    /// Makes room for states and records, losing those held. A new batch has two states and no record.
    virtual void allocate(int states, int records) = 0;
    [[nodiscard]] virtual Footprint footprint() const = 0;

    /// How many steps a whole run takes, step 0 included. Unknown if they adapt and are not frozen.
    [[nodiscard]] virtual std::optional<std::int64_t> step_count() const = 0;

    /// While frozen, runs repeat the step lengths of the last whole run. Gradients treat those as constants.
    virtual void freeze_steps(bool frozen) = 0;

    /// Writes the start into state 0, and forgets the steps taken and the gradients gathered.
    virtual void start() = 0;

    /// Takes the next step, and notes its length and controls. Throws RunError if a world blows up.
    virtual void step(Slots slots, std::span<const double> controls) = 0;
    [[nodiscard]] virtual bool finished() const = 0;

    /// After the last `step`. With adaptive steps a world may finish early: its time then stands still, and its
    /// probes no longer count.
    [[nodiscard]] virtual std::vector<double> times() const = 0;
    [[nodiscard]] virtual std::vector<double> sample_probes() = 0;

    /// Takes an earlier step of this run again, bit for bit.
    virtual void replay(std::int64_t step, Slots slots) = 0;

    /// Steps back, from the last step down to 0. The slots must still hold what `step` or `replay` left in them,
    /// record included. Takes the loss's direct derivative by the probes after this step, and returns its whole
    /// derivative by the step's controls. Throws InputError with the name of a pass that has no adjoint.
    virtual std::vector<double> reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) = 0;

    /// The loss's derivative by a parameter, once step 0 has been reversed.
    [[nodiscard]] virtual std::vector<double> gradient(std::string_view name, int world) const = 0;
};

} // namespace krene
