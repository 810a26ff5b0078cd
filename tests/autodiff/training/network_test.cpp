#include <krene/autodiff/training/network.hpp>
#include <krene/autodiff/training/trace.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>

namespace krene::test {
namespace {

using Complex = std::complex<double>;

std::vector<double> noise(std::size_t size, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<double> values(size);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(-0.5, 0.5)(random); });
    return values;
}

/// The sum of the outputs times `by_outputs`, in plain loops. An imaginary step gives its exact derivatives.
Complex by_hand(const Network& shape, const std::vector<Complex>& weights, const std::vector<Complex>& inputs,
                const std::vector<double>& by_outputs) {
    Complex sum = 0;
    auto by = by_outputs.begin();
    for (auto sample = inputs.begin(); sample != inputs.end(); sample += shape.widths[0]) {
        std::vector<Complex> x(sample, sample + shape.widths[0]);
        auto weight = weights.begin();
        for (std::size_t layer = 1; layer < shape.widths.size(); ++layer) {
            std::vector<Complex> y(shape.widths[layer]);
            for (std::size_t i = 0; i < y.size() * x.size(); ++i) {
                y[i / x.size()] += *weight++ * x[i % x.size()];
            }
            const bool is_linear = shape.hidden == Activation::linear && layer + 1 < shape.widths.size();
            std::ranges::for_each(y, [&](Complex& v) { v = is_linear ? v + *weight++ : std::tanh(v + *weight++); });
            x = y;
        }
        std::ranges::for_each(x, [&](const Complex& output) { sum += output * *by++; });
    }
    return sum;
}

TEST(Network, ValuesAndDerivativesMatchPlainLoops) {
    constexpr std::size_t samples = 27;
    for (Network network : {Network{{2, 3}, Activation::tanh, {}}, Network{{3, 70, 2}, Activation::linear, {}},
                            Network{{1, 4, 18, 3, 2}, Activation::tanh, {}}}) {
        network.weights = noise(network.offset(network.layers()), 1);
        const std::vector<double> inputs = noise(samples * network.widths.front(), 2);
        const std::vector<double> by_outputs = noise(samples * network.widths.back(), 3);
        std::vector<Complex> w(network.weights.begin(), network.weights.end());
        std::vector<Complex> x(inputs.begin(), inputs.end());

        const std::vector<double> outputs = network.evaluate(inputs);
        EXPECT_NEAR(std::inner_product(outputs.begin(), outputs.end(), by_outputs.begin(), 0.0),
                    by_hand(network, w, x, by_outputs).real(), 1e-13);

        std::vector<double> by_weights(w.size());
        const std::vector<double> by_inputs = network.pull_back(inputs, by_outputs, by_weights);
        const auto expect_derivatives = [&](std::vector<Complex>& values, const std::vector<double>& derivatives) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                values[i].imag(1e-30);
                ASSERT_NEAR(derivatives[i], by_hand(network, w, x, by_outputs).imag() * 1e30, 1e-13) << i;
                values[i].imag(0);
            }
        };
        expect_derivatives(w, by_weights);
        expect_derivatives(x, by_inputs);

        for (std::size_t sample = 0; sample < samples; ++sample) {
            EXPECT_THAT(network.evaluate(part_of(inputs, sample, network.widths.front())),
                        testing::ElementsAreArray(part_of(outputs, sample, network.widths.back())));
        }
    }
}

TEST(Network, AnUntrainedOneGivesItsInitialOutputAndFollowsItsSeed) {
    const std::vector<double> output{0.5, -0.25};
    const auto untrained = [&](int seed) { return Network::untrained({3, 8, 2}, Activation::tanh, output, seed); };
    EXPECT_THAT(untrained(1).evaluate(noise(3, 1)), testing::Pointwise(testing::DoubleEq(), output));
    EXPECT_EQ(untrained(1).weights, untrained(1).weights);
    EXPECT_NE(untrained(1).weights, untrained(2).weights);
}

TEST(Network, AnUntrainedLayerHasOrthogonalColumns) {
    const Network network = Network::untrained({3, 12, 1}, Activation::linear, {}, 1);
    const auto at = [&](int row, int column) { return network.weights.at(column < 3 ? (3 * row) + column : 36 + row); };
    for (int pair = 0; pair < 16; ++pair) {
        double product = 0;
        for (int row = 0; row < 12; ++row) {
            product += at(row, pair / 4) * at(row, pair % 4);
        }
        EXPECT_NEAR(product, pair / 4 == pair % 4 ? 4 : 0, 1e-13);
    }
}

} // namespace
} // namespace krene::test
