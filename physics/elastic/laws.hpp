#pragma once

// Every energy of a soft body, once and for any scalar. Materials are written in the displacement gradient H = F - 1,
// so that they keep their digits at the smallest strains.

#include <krene/autodiff/nested.hpp>
#include <krene/physics/elastic/terms.hpp>

namespace krene::elastic {

/// By row.
template <class T, int D>
using Square = Vec<Vec<T, D>, D>;

template <class T, int D>
KRENE_INLINE T determinant(const Square<T, D>& m) {
    if constexpr (D == 2) {
        return cross(m[0], m[1])[0];
    } else {
        return dot(m[0], cross(m[1], m[2]));
    }
}

/// det(1 + H) - 1 = linear + higher
template <class T>
struct Swelling {
    T linear;
    T higher;
};

template <class T, int D>
KRENE_INLINE Swelling<T> swelling(const Square<T, D>& h) {
    if constexpr (D == 2) {
        return {h[0][0] + h[1][1], determinant(h)};
    } else {
        return {h[0][0] + h[1][1] + h[2][2], determinant(h) + h[0][0] * (h[1][1] + h[2][2]) + h[1][1] * h[2][2] -
                                                 h[0][1] * h[1][0] - h[0][2] * h[2][0] - h[1][2] * h[2][1]};
    }
}

/// A material's energy is mu distortion + lambda dilation^2 / 2. A sheet's thickness t adds `across(t^2 - 1)` to both.
template <class T>
struct Strain {
    T distortion;
    T dilation;
};

/// (|F|^2 - 3) / 2 - log J, and log J.
struct NeoHookean {
    template <class T, int D>
    KRENE_INLINE static Strain<T> strain(const Square<T, D>& h) {
        const Swelling<T> j = swelling(h);
        const T remainder = log_remainder(j.linear + j.higher);
        T squares = norm_squared(h[0]);
        KRENE_UNROLL
        for (int a = 1; a < D; ++a) {
            squares = squares + norm_squared(h[a]);
        }
        return {scaled(0.5, squares) - j.higher + remainder, j.linear + j.higher - remainder};
    }

    template <class T>
    KRENE_INLINE static Strain<T> across(const T& q) {
        const T remainder = log_remainder(q);
        return {scaled(0.5, remainder), scaled(0.5, q - remainder)};
    }

    /// The root of mu q + lambda (dilation + log(1 + q) / 2), by Newton's method from below. Only the last step carries
    /// derivatives: the energy is stationary in q, so that leaves its first three exact.
    template <class T>
    KRENE_INLINE static T thinning(const T& dilation, const Moduli& k) {
        using L = Lanes<double>;
        const auto step = [&](const L& q, const auto& planar) {
            using S = std::remove_cvref_t<decltype(planar)>;
            const S stress = constant<S>(k.shear * q) + scaled(k.bulk, planar + constant<S>(across(q).dilation));
            return constant<S>(q) - scaled(L(1) / (k.shear + k.bulk / (2 * (1 + q))), stress);
        };
        const L value = innermost(dilation);
        L q = square(square(max(1 - L(k.bulk > 0 ? 0.5 : 0) * max(value, L(0)), L(0.1)))) - 1; // (1 - x / 2)^4 < e^-2x
        for (int iteration = 0; iteration < 30; ++iteration) {
            const L before = q;
            q = step(q, value);
            if (!any(1e-15 * abs(q) < abs(q - before))) {
                break;
            }
        }
        return step(q, dilation);
    }
};

/// |E|^2 and tr E, for Green's strain E = (F^T F - 1) / 2.
struct StVenantKirchhoff {
    template <class T, int D>
    KRENE_INLINE static Strain<T> strain(const Square<T, D>& h) {
        Strain<T> sums{T(0), T(0)};
        KRENE_UNROLL
        for (int entry = 0; entry < D * D; ++entry) {
            if (const int i = entry / D, j = entry % D; i <= j) {
                T twice = h[i][j] + h[j][i];
                KRENE_UNROLL
                for (int a = 0; a < D; ++a) {
                    twice = twice + h[a][i] * h[a][j];
                }
                sums.distortion = sums.distortion + scaled(i == j ? 0.25 : 0.5, square(twice));
                sums.dilation = i == j ? sums.dilation + scaled(0.5, twice) : sums.dilation;
            }
        }
        return sums;
    }

    template <class T>
    KRENE_INLINE static Strain<T> across(const T& q) {
        return {scaled(0.25, square(q)), scaled(0.5, q)};
    }

