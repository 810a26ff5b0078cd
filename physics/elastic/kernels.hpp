#pragma once

// The derivatives of any law, for a block of items with one in each lane. Forward mode differentiates the law at each
// sample, and the table carries the result to the nodes. Blocks of one colour share no node, so they add without
// atomics.

#include <krene/core/block.hpp>
#include <krene/physics/elastic/laws.hpp>

#include <limits>

namespace krene::elastic {

/// Terms on the device.
struct Items {
    const double* table;
    const int* nodes;
    const double* weights;
    int count;
    int width;
    int samples;
    int first_value; ///< In a state.
};

/// A state is every displacement and then every value. Duals carry up to two directions in it.
struct Pose {
    const double* rest;
    const double* state;
    const double* directions[2];
};

/// A matrix's values, in the order of its pattern expanded by the dimensions.
struct BlockRows {
    const int* starts;
    const int* columns;
    double* values;
};

/// What a block adds to the energy, and then to the derivative by each of its law's values.
using Totals = Vec<double, 1 + most_law_values>;

/// The samples of a block, over the scalar T.
template <class Energy, class T>
class Samples {
    using L = Lanes<double>;
    static constexpr int D = Energy::dimensions;
    static constexpr int K = Energy::columns;
    static constexpr bool is_element = K == D;
    static constexpr int most = is_element ? D + 1 : 1;
    static constexpr int most_nodes = (D + 1) * (D + 2) / (is_element ? 2 : 1);
    using Inputs = Vec<T, Energy::inputs>;

public:
    KRENE_INLINE Samples(const Energy& law, const Items& items, const Pose& pose, int run)
        : law_(law), items_(items), block_{0, run, run * lane_count<double>,
                                           min(int{lane_count<double>}, items.count - run * lane_count<double>)} {
        place(pose);
        for (int q = 0; q < items.samples; ++q) {
            for (int p = 0; p < Energy::values; ++p) {
                const auto value = [&](const double* state) { return L(state[items.first_value + p]); };
                inputs_[q][Energy::motions + p] =
                    seeded(value(pose.state), value(pose.directions[0]), value(pose.directions[1]));
            }
        }
        for (int a = 0; a < items.width; ++a) {
            const Vec<L, D> state = at_node(pose.state, a);
            const Vec<L, D> first = dual_depth<T> > 0 ? at_node(pose.directions[0], a) : state;
            const Vec<L, D> second = dual_depth<T> > 1 ? at_node(pose.directions[1], a) : state;
            for (int q = 0; q < items.samples; ++q) {
                KRENE_UNROLL
                for (int i = 0; i < Energy::motions; ++i) {
                    const T motion = seeded(state[i / K], first[i / K], second[i / K]);
                    inputs_[q][i] = inputs_[q][i] + scaled(shares_[q][a][i % K], motion);
                }
            }
        }
        for (int q = 0; law.moduli.mean_bulk > 0 && q < items.samples; ++q) {
            pressure_ = pressure_ + scaled(law.moduli.mean_bulk * weights_[q] / volume_, law(inputs_[q]).dilation);
        }
    }

    /// Adds the energy's gradient, or with duals its highest derivative.
    KRENE_INLINE void add_gradient(double* gradient, Totals& totals) const {
        Vec<L, Energy::inputs> slopes[most]{};
        L energy = 0;
        for (int q = 0; q < items_.samples; ++q) {
            energy = energy + weights_[q] * differentiate(q, slopes[q]);
            for (int p = 0; p < Energy::values; ++p) {
                totals[1 + p] += active_sum(weights_[q] * slopes[q][Energy::motions + p]);
            }
        }
        totals[0] = active_sum(energy);
        for (int a = 0; a < items_.width; ++a) {
            double force[D][lane_count<double>];
            for (int c = 0; c < D; ++c) {
                store_lanes(force[c], to_node(slopes, a, c));
            }
            for (int lane = 0; lane < block_.count; ++lane) {
                for (int c = 0; c < D; ++c) {
                    gradient[node(lane, a) * D + c] += force[c][lane];
                }
            }
        }
    }

