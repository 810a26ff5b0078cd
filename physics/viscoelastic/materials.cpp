// A material is a few dimensionless numbers. Sums over the starting lattice turn them into the method's coefficients,
// given the speed V that the scene can be expected to reach and the height H that it takes to gain it.

#include <krene/physics/viscoelastic/materials.hpp>

#include <krene/physics/particles/space.hpp>

#include <algorithm>

namespace krene::viscoelastic {

namespace {

struct Recipe {
    double sound_speed; ///< Over V.
    double near_share;  ///< k_near over the stiffness in tension. With less, a jet breaks into spray.
    double cohesion;
    double balance;     ///< The share of the near pressure that tension holds on the lattice. Weight holds the rest.
    double viscosity;   ///< Kinematic, over V H.
    double shear_speed; ///< Of the springs' waves, over V.
    double plasticity;  ///< Over V / H.
    double yield;
    double friction;
    double stickiness; ///< The greatest pull, over V^2 / H.
};

constexpr std::array<Recipe, 4> recipes{{
    {4, 3, 0.05, 0.6, 0, 0, 0, 0.1, 0.01, 0},
    {4, 2, 0.1, 0.6, 0.04, 0, 0, 0.1, 1, 1},
    {4, 2, 0.1, 1, 0, 1.2, 0, 0.1, 0.3, 0},
    {4, 2, 0.1, 1, 0, 2, 40, 0.05, 1, 0.5},
}};

/// sum f(w, r) over a particle's neighbours.
template <class Function>
double lattice_sum(const Lattice& lattice, double radius, const Function& function) {
    double sum = 0;
    lattice.for_each_offset(radius, [&](const Lattice::Point& offset) {
        const double r = sqrt(norm_squared(offset));
        sum += r > 0 && r < radius ? function(1 - r / radius, r) : 0;
    });
    return sum;
}

} // namespace

Filling filling_of(const Definition& definition) {
    return {definition, solids_of<double, 3>(definition.obstacles, definition.domain, Side::host),
            definition.viscoelastic.spacing, clearance_of(definition.viscoelastic)};
}

double usual_neighbors(const Definition& definition) {
    const double support = definition.viscoelastic.radius.value() / definition.viscoelastic.spacing;
    return neighbors_within(support, definition.dimensions);
}

double most_viscosity(const Settings& settings, const Lattice& lattice, double step) {
    return lattice.dimensions /
           (step * lattice_sum(lattice, settings.radius.value(), [](double w, double) { return w; }));
}

double fill_coefficients(Definition& definition, const Filling& filling) {
    Settings& k = definition.viscoelastic;
    const Recipe& recipe = recipes.at(static_cast<std::size_t>(k.material));
    const double d = definition.dimensions;
    const double h = k.radius.value();
    const auto sum = [&](int w_power, int r_power) {
        return lattice_sum(filling.lattice(), h,
                           [&](double w, double r) { return std::pow(w, w_power) * std::pow(r, r_power); });
    };
    const auto fill = [](std::optional<double>& value, double fallback) { return *(value = value.value_or(fallback)); };

    // Where nothing drives the fluid, it gets the time to cross itself a few times.
    const double gravity = sqrt(norm_squared(vec<double, 3>(definition.gravity)));
    const double expected = filling.expected_speed();
    const double speed =
        expected > 0 ? expected
                     : std::max(4 * filling.fluid_extent() / definition.time.end, gravity * definition.time.end);
    const double height =
        std::min(filling.fluid_extent(), gravity > 0 ? square(speed) / (2 * gravity) : filling.fluid_extent());

    // c^2 = dp / drho, where the virial gives p / rho = sum r f / (2 D).
    const double per_stiffness = square(sum(1, 1)) / (square(d) * h);
    const double per_near_stiffness = 1.5 * square(sum(2, 1)) / (square(d) * h);
    const double cohesion = fill(k.cohesion, recipe.cohesion);
    const double near_share = recipe.near_share * cohesion;
    const double stiffness =
        fill(k.stiffness, square(recipe.sound_speed * speed) / (per_stiffness + near_share * per_near_stiffness));
    const double near_stiffness = fill(k.near_stiffness, near_share * stiffness);
    fill(k.rest_density,
         sum(2, 0) + recipe.balance * near_stiffness / (cohesion * stiffness) * sum(3, 0) * sum(2, 1) / sum(1, 1));

    // A pair's constant c gives the shear modulus sum c r^2 / (2 D (D + 2)). Viscosity acts only half the time.
    const double shear = sum(1, 2) / (4 * d * (d + 2));
    // Viscosity limits the step by the square of the spacing, so a material's may shorten it only about fourfold.
    const double affordable = most_viscosity(k, filling.lattice(), h / (15 * recipe.sound_speed * speed));
    const double viscosity =
        fill(k.linear_viscosity, std::min(recipe.viscosity * speed * height / (shear / 2), affordable));
    fill(k.quadratic_viscosity, 2 / h);
    const double springs = fill(k.spring_stiffness, square(recipe.shear_speed * speed) / shear);
    fill(k.plasticity, recipe.plasticity * speed / height);
    fill(k.yield, recipe.yield);
    fill(k.friction, recipe.friction);
    const double reach = fill(k.stick_distance, h / 2);
    const double stickiness = fill(k.stickiness, 4 * recipe.stickiness * square(speed) / (height * reach));
    fill(k.mass, k.density * filling.lattice().cell_volume());

    // The squared frequency of the shortest waves. Looking a step ahead is stable up to omega dt = 1.15.
    const double sound_squared = stiffness * per_stiffness + near_stiffness * per_near_stiffness;
    const double omega_squared = 10 * sound_squared / square(h) + 0.7 * springs * sum(1, 0) / d + stickiness;
    const double rate =
        std::max({sqrt(omega_squared) / 0.85, viscosity / most_viscosity(k, filling.lattice(), 1), speed / (0.2 * h)});
    return 1 / rate;
}

} // namespace krene::viscoelastic