    template <class T>
    KRENE_INLINE static T thinning(const T& dilation, const Moduli& k) {
        return scaled(-2 * k.bulk / (k.bulk + 2 * k.shear), dilation);
    }
};

/// What a law gives at one sample. An element also has the energy mean_bulk (mean dilation)^2 / 2 per volume.
template <class T>
struct Density {
    T energy;
    T dilation;
};

/// A law's inputs are H, or else a point's position, and then `values` of its own.
template <int Dimensions, int Columns, int Values>
struct LawOf {
    static constexpr int dimensions = Dimensions;
    static constexpr int columns = Columns;
    static constexpr int values = Values;
    static constexpr int motions = Dimensions * Columns;
    static constexpr int inputs = motions + Values;

    Moduli moduli;

    /// Of a sheet, over that at rest.
    KRENE_INLINE static double thickness(const Vec<Lanes<double>, inputs>& /*in*/) { return 1; }

    template <class T>
    KRENE_INLINE static Square<T, Dimensions> gradient(const Vec<T, inputs>& in) {
        Square<T, Dimensions> h;
        KRENE_UNROLL
        for (int a = 0; a < Dimensions; ++a) {
            h[a] = vec<T, Dimensions>(&in[a * Dimensions]);
        }
        return h;
    }
};

template <class Material, int D>
struct Hyperelastic : LawOf<D, D, 0> {
    KRENE_INLINE Lanes<double> thickness(const Vec<Lanes<double>, D * D>& in) const {
        const Moduli& k = this->moduli;
        return D == 2 && k.plane_stress ? sqrt(1 + Material::thinning(Material::strain(this->gradient(in)).dilation, k))
                                        : 1;
    }

    template <class T>
    KRENE_OUT_OF_LINE Density<T> operator()(const Vec<T, D * D>& in) const {
        Strain<T> strain = Material::strain(this->gradient(in));
        if (D == 2 && this->moduli.plane_stress) {
            const Strain<T> across = Material::across(Material::thinning(strain.dilation, this->moduli));
            strain = {strain.distortion + across.distortion, strain.dilation + across.dilation};
        }
        return {scaled(this->moduli.shear, strain.distortion) + scaled(this->moduli.bulk / 2, square(strain.dilation)),
                strain.dilation};
    }
};

/// activation stress (stretch^2 - 1) / 2, along a direction.
template <int D>
struct Fibre : LawOf<D, D, 2 + D> {
    template <class T>
    KRENE_OUT_OF_LINE Density<T> operator()(const Vec<T, D * D + 2 + D>& in) const {
        const Square<T, D> h = this->gradient(in);
        const auto direction = vec<T, D>(&in[D * D + 2]);
        T strain = 0;
        for (int a = 0; a < D; ++a) {
            const T change = dot(h[a], direction);
            strain = strain + change * (direction[a] + scaled(0.5, change));
        }
        return {in[D * D] * in[D * D + 1] * strain / norm_squared(direction), T(0)};
    }
};

/// stiffness (length - rest length)^2 / 2, to an anchor. Between two points, the anchor is zero.
template <int D>
struct Hooke : LawOf<D, 1, 2 + D> {
    template <class T>
    KRENE_OUT_OF_LINE Density<T> operator()(const Vec<T, 2 * D + 2>& in) const {
        const T length = sqrt(norm_squared(vec<T, D>(in) - vec<T, D>(&in[D + 2])));
        return {scaled(0.5, in[D] * square(length - in[D + 1])), T(0)};
    }
};

template <class T>
KRENE_INLINE Density<T> penalty(const T& stiffness, const T& depth) {
    return {scaled(0.5, stiffness * square(max(depth, T(0)))), T(0)};
}

/// The values are the stiffness, a point and the normal.
template <int D>
struct PlaneContact : LawOf<D, 1, 1 + 2 * D> {
    template <class T>
    KRENE_OUT_OF_LINE Density<T> operator()(const Vec<T, 3 * D + 1>& in) const {
        const auto normal = vec<T, D>(&in[2 * D + 1]);
        return penalty(in[D], dot(vec<T, D>(&in[D + 1]) - vec<T, D>(in), normal) / sqrt(norm_squared(normal)));
    }
};

/// The values are the stiffness, the centre and the radius.
template <int D>
struct SphereContact : LawOf<D, 1, 2 + D> {
    template <class T>
    KRENE_OUT_OF_LINE Density<T> operator()(const Vec<T, 2 * D + 2>& in) const {
        return penalty(in[D], in[2 * D + 1] - sqrt(norm_squared(vec<T, D>(in) - vec<T, D>(&in[D + 1]))));
    }
};

inline constexpr int most_law_values = 7;

} // namespace krene::elastic
