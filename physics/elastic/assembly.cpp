#include <krene/physics/elastic/assembly.hpp>

#include <krene/physics/elastic/kernels.hpp>

namespace krene::elastic {

namespace {

using Reals = Kokkos::View<double*>;

struct DeviceTerms {
    Law law;
    Moduli moduli;
    Reals table;
    Kokkos::View<int*> nodes;
    Reals weights;
    Items items;
    Kokkos::View<int*> runs;
    Kokkos::View<int*> places; ///< In the Hessian, once there is one.
    std::vector<int> colour_starts{0};
    int first_total;

    DeviceTerms(const Terms& terms, int node_count, int unknowns, int totals)
        : law(terms.law), moduli(terms.moduli), table(to_device("table of terms", terms.table)),
          nodes(to_device("nodes of terms", terms.nodes)), weights(to_device("weights of terms", terms.weights)),
          items{table.data(),
                nodes.data(),
                weights.data(),
                terms.items(),
                terms.width,
                terms.samples,
                unknowns + terms.first_value},
          first_total(totals) {
        std::vector<int> all;
        for (const std::vector<int>& colour : coloured_runs(terms, lane_count<double>, node_count)) {
            all.insert(all.end(), colour.begin(), colour.end());
            colour_starts.push_back(static_cast<int>(all.size()));
        }
        runs = to_device("runs by colour", all);
    }
};

Kokkos::View<int*> places_of(const Items& items, int d, const BlockRows& matrix) {
    const auto places = allocate_view<Kokkos::View<int*>>("places in the Hessian",
                                                          std::int64_t{items.count} * items.width * items.width);
    Kokkos::parallel_for(
        "places in the Hessian", items.count * items.width, KOKKOS_LAMBDA(int k) {
            const int first = matrix.starts[items.nodes[k]];
            for (int b = 0; b < items.width; ++b) {
                const int column = items.nodes[k / items.width * items.width + b];
                int place = 0;
                for (int left = matrix.starts[items.nodes[k] + 1] - first; left > 1; left -= left / 2) {
                    place += matrix.columns[first + place + left / 2] <= column ? left / 2 : 0;
                }
                places(k * items.width + b) = d * (d * first + place);
            }
        });
    return places;
}

struct AddGradient {
    double* gradient;
    Totals* totals;

    template <class Some>
    KRENE_INLINE void operator()(const Some& samples, int run) const {
        totals[run] = {};
        samples.add_gradient(gradient, totals[run]);
    }
};

struct AddHessian {
    BlockRows matrix;
    const int* places;

    template <class Some>
    KRENE_INLINE void operator()(const Some& samples, int /*run*/) const {
        samples.add_hessian(matrix, places);
    }
};

struct WriteStresses {
    double* stresses;

    template <class Some>
    KRENE_INLINE void operator()(const Some& samples, int /*run*/) const {
        samples.write_stresses(stresses);
    }
};

template <class Energy, class T, class Work>
struct Kernel {
    Energy law;
    Items items;
    Pose pose;
    const int* runs;
    Work work;

    KRENE_OUT_OF_LINE void operator()(int k) const { work(Samples<Energy, T>(law, items, pose, runs[k]), runs[k]); }
};

template <class Energy, class T, class Work>
void launch(const char* label, const DeviceTerms& terms, const Pose& pose, const Work& work) {
    Kernel<Energy, T, Work> kernel{{}, terms.items, pose, terms.runs.data(), work};
    kernel.law.moduli = terms.moduli;
    for (std::size_t colour = 1; colour < terms.colour_starts.size(); ++colour) {
        using Policy = Kokkos::RangePolicy<Kokkos::IndexType<int>>;
        Kokkos::parallel_for(label, Policy(terms.colour_starts[colour - 1], terms.colour_starts[colour]), kernel);
    }
}

template <int D, class T, class Work>
void launch_in(const char* label, const DeviceTerms& terms, const Pose& pose, const Work& work) {
    if (terms.law == Law::neo_hookean) {
        launch<Hyperelastic<NeoHookean, D>, T>(label, terms, pose, work);
    } else if (terms.law == Law::st_venant_kirchhoff) {
        launch<Hyperelastic<StVenantKirchhoff, D>, T>(label, terms, pose, work);
    } else if (terms.law == Law::fibre) {
        launch<Fibre<D>, T>(label, terms, pose, work);
    } else if constexpr (!std::is_same_v<Work, WriteStresses>) {
        terms.law == Law::spring  ? launch<Hooke<D>, T>(label, terms, pose, work)
        : terms.law == Law::plane ? launch<PlaneContact<D>, T>(label, terms, pose, work)
                                  : launch<SphereContact<D>, T>(label, terms, pose, work);
    }
}

} // namespace

struct Assembly::State {
    int dimensions = 0;
    std::vector<DeviceTerms> terms;
    Reals rest;
    std::array<Reals, 3> states; ///< With its two directions.
    Reals gradient;
    Kokkos::View<Totals*> totals;

    Kokkos::View<int*> starts;
    Kokkos::View<int*> columns;
    Reals masses;
    Kokkos::View<char*> fixed;
    Reals values;
    Reals::host_mirror_type host_values;