    /// `places` has the first value of each item's block for each pair of its nodes.
    KRENE_INLINE void add_hessian(const BlockRows& matrix, const int* places) const {
        Vec<L, Energy::inputs> curvatures[Energy::motions][most];
        Vec<L, Energy::inputs> dilations[most];
        for (int q = 0; q < items_.samples; ++q) {
            KRENE_KEEP_LOOP
            for (int i = 0; i < Energy::motions; ++i) {
                const auto once = along(inputs_[q], i);
                KRENE_KEEP_LOOP
                for (int j = 0; j <= i; ++j) {
                    const auto density = law_(along(once, j));
                    curvatures[i][q][j] = curvatures[j][q][i] =
                        highest_derivative(density.energy) + pressure_ * highest_derivative(density.dilation);
                    dilations[q][i] = density.dilation.value.tangent;
                }
            }
        }
        Vec<L, D> swellings[most_nodes]; // The change in an element's dilation, by each node.
        for (int entry = 0; entry < items_.width * D; ++entry) {
            swellings[entry / D][entry % D] = to_node(dilations, entry / D, entry % D);
        }
        for (int a = 0; a < items_.width; ++a) {
            Vec<L, Energy::inputs> rows[D][most];
            for (int q = 0; q < items_.samples; ++q) {
                for (int c = 0; c < D; ++c) {
                    rows[c][q] = {};
                    for (int k = 0; k < K; ++k) {
                        rows[c][q] += shares_[q][a][k] * curvatures[c * K + k][q];
                    }
                }
            }
            const Vec<L, D> resistance = law_.moduli.mean_bulk / volume_ * swellings[a];
            double entries[most_nodes][D * D][lane_count<double>];
            for (int b = 0; b < items_.width; ++b) {
                KRENE_UNROLL
                for (int e = 0; e < D * D; ++e) {
                    store_lanes(entries[b][e],
                                to_node(rows[e / D], b, e % D) + resistance[e / D] * swellings[b][e % D]);
                }
            }
            for (int lane = 0; lane < block_.count; ++lane) {
                const int stride = D * (matrix.starts[node(lane, a) + 1] - matrix.starts[node(lane, a)]);
                const int* own = places + (std::ptrdiff_t{block_.first + lane} * items_.width + a) * items_.width;
                for (int b = 0; b < items_.width; ++b) {
                    double* const values = matrix.values + own[b];
                    KRENE_UNROLL
                    for (int e = 0; e < D * D; ++e) {
                        values[e / D * stride + e % D] += entries[b][e][lane];
                    }
                }
            }
        }
    }

    /// Cauchy's, by item and sample, as 3 by 3. It is dPsi/dF F^T / J.
    KRENE_INLINE void write_stresses(double* stresses) const {
        for (int q = 0; q < items_.samples; ++q) {
            Vec<L, Energy::inputs> slopes;
            differentiate(q, slopes);
            const Square<L, D> h = Energy::gradient(inputs_[q]);
            const Square<L, D> piola = Energy::gradient(slopes);
            const L dilation = law_(inputs_[q]).dilation;
            const L volume = volume_ratio(q) * law_.thickness(inputs_[q]);
            for (int e = 0; e < 9; ++e) {
                L stress = e / 3 < D && e % 3 < D ? piola[e / 3][e % 3] + dot(piola[e / 3], h[e % 3]) : L(0);
                if (D == 2 && e == 8 && !law_.moduli.plane_stress) {
                    stress = law_.moduli.bulk * dilation + pressure_;
                }
                double values[lane_count<double>];
                store_lanes(values, stress / volume);
                for (int lane = 0; lane < block_.count; ++lane) {
                    stresses[(std::ptrdiff_t{block_.first + lane} * items_.samples + q) * 9 + e] = values[lane];
                }
            }
        }
    }

private:
    [[nodiscard]] KRENE_INLINE int node(int lane, int a) const {
        return items_.nodes[(block_.first + min(lane, block_.count - 1)) * items_.width + a];
    }

    [[nodiscard]] KRENE_OUT_OF_LINE Vec<L, D> at_node(const double* array, int a) const {
        return gather(reinterpret_cast<const Vec<double, D>*>(array), [&](int lane) { return node(lane, a); });
    }

    [[nodiscard]] KRENE_INLINE double active_sum(const L& values) const {
        return sum_of_lanes(select(block_.active(), values, L(0)));
    }

