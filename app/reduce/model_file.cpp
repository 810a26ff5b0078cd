#include <krene/app/reduce/model_file.hpp>

#include <krene/core/io/hdf5.hpp>

#include <fmt/format.h>

namespace krene::app {
namespace {

using Reals = std::vector<double>;
using Integers = std::vector<std::int64_t>;

constexpr const char* format = "krene-reduced-model";
constexpr int version = 1;

template <class Values>
Dataset list_of(Values values) {
    return {{values.size()}, std::move(values)};
}

Dataset list_of(const linear::Vector& values) {
    return list_of(Reals(values.begin(), values.end()));
}

class Contents {
public:
    explicit Contents(std::string_view bytes) : datasets_(io::from_hdf5(bytes)) {}

    static void expect(bool holds, const std::string& name) {
        if (!holds) {
            throw InputError(fmt::format("this is not a whole reduced model: \"{}\" is missing or malformed", name));
        }
    }

    template <class Values>
    [[nodiscard]] const Values& get(const std::string& name, std::size_t rank = 1) const {
        expect(datasets_.contains(name) && shape(name).size() == rank &&
                   std::holds_alternative<Values>(datasets_.at(name).values),
               name);
        const auto& values = std::get<Values>(datasets_.at(name).values);
        expect(std::ranges::all_of(values, [](auto value) { return std::isfinite(value); }) &&
                   (rank > 0 || !values.empty()),
               name);
        return values;
    }

    [[nodiscard]] linear::Vector vector(const std::string& name) const { return linear::vector_of(get<Reals>(name)); }
    [[nodiscard]] const std::vector<std::size_t>& shape(const std::string& name) const {
        return datasets_.at(name).shape;
    }

private:
    Datasets datasets_;
};

std::optional<reduced::Cubature> cubature_in(const Contents& file) {
    const auto& terms = file.get<Integers>("cubature_terms");
    const auto& items = file.get<Integers>("cubature_items");
    const auto& factors = file.get<Reals>("cubature_factors");
    Contents::expect(terms.size() == items.size() && terms.size() == factors.size(), "cubature_items");
    reduced::Cubature cubature;
    for (std::size_t k = 0; k < terms.size(); ++k) {
        cubature.items.push_back({static_cast<int>(terms[k]), static_cast<int>(items[k]), factors[k]});
    }
    return terms.empty() ? std::nullopt : std::optional(cubature);
}

reduced::Model model_in(const Contents& file) {
    Contents::expect(file.get<std::string>("format", 0) == format, "format");
    if (const std::int64_t own = file.get<Integers>("version", 0)[0]; own != version) {
        throw InputError(fmt::format("this reduced model has version {}, and Krene reads version {}", own, version));
    }
    reduced::Model model;
    const auto& nodes = file.get<Reals>("nodes", 2);
    const std::size_t d = file.shape("nodes")[1];
    Contents::expect(d == 2 || d == 3, "nodes");
    model.dimensions = static_cast<int>(d);
    for (std::size_t first = 0; first < nodes.size(); first += d) {
        std::copy_n(&nodes[first], d, model.nodes.emplace_back().begin());
    }
    const auto& elements = file.get<Integers>("elements", 2);
    model.connectivity.assign(elements.begin(), elements.end());
    const auto& basis = file.get<Reals>("basis", 3);
    Contents::expect(!basis.empty() && basis.size() == file.shape("basis")[0] * nodes.size(), "basis");
    model.basis = linear::vector_of(basis).reshaped(std::ssize(nodes), std::ssize(basis) / std::ssize(nodes));
    model.frequencies = file.vector("frequencies_hz");
    model.cubature = cubature_in(file);
    model.signature = file.vector("signature");
    model.least = file.vector("least_values");
    model.most = file.vector("most_values");
    Contents::expect(model.signature.size() > 4 && model.signature[4] == static_cast<double>(model.least.size()) &&
                         model.most.size() == model.least.size(),
                     "least_values");
    model.error_per_residual = file.get<Reals>("error_per_residual", 0)[0];
    return model;
}

} // namespace

std::string to_hdf5(const reduced::Model& model, const elastic::Problem& problem) {
    const auto d = static_cast<std::size_t>(model.dimensions);
    const auto width = static_cast<std::size_t>(problem.mesh.width());
    Reals nodes;
    for (const Triple& node : model.nodes) {
        nodes.insert(nodes.end(), node.begin(), node.begin() + model.dimensions);
    }
    Integers terms;
    Integers items;
    Reals factors;
    for (const auto& [kind, number, factor] : model.cubature.value_or(reduced::Cubature()).items) {
        terms.push_back(kind);
        items.push_back(number);
        factors.push_back(factor);
    }
    std::string names;
    for (const elastic::Problem::Named& named : problem.names) {
        names += fmt::format("{} {} {}\n", named.name, named.first, named.size);
    }
    const auto basis = linear::span_of(model.basis);
    return io::to_hdf5({
        {"format", {{}, format}},
        {"version", {{}, Integers{version}}},
        {"nodes", {{model.nodes.size(), d}, nodes}},
        {"elements",
         {{model.connectivity.size() / width, width}, Integers(model.connectivity.begin(), model.connectivity.end())}},
        {"basis", {{basis.size() / nodes.size(), model.nodes.size(), d}, Reals(basis.begin(), basis.end())}},
        {"frequencies_hz", list_of(model.frequencies)},
        {"cubature_terms", list_of(terms)},
        {"cubature_items", list_of(items)},
        {"cubature_factors", list_of(factors)},
        {"value_names", {{}, names}},
        {"least_values", list_of(model.least)},
        {"most_values", list_of(model.most)},
        {"signature", list_of(model.signature)},
        {"error_per_residual", {{}, Reals{model.error_per_residual}}},
    });
}

reduced::Model load_reduced_model(const InputFile& file, const elastic::Problem& problem) {
    try {
        reduced::Model model = model_in(Contents(file.text));
        require_same_mesh(model, problem);
        return model;
    } catch (const InputError& error) {
        throw InputError(file.origin + ": " + error.what());
    }
}

} // namespace krene::app
