// The differentiating scalars, against closed forms, and what a pass without an adjoint does.

#include <krene/autodiff/adjoint.hpp>
#include <krene/core/neighbors/hash_index.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace krene::test {
namespace {

using Point = Vec<double, 2>;

/// sqrt(x) y / (x + y) - |y - 1|^3 + the nearest whole number to x. The cube is a primitive with a loop in it.
struct Formula {
    template <class T>
    KRENE_INLINE T operator()(const Vec<T, 2>& p) const {
        const auto cube = []<class S>(const S& base) {
            S power(1);
            for (int k = 0; k < 3; ++k) {
                power = power * base;
            }
            return power;
        };
        return sqrt(p[0]) * p[1] / (p[0] + p[1]) - primitive(cube, abs(p[1] - T(1))) + nearest(p[0]);
    }
};

TEST(Scalars, BothModesGiveTheDerivativeInClosedForm) {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const Point p = random.point<double, 2>(0.1, 3);
        const auto [x, y] = p.components;
        const Point expected{y * (y - x) / (2 * std::sqrt(x) * square(x + y)),
                             x * std::sqrt(x) / square(x + y) - 3 * (y - 1) * std::abs(y - 1)};
        const Point pulled = pull_back(Formula{}, p, 2.0);
        EXPECT_NEAR(pulled[0], 2 * expected[0], 1e-12);
        EXPECT_NEAR(pulled[1], 2 * expected[1], 1e-12);
        const Point direction = random.point<double, 2>(-1, 1);
        EXPECT_NEAR(Formula{}(with_tangents(p, direction)).tangent, dot(expected, direction), 1e-12);
    }
}

TEST(Scalars, TheLengthOfNothingHasNoSlope) {
    const Point gradient = pull_back([](const auto& p) { return sqrt(norm_squared(p)); }, Point{}, 1.0);
    EXPECT_EQ(norm_squared(gradient), 0);
}

TEST(Scalars, AFunctionTooLongForTheTapeGivesNaN) {
    const auto sum_of = [](int terms) {
        const auto function = [=](const auto& x) {
            auto sum = x;
            for (int k = 1; k < terms; ++k) {
                sum = sum + x;
            }
            return sum;
        };
        return pull_back(function, 1.0, 1.0);
    };
    EXPECT_EQ(sum_of(Tape<double>::capacity), Tape<double>::capacity);
    EXPECT_TRUE(std::isnan(sum_of(Tape<double>::capacity + 1)));
}

} // namespace

template <class T, int D>
struct Dot {
    Vec<T, D> position;
};

struct Double {
    template <class T>
    KRENE_INLINE Dot<T, 2> operator()(const T& /*coefficient*/, const Dot<T, 2>& self) const {
        return {self.position + self.position};
    }
};

struct LookUp {
    static constexpr bool differentiable = false;

    KRENE_INLINE Dot<Lanes<double>, 2> operator()(const Lanes<double>& /*coefficient*/,
                                                  const Dot<Lanes<double>, 2>& self) const {
        return self;
    }
};

TEST(Adjoint, RefusesAPassWithoutOneByNameAndChangesNothing) {
    const Dot<double, 2> one{{1, 1}};
    const auto dots = to_device("dots", &one, 1);
    const auto by_dots = to_device("shadow", &one, 1);
    const Kokkos::View<double*> coefficients("coefficients", 1);
    const Cloud<HashIndex<double, 2>> cloud{{}, {1}};
    const Field<Dot<double, 2>> field{dots.data(), by_dots.data()};
    const Pass fine("double", cloud, Shared(coefficients.data()), field, field, Double{});
    const Pass opaque("look up", cloud, Shared(coefficients.data()), field, field, LookUp{});

    Adjoint<double> adjoint;
    EXPECT_THAT([&] { adjoint(fine, opaque, fine); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("\"look up\"")));
    adjoint(fine);
    Dot<double, 2> result{};
    copy_from(by_dots, &result);
    EXPECT_EQ(result.position[0], 2);
}

} // namespace krene::test