    KRENE_INLINE static T seeded(const L& value, [[maybe_unused]] const L& first, [[maybe_unused]] const L& second) {
        if constexpr (dual_depth<T> == 0) {
            return value;
        } else if constexpr (dual_depth<T> == 1) {
            return {value, first};
        } else {
            return {{value, first}, {second, L(0)}};
        }
    }

    /// One level more, for the derivative by an input.
    template <class S>
    KRENE_INLINE static Vec<Dual<S>, Energy::inputs> along(const Vec<S, Energy::inputs>& inputs, int input) {
        Vec<Dual<S>, Energy::inputs> duals;
        KRENE_UNROLL
        for (int i = 0; i < Energy::inputs; ++i) {
            duals[i] = {inputs[i], S(i == input ? 1.0 : 0.0)};
        }
        return duals;
    }

    /// Finds each node's share in each input, and each sample's weight. An element is mapped from the unit simplex by
    /// its own shape functions.
    KRENE_INLINE void place(const Pose& pose) {
        Vec<Vec<L, K>, D> sums[most] = {};
        for (int a = 0; a < items_.width; ++a) {
            const Vec<L, D> rest = at_node(pose.rest, a);
            for (int q = 0; q < items_.samples; ++q) {
                shares_[q][a] = vec<L, K>(items_.table + std::ptrdiff_t{q * items_.width + a} * K);
                for (int c = 0; c < D; ++c) {
                    sums[q][c] += rest[c] * shares_[q][a];
                }
            }
        }
        for (int q = 0; q < items_.samples; ++q) {
            inputs_[q] = Inputs::filled(0);
            weights_[q] = block_.load(items_.weights);
            if constexpr (is_element) {
                const L jacobian = determinant(sums[q]);
                weights_[q] = weights_[q] * jacobian / ((D == 2 ? 2.0 : 6.0) * items_.samples);
                const Square<L, D> cofactors = cofactors_of(sums[q]);
                for (int a = 0; a < items_.width; ++a) {
                    const Vec<L, D> local = 1 / jacobian * shares_[q][a];
                    for (int c = 0; c < D; ++c) {
                        shares_[q][a][c] = dot(cofactors[c], local);
                    }
                }
            } else {
                for (int c = 0; c < D; ++c) {
                    inputs_[q][c] = constant<T>(sums[q][c][0]);
                }
            }
            volume_ = volume_ + weights_[q];
        }
    }

    KRENE_INLINE static Square<L, D> cofactors_of(const Square<L, D>& m) {
        if constexpr (D == 2) {
            return {{{m[1][1], -m[1][0]}, {-m[0][1], m[0][0]}}};
        } else {
            return {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
        }
    }

    [[nodiscard]] KRENE_INLINE L volume_ratio(int q) const {
        const Swelling<L> j = swelling(Energy::gradient(inputs_[q]));
        return 1 + j.linear + j.higher;
    }

    /// Returns the energy per weight, which is infinite where an element is turned inside out.
    KRENE_INLINE L differentiate(int q, Vec<L, Energy::inputs>& slopes) const {
        L energy = 0;
        KRENE_KEEP_LOOP
        for (int i = 0; i < Energy::inputs; ++i) {
            const Density<Dual<T>> density = law_(along(inputs_[q], i));
            slopes[i] = highest_derivative(density.energy.tangent + pressure_ * density.dilation.tangent);
            energy = innermost(density.energy) + 0.5 * innermost(pressure_) * innermost(density.dilation);
        }
        if constexpr (is_element && dual_depth<T> == 0) {
            energy = select(L(0) < volume_ratio(q), energy, L(std::numeric_limits<double>::infinity()));
        }
        return energy;
    }

    /// The weighted sum over the samples of a derivative by the inputs, as one by a component of a node.
    [[nodiscard]] KRENE_INLINE L to_node(const Vec<L, Energy::inputs>* by_sample, int a, int component) const {
        L sum = 0;
        for (int q = 0; q < items_.samples; ++q) {
            sum = sum + weights_[q] * dot(vec<L, K>(&by_sample[q][component * K]), shares_[q][a]);
        }
        return sum;
    }

    const Energy& law_;
    const Items& items_;
    Block<double> block_;
    Vec<L, K> shares_[most][most_nodes];
    L weights_[most];
    Inputs inputs_[most];
    L volume_ = 0;
    T pressure_ = 0; ///< mean_bulk times the mean dilation.
};

} // namespace krene::elastic