    template <class T, class Work>
    void run(const char* label, const DeviceTerms& some, const Work& work) const {
        const Pose pose{rest.data(), states[0].data(), {states[1].data(), states[2].data()}};
        dimensions == 2 ? launch_in<2, T>(label, some, pose, work) : launch_in<3, T>(label, some, pose, work);
    }

    void add_masses_and_pins(double shift) const {
        const int d = dimensions;
        const BlockRows matrix{starts.data(), columns.data(), values.data()};
        const double* const mass = masses.data();
        const char* const is_fixed = fixed.data();
        Kokkos::parallel_for(
            "masses and pins", fixed.size(), KOKKOS_LAMBDA(int row) {
                const int first = matrix.starts[row / d];
                const int length = matrix.starts[row / d + 1] - first;
                double* value = matrix.values + std::ptrdiff_t{d} * (d * first + row % d * length);
                for (int entry = first; entry < first + length; ++entry, value += d) {
                    value[row % d] += shift * mass[entry];
                    for (int axis = 0; axis < d; ++axis) {
                        if (const int column = matrix.columns[entry] * d + axis;
                            is_fixed[row] != 0 || is_fixed[column] != 0) {
                            value[axis] = row == column ? 1 : 0;
                        }
                    }
                }
            });
    }
};

Assembly::Assembly(int dimensions, const std::vector<Triple>& rest, const std::vector<Terms>& terms, int values,
                   const linear::Pattern& pattern, const std::vector<double>& masses, const std::vector<char>& fixed)
    : state_(std::make_unique<State>()) {
    State& s = *state_;
    s.dimensions = dimensions;
    std::vector<double> coordinates;
    for (const Triple& node : rest) {
        coordinates.insert(coordinates.end(), node.begin(), node.begin() + dimensions);
    }
    s.rest = to_device("rest positions", coordinates);
    int totals = 0;
    for (const Terms& some : terms) {
        totals += s.terms.emplace_back(some, pattern.rows(), s.rest.extent_int(0), totals).runs.extent_int(0);
    }
    for (Reals& state : s.states) {
        state = Reals("state or direction", s.rest.size() + values);
    }
    s.gradient = Reals("gradient", s.rest.size() + values);
    s.totals = Kokkos::View<Totals*>("totals of runs", totals);
    s.starts = to_device("row starts", pattern.starts);
    s.columns = to_device("columns of the pattern", pattern.columns);
    s.masses = to_device("masses", masses);
    s.fixed = to_device("fixed unknowns", fixed);
}

Assembly::~Assembly() = default;

double Assembly::gradient(std::span<const double> state, std::initializer_list<std::span<const double>> directions,
                          std::span<double> result) {
    using L = Lanes<double>;
    State& s = *state_;
    copy_to(s.states[0], state.data());
    for (std::size_t k = 0; k < directions.size(); ++k) {
        copy_to(s.states.at(k + 1), directions.begin()[k].data());
    }
    Kokkos::deep_copy(s.gradient, 0);
    for (const DeviceTerms& terms : s.terms) {
        const AddGradient work{s.gradient.data(), s.totals.data() + terms.first_total};
        directions.size() == 0   ? s.run<L>("gradient", terms, work)
        : directions.size() == 1 ? s.run<Dual<L>>("second derivative", terms, work)
                                 : s.run<Dual<Dual<L>>>("third derivative", terms, work);
    }
    copy_from(s.gradient, result.data());
    const auto totals = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, s.totals);
    double energy = 0;
    for (const DeviceTerms& terms : s.terms) {
        Totals sum{};
        for (int run = 0; run < terms.runs.extent_int(0); ++run) {
            sum += totals(terms.first_total + run);
        }
        energy += sum[0];
        for (int p = 0; p < most_law_values && terms.items.first_value + p < std::ssize(result); ++p) {
            result[terms.items.first_value + p] += sum[1 + p];
        }
    }
    return energy;
}

linear::MatrixValues Assembly::hessian(std::span<const double> state, double shift) {
    State& s = *state_;
    if (s.values.size() == 0) {
        s.values = allocate_view<Reals>("Hessian", s.columns.size() * s.dimensions * s.dimensions);
        s.host_values = Kokkos::create_mirror_view(s.values);
        for (DeviceTerms& terms : s.terms) {
            terms.places = places_of(terms.items, s.dimensions, {s.starts.data(), s.columns.data(), nullptr});
        }
    }
    copy_to(s.states[0], state.data());
    Kokkos::deep_copy(s.values, 0);
    for (const DeviceTerms& terms : s.terms) {
        s.run<Lanes<double>>("Hessian", terms,
                             AddHessian{{s.starts.data(), s.columns.data(), s.values.data()}, terms.places.data()});
    }
    s.add_masses_and_pins(shift);
    Kokkos::deep_copy(s.host_values, s.values);
    return {s.values.data(), {s.host_values.data(), s.host_values.size()}};
}

std::vector<double> Assembly::stresses(std::span<const double> state, std::size_t terms) {
    const DeviceTerms& some = state_->terms.at(terms);
    copy_to(state_->states[0], state.data());
    std::vector<double> result(std::size_t{9} * some.items.count * some.items.samples);
    const auto on_device = allocate_view<Reals>("stresses", result.size());
    state_->run<Lanes<double>>("stresses", some, WriteStresses{on_device.data()});
    copy_from(on_device, result.data());
    return result;
}

} // namespace krene::elastic
