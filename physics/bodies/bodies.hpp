#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/frame.hpp>
#include <krene/core/parameters.hpp>
#include <krene/core/touch.hpp>
#include <krene/physics/bodies/dynamics.hpp>
#include <krene/physics/bodies/pose.hpp>
#include <krene/physics/particles/stage.hpp>

namespace krene {

/// The rigid bodies of one world, on the host: their states, their probes, and the adjoints of both.
template <int D>
class Bodies {
public:
    using Slots = Batch::Slots;
    using Load = Wrench<double, D>;

    /// `obstacles` can be evaluated on the host.
    Bodies(const Stage& stage, const std::vector<Body>& bodies, std::vector<Solid<double, 3>> obstacles);
    Bodies(const Bodies&) = delete;
    Bodies& operator=(const Bodies&) = delete;
    ~Bodies() = default;

    /// body[k].velocity, and body[k].density or body[k].stroke.
    void declare(Parameters& parameters) const;

    [[nodiscard]] int size() const { return static_cast<int>(rigids_.size()); }
    [[nodiscard]] const std::vector<Rigid>& rigids() const { return rigids_; }
    void allocate(int states) { states_.assign(states, {}); }

    /// Writes state 0, and forgets the gradients. The parameters include "gravity".
    void start(const Parameters& parameters);

    /// Moves the bodies under the loads of the last step, over a step that ends at `time`. Throws RunError if one's
    /// state is no longer finite.
    void advance(Slots slots, double time, double step);
    [[nodiscard]] const std::vector<BodyMove<double, D>>& moves() const { return moves_; }

    /// For the next step. A body on a path takes its path along. Throws InputError if there is no such body.
    void push(const Touch::Push& hand);

    /// Adds to what the fluid exerts over the present step. The moment is about the body's center in `moves`.
    void add_load(int body, const Load& load, double touching_mass = 0);

    /// Every rank moves all the bodies alike, under the sum of their loads.
    void sum_loads();
    void keep(Archive& archive, int state);

    /// Only the columns of the force, torque and center probes are touched.
    void sample(std::span<double> values) const;

    /// Only the first rank draws the bodies.
    void snapshot(Frame& frame) const;

    /// A step is reversed in this order, after `advance`: the probes, then the kernels, which take `by_load` and add to
    /// `by_move`, and then the bodies' motion.
    void reverse_probes(std::span<const double> by_values);
    [[nodiscard]] Load by_load(int body) const;
    [[nodiscard]] BodyMove<double, D>& by_move(int body) { return by_moves_[body]; }
    void reverse_motion();

    /// What the bodies add to the derivative by a parameter, once step 0 has been reversed.
    void add_gradient(std::string_view name, std::span<double> gradient) const;

private:
    struct State {
        std::vector<BodyState<double>> bodies;
        std::vector<double> touching;
    };

    using Member = Vec<double, 3> BodyState<double>::*;

    /// A probe reads consecutive components of one member.
    struct Gauge {
        int column;
        int body;
        Member member;
        int first;
        int count;
    };

    template <class T>
    [[nodiscard]] std::vector<BodyMove<T, D>> move(std::vector<BodyState<T>>& states,
                                                   const std::vector<BodyKnobs<T>>& knobs) const;

    Ranks ranks_;
    Triple origin_;
    std::vector<Rigid> rigids_;
    std::vector<Solid<double, 3>> obstacles_;
    Enclosure<double, 3> room_;
    std::vector<Gauge> gauges_;
    std::vector<BodyKnobs<double>> knobs_;
    std::vector<State> states_;

    std::optional<Touch::Push> push_;
    Slots slots_;
    double time_ = 0;
    double step_ = 0;
    std::vector<BodyMove<double, D>> moves_;

    std::vector<BodyState<double>> by_states_;
    std::vector<BodyMove<double, D>> by_moves_;
    std::vector<BodyKnobs<double>> by_knobs_;
};

} // namespace krene
