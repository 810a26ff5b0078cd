#pragma once

#include <random>

namespace krene {
template <class T, int N>
struct Vec;
} // namespace krene

namespace krene::test {

/// Seeded draws for property tests.
class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double real(double low, double high) { return std::uniform_real_distribution<double>(low, high)(engine_); }
    int integer(int low, int high) { return std::uniform_int_distribution<int>(low, high)(engine_); }
    bool flip() { return integer(0, 1) == 1; }

    template <class Real, int D>
    Vec<Real, D> point(double low, double high) {
        Vec<Real, D> result;
        for (int a = 0; a < D; ++a) {
            result[a] = static_cast<Real>(real(low, high));
        }
        return result;
    }

    std::mt19937& engine() { return engine_; }

private:
    std::mt19937 engine_;
};

} // namespace krene::test
