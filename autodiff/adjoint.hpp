#pragma once

#include <krene/autodiff/by_duals.hpp>
#include <krene/autodiff/pair_adjoint.hpp>
#include <krene/core/error.hpp>

namespace krene {

namespace detail {

/// A function or term that cannot run on a differentiating scalar declares `differentiable = false`.
template <class Function>
concept Differentiable = !requires { requires !Function::differentiable; };

/// A pass's function that is long, or that branches, declares `by_duals = true`, and then needs no tape.
template <class Function>
concept ByDuals = requires { requires Function::by_duals; };

template <class Input>
inline constexpr bool is_sum = requires(Input input) { input.term; };

template <class Input>
inline constexpr bool has_adjoint = true;

template <class Input>
    requires is_sum<Input>
inline constexpr bool has_adjoint<Input> = Differentiable<decltype(Input::term)>;

template <class Items, class Coefficients, class Self, class Out, class Finish, class... Input>
inline constexpr bool has_adjoint<Pass<Items, Coefficients, Self, Out, Finish, Input...>> =
    Differentiable<Finish> && (... && has_adjoint<Input>);

/// How many reals the adjoints of a pass's sums take, up to some input.
template <class PassType, class Input>
KRENE_INLINE std::size_t seed_reals(const PassType& pass, const Input& /*input*/) {
    if constexpr (is_sum<Input>) {
        return static_cast<std::size_t>(pass.cloud.extent.total()) *
               field_count<typename SumTypes<PassType, Input>::Seed>;
    } else {
        return 0;
    }
}

/// The adjoint of a pass's `finish`. It leaves the adjoint of each sum in `seeds`, one array after another.
template <class PassType>
struct GainOfFinish {
    using Real = typename PassType::Real;
    using T = Lanes<Real>;

    PassType pass;
    Real* seeds;

    template <class Input, class Coefficients, class Self>
    [[nodiscard]] KRENE_INLINE auto value(const Input& input, const Block<Real>& block,
                                          const Coefficients& coefficients, const Self& item) const {
        if constexpr (requires { *input.kept; }) {
            using Sum = typename SumTypes<PassType, Input>::Sum;
            const auto* kept = reinterpret_cast<const WithScalar<Sum, Real>*>(input.kept);
            return pass.cloud_of(input).extent.per_world > 0 ? block.load(kept) : zero<Sum>();
        } else {
            return pass.evaluate(input, block, coefficients, item);
        }
    }

    template <class Input, class Gain>
    KRENE_INLINE void hand_on(const Input& input, const Block<Real>& block, const Gain& gain, Real*& next_seeds) const {
        if constexpr (is_sum<Input>) {
            using Seed = typename SumTypes<PassType, Input>::Seed;
            const auto padded = joined(to_fields(gain), Vec<T, 4>::filled(0));
            if (pass.cloud_of(input).extent.per_world > 0) {
                block.store(reinterpret_cast<Seed*>(next_seeds), vec<T, field_count<Seed>>(padded));
            }
            next_seeds += seed_reals(pass, input);
        } else {
            add_to(block, input.field.shadow, gain);
        }
    }

    template <class Gain>
    KRENE_INLINE void add_to_self(const Block<Real>& block, const Gain& gain) const {
        if (pass.order == nullptr || pass.self.shadow == nullptr) {
            return add_to(block, pass.self.shadow, gain);
        }
        // The order is a permutation, so no two items write to one place.
        WithScalar<Gain, Real> sums[lane_count<Real>];
        const auto before = to_fields(pass.load_self(block, pass.self.shadow));
        Block<Real>{0, 0, 0, block.count}.store(sums, from_fields<Gain>(before + to_fields(gain)));
        for (int lane = 0; lane < block.count; ++lane) {
            pass.self.shadow[pass.order[block.first + lane]] = sums[lane];
        }
    }

    KRENE_FLATTEN void operator()(const Block<Real>& block) const {
        const auto coefficients = convert<T>(pass.coefficients.values[block.world]);
        const auto item = pass.load_self(block, pass.self.values);
        const auto by_out = block.load(pass.out.shadow);
        block.store(pass.out.shadow, zero<std::remove_const_t<decltype(by_out)>>());

        pass.inputs.apply([&](const auto&... input) {
            const auto receive = [&](const auto& by_shared, const auto& by_self, const auto&... by_input) {
                [[maybe_unused]] Real* next_seeds = seeds;
                (hand_on(input, block, by_input, next_seeds), ...);
                add_to_self(block, by_self);
                add_to(block, pass.coefficients, by_shared);
            };
            if constexpr (ByDuals<decltype(pass.finish)>) {
                pull_back_by_duals(pass.finish, by_out, receive, coefficients, item,
                                   value(input, block, coefficients, item)...);
            } else {
                Tape<T> tape;
                [&](const auto&... argument) {
                    seed(tape, pass.finish(argument...), by_out);
                    tape.sweep();
                    receive(adjoints_of(tape, argument)...);
                }(variables(tape, coefficients), variables(tape, item),
                  variables(tape, value(input, block, coefficients, item))...);
            }
        });
    }
};

} // namespace detail

/// Runs the adjoints of passes, last first. Each takes the shadow of its output, leaving zeros there, and adds to
/// the shadows of all that it read. Those arrays, and their indices, must hold what they did when the pass ran.
template <class Real>
class Adjoint {
public:
    /// Throws InputError, before it changes anything, if a pass has no adjoint.
    template <class First, class... Later>
    void operator()(const First& first, const Later&... later) {
        if constexpr (!detail::has_adjoint<First>) {
            throw InputError(std::string("the pass \"") + first.name + "\" has no adjoint, so there is no gradient");
        } else {
            if constexpr (sizeof...(Later) > 0) {
                (*this)(later...);
            }
            reverse(first);
        }
    }

private:
    template <class PassType>
    void reverse(const PassType& pass) {
        pass.inputs.apply([&](const auto&... input) {
            reserve(seeds_, "adjoint: seeds", (std::size_t{0} + ... + detail::seed_reals(pass, input)));
            Real* seeds = seeds_.data();
            for_each_block<Real>(pass.name, pass.cloud.extent, detail::GainOfFinish<PassType>{pass, seeds});
            ((reverse_sum(pass, input, seeds), seeds += detail::seed_reals(pass, input)), ...);
        });
    }

    template <class PassType, class Input>
    static void reverse_sum(const PassType& pass, const Input& input, const Real* reals) {
        if constexpr (detail::is_sum<Input>) {
            if (pass.cloud.extent.total() == 0 || pass.cloud_of(input).extent.total() == 0) {
                return;
            }
            const auto* seeds = reinterpret_cast<const typename detail::SumTypes<PassType, Input>::Seed*>(reals);
            for_each_block<Real>(pass.name, pass.cloud.extent,
                                 detail::GainOfItems<PassType, Input>{pass, input, seeds});
            if constexpr (!detail::is_mutual<PassType, Input>) {
                if (pass.field_of(input).shadow != nullptr) {
                    for_each_block<Real>(pass.name, pass.cloud_of(input).extent,
                                         detail::GainOfOthers<PassType, Input>{pass, input, seeds});
                }
            }
        }
    }

    Kokkos::View<Real*> seeds_;
};

} // namespace krene
