#include <krene/app/evolve/genome_file.hpp>

#include <krene/app/stored_format.hpp>

namespace krene::app {
namespace {

using search::GenomeLayout;
using Numbers = std::vector<double>;

constexpr StoredFormat genome_format{.kind = "genome", .version = 1};

Json rods_of(const search::Creature& creature) {
    Json rods;
    for (const linkage::Rod& rod : creature.body.definition.rods) {
        rods.push_back({{"name", *rod.name},
                        {"from", rod.from},
                        {"to", rod.to},
                        {"length", rod.length},
                        {"mass", rod.mass},
                        {"angle_degrees", rod.angle_degrees},
                        {"limits_degrees", rod.limits_degrees.value_or(Numbers())}});
    }
    return rods;
}

void require_same_rods(const Json& saved, const Json& own) {
    constexpr const char* lead = "this genome is for a different creature";
    expect(saved.size() == own.size(),
           fmt::format("{}, of {} rods, and the scene's has {}", lead, saved.size(), own.size()));
    for (std::size_t k = 0; k < own.size(); ++k) {
        for (const auto& [key, value] : own[k].items()) {
            const Json& other = saved.at(k).at(key);
            expect(other == value, fmt::format("{}: the rod {} has {} = {} in the scene, but {:.80} here", lead,
                                               own[k]["name"].dump(), key, value.dump(), other.dump()));
        }
    }
}

/// Reads one pair onto the end of a genome.
struct PairReader {
    const Json& pair;
    std::size_t number;
    search::Genome& genome;

    void read(const char* key, int count, double low, double high) const {
        const Json& entry = pair.at(key);
        const Numbers values = entry.is_array() ? entry.get<Numbers>() : Numbers{entry.get<double>()};
        expect(std::ssize(values) == count,
               fmt::format("pairs[{}].{} has {} numbers, and needs {}", number, key, values.size(), count));
        for (const double value : values) {
            expect(value >= low && value <= high,
                   fmt::format("pairs[{}].{} must be from {:g} to {:g}, not {}", number, key, low, high, value));
            genome.push_back(value);
        }
    }
};

search::Genome read_genome(const Json& file, search::Creature& creature) {
    require_same_rods(file.at("rods"), rods_of(creature));
    const Json& pairs = file.at("pairs");
    expect(pairs.size() >= 1 && pairs.size() <= GenomeLayout::max_pairs,
           fmt::format("a genome has from 1 to {} pairs, not {}", GenomeLayout::max_pairs, pairs.size()));

    const GenomeLayout layout = creature.layout();
    search::Genome genome;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        const PairReader reader{pairs.at(k), k, genome};
        reader.read("center", layout.senses(), -100, 100);
        reader.read("sharpness", layout.senses(), GenomeLayout::min_sharpness, GenomeLayout::max_sharpness);
        reader.read("target_radians", layout.joints, -7, 7);
        reader.read("time_constant", 1, 1e-10, 1e10);
    }

    // One that was written by hand may be short. Pairs that never act make it up.
    const search::Genome inert = creature.inert_genome();
    while (std::ssize(genome) < GenomeLayout::min_pairs * layout.pair_size()) {
        genome.insert(genome.end(), inert.begin(), inert.begin() + layout.pair_size());
    }
    creature.behavior.pairs = static_cast<int>(genome.size()) / layout.pair_size();
    return genome;
}

} // namespace

std::string to_json(const search::Champion& champion, const search::Creature& creature) {
    Json file = genome_format.new_file();
    file["fitness"] = champion.fitness;
    file["fitness_at_half_step"] = champion.at_half_step;
    file["fitness_at_quarter_step"] = champion.at_quarter_step;
    file["colony"] = champion.colony;
    file["generation"] = champion.generation;
    file["rods"] = rods_of(creature);
    file["senses"] = creature.sense_names();

    const GenomeLayout layout = creature.layout();
    const auto genes = [&](int first, int count) {
        return Numbers(champion.genome.begin() + first, champion.genome.begin() + first + count);
    };
    for (int pair = 0; pair < layout.pairs; ++pair) {
        file["pairs"].push_back({{"center", genes(layout.center(pair, 0), layout.senses())},
                                 {"sharpness", genes(layout.sharpness(pair, 0), layout.senses())},
                                 {"target_radians", genes(layout.target(pair, 0), layout.joints)},
                                 {"time_constant", champion.genome[layout.time_constant(pair)]}});
    }
    return file.dump(2) + "\n";
}

search::Genome load_genome(const InputFile& file, search::Creature& creature) {
    try {
        return genome_format.read_text(file.text, [&](const Json& json) { return read_genome(json, creature); });
    } catch (const InputError& error) {
        throw InputError(file.origin + ": " + error.what());
    }
}

} // namespace krene::app
