#include <krene/autodiff/training/network.hpp>

#include <krene/core/random.hpp>

#include <Kokkos_Core.hpp>

#include <KokkosBlas3_gemm.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace krene {
namespace {

// On the host, where probes arrive and controls leave: a round trip to a GPU takes longer than products this small.
template <class Value>
using MatrixView = Kokkos::View<Value**, Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class Value>
MatrixView<Value> matrix(Value* values, std::size_t rows, std::size_t columns) {
    return MatrixView<Value>(values, rows, columns);
}

/// C += op(A) op(B), where each op is "N" or "T".
void add_product(const char* op_a, MatrixView<const double> a, const char* op_b, MatrixView<const double> b,
                 MatrixView<double> c) {
    KokkosBlas::gemm(op_a, op_b, 1.0, a, b, 1.0, c);
    Kokkos::DefaultHostExecutionSpace().fence();
}

bool is_squashed(const Network& network, int layer) {
    return layer + 1 == network.layers() || network.hidden == Activation::tanh;
}

/// The inputs, and then the outputs of each layer.
std::vector<std::vector<double>> activations(const Network& network, std::span<const double> inputs) {
    const std::size_t samples = inputs.size() / network.widths.front();
    std::vector<std::vector<double>> values{{inputs.begin(), inputs.end()}};
    for (int layer = 0; layer < network.layers(); ++layer) {
        const std::size_t in = network.widths[layer];
        const std::size_t out = network.widths[layer + 1];
        const double* weights = &network.weights[network.offset(layer)];

        std::vector<double> y(samples * out);
        for (std::size_t sample = 0; sample < samples; ++sample) {
            std::copy_n(weights + (out * in), out, &y[sample * out]);
        }
        add_product("N", matrix(values.back().data(), samples, in), "T", matrix(weights, out, in),
                    matrix(y.data(), samples, out));
        if (is_squashed(network, layer)) {
            std::transform(y.begin(), y.end(), y.begin(), [](double sum) { return std::tanh(sum); });
        }
        values.push_back(std::move(y));
    }
    return values;
}

/// Makes the columns of [W b] orthogonal, as far as there is room. The next layer then learns its response to each
/// input, and its constant part, without disturbing the others (Saxe, McClelland and Ganguli 2014).
void randomise(Network& network, int layer, const RandomStream& random) {
    const std::size_t in = network.widths[layer];
    const std::size_t out = network.widths[layer + 1];
    const std::size_t first = network.offset(layer);
    const auto place = [&](std::size_t row, std::size_t column) {
        return first + (column < in ? (row * in) + column : (out * in) + row);
    };
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };

    std::vector<std::vector<double>> done;
    for (std::size_t column = 0; column <= in; ++column) {
        std::vector<double> own(out);
        for (std::size_t row = 0; row < out; ++row) {
            own[row] = random.uniform(place(row, column), -1, 1);
        }
        if (done.size() == out) {
            done.clear();
        }
        for (const std::vector<double>& other : done) {
            const double overlap = dot(own, other) / dot(other, other);
            std::transform(own.begin(), own.end(), other.begin(), own.begin(),
                           [&](double a, double b) { return a - (overlap * b); });
        }
        // A mean square of 1 / inputs keeps the size of a signal from layer to layer.
        const double scale = std::sqrt(static_cast<double>(out) / (static_cast<double>(in) * dot(own, own)));
        for (std::size_t row = 0; row < out; ++row) {
            network.weights[place(row, column)] = scale * own[row];
        }
        done.push_back(std::move(own));
    }
}

} // namespace

Network Network::untrained(std::vector<int> widths, Activation hidden, std::span<const double> output,
                           std::uint64_t seed) {
    Network network{std::move(widths), hidden, {}};
    network.weights.resize(network.offset(network.layers()));

    for (int layer = 0; layer + 1 < network.layers(); ++layer) {
        randomise(network, layer, {seed, RandomStream::Purpose::weights});
    }
    std::transform(output.begin(), output.end(), network.weights.end() - network.widths.back(),
                   [](double value) { return std::atanh(value); });
    return network;
}

std::size_t Network::offset(int layer) const {
    std::size_t count = 0;
    for (int before = 0; before < layer; ++before) {
        count += (static_cast<std::size_t>(widths[before]) + 1) * widths[before + 1];
    }
    return count;
}

std::vector<double> Network::evaluate(std::span<const double> inputs) const {
    return std::move(activations(*this, inputs).back());
}

std::vector<double> Network::pull_back(std::span<const double> inputs, std::span<const double> by_outputs,
                                       std::span<double> by_weights) const {
    const std::size_t samples = inputs.size() / widths.front();
    const std::vector<std::vector<double>> values = activations(*this, inputs);
    std::vector<double> by_y(by_outputs.begin(), by_outputs.end());
    for (int layer = layers() - 1; layer >= 0; --layer) {
        const std::size_t in = widths[layer];
        const std::size_t out = widths[layer + 1];
        if (is_squashed(*this, layer)) {
            std::transform(by_y.begin(), by_y.end(), values[layer + 1].begin(), by_y.begin(),
                           [](double by, double y) { return by * (1 - (y * y)); });
        }
        const auto by_sums = matrix(by_y.data(), samples, out);
        if (!by_weights.empty()) {
            double* own = &by_weights[offset(layer)];
            add_product("T", by_sums, "N", matrix(values[layer].data(), samples, in), matrix(own, out, in));
            for (std::size_t i = 0; i < by_y.size(); ++i) {
                own[(out * in) + (i % out)] += by_y[i];
            }
        }
        std::vector<double> by_x(samples * in);
        add_product("N", by_sums, "N", matrix(&weights[offset(layer)], out, in), matrix(by_x.data(), samples, in));
        by_y = std::move(by_x);
    }
    return by_y;
}

} // namespace krene
