#include <krene/core/geometry/metaballs.hpp>

#include <krene/core/math/vec.hpp>
#include <krene/core/random.hpp>

#include <algorithm>
#include <map>
#include <numbers>

namespace krene {
namespace {

using Node = MetaballField::Node;

constexpr int cells_per_spacing = 2;
constexpr int cell_ticks = 256; ///< Positions are whole ticks.
constexpr int tile_ticks = MetaballField::tile_cells * cell_ticks;

/// 1.3 spacings. A wider ball is smoother, but from 1.46 on, a lone particle stays under the level.
constexpr int radius = 666;

/// A ball's value is ((R^2 - r^2) / 2^9)^3 / 2^16, which fits an int at every step.
KRENE_INLINE int ball(int distance_squared) {
    const int base = max(radius * radius - distance_squared, 0) >> 9;
    return base * base * base >> 16;
}

/// The mean of the field within the fluid: the integral of a ball, over the volume of a particle.
double bulk_value(int dimensions) {
    const double integral = std::numbers::pi * (dimensions == 3 ? 64.0 / 315 : 1.0 / 4);
    return ball(0) * integral * std::pow(double{radius} / (cells_per_spacing * cell_ticks), dimensions);
}

/// A particle, in ticks from the first node of a tile that it reaches.
using Offset = Vec<std::int16_t, 3>;

/// Lists the tiles that particles reach, and the particles that reach each.
class Bins {
public:
    void add(const Node& ticks, int dimensions) {
        const auto tile_of = [](std::int64_t x) { return (x - (x < 0 ? tile_ticks - 1 : 0)) / tile_ticks; };
        Node low{};
        Node high{};
        for (int a = 0; a < dimensions; ++a) {
            low[a] = tile_of(ticks[a] - radius);
            high[a] = tile_of(ticks[a] + radius);
        }
        for (auto z = low[2]; z <= high[2]; ++z) {
            for (auto y = low[1]; y <= high[1]; ++y) {
                for (auto x = low[0]; x <= high[0]; ++x) {
                    const Node offset{ticks[0] - x * tile_ticks, ticks[1] - y * tile_ticks, ticks[2] - z * tile_ticks};
                    members_of({x, y, z}).push_back(vec<std::int16_t, 3>(offset));
                }
            }
        }
    }

    /// Tile t has the offsets from `starts[t]` up to `starts[t + 1]`.
    void flatten(std::vector<Node>& tiles, std::vector<std::size_t>& starts, std::vector<Offset>& offsets) const {
        starts = {0};
        for (const auto& [tile, members] : bins_) {
            constexpr int cells = MetaballField::tile_cells;
            tiles.push_back({tile[0] * cells, tile[1] * cells, tile[2] * cells});
            offsets.insert(offsets.end(), members.begin(), members.end());
            starts.push_back(offsets.size());
        }
    }

private:
    /// Particles come nearly sorted, so most find their tiles among those that were met lately.
    std::vector<Offset>& members_of(const Node& tile) {
        auto*& recent = recent_[(tile[0] & 63) << 4 | (tile[1] & 3) << 2 | (tile[2] & 3)];
        if (recent == nullptr || recent->first != tile) {
            recent = &*bins_.try_emplace(tile).first;
        }
        return recent->second;
    }

    std::map<Node, std::vector<Offset>> bins_;
    std::array<std::pair<const Node, std::vector<Offset>>*, 1024> recent_{};
};

template <class Value>
Bins binned(const std::vector<Value>& points, int dimensions, double pitch) {
    Bins bins;
    for (std::size_t first = 0; first < points.size(); first += 3) {
        Node ticks{};
        bool is_finite = true;
        for (int a = 0; a < dimensions; ++a) {
            const double x = static_cast<double>(points[first + a]) * (cell_ticks / pitch);
            is_finite = is_finite && std::abs(x) < 1e18;
            ticks[a] = is_finite ? static_cast<std::int64_t>(std::rint(x)) : 0;
        }
        if (is_finite) {
            bins.add(ticks, dimensions);
        }
    }
    return bins;
}

/// One thread sums one layer of a tile.
struct Splat {
    Kokkos::View<const std::size_t*> starts;
    Kokkos::View<const Offset*> offsets;
    Kokkos::View<int*, MemorySpace> values;
    int layers;

    KOKKOS_FUNCTION void operator()(std::int64_t layer) const {
        constexpr int side = MetaballField::tile_nodes;
        constexpr int nodes = side * side;
        const std::int64_t tile = layer / layers;
        const int z = static_cast<int>(layer % layers) * cell_ticks;
        int sums[nodes] = {};
        for (std::size_t p = starts(tile); p < starts(tile + 1); ++p) {
            const Offset at = offsets(p);
            if (const int above = square(z - at[2]); above < radius * radius) {
                for (int n = 0; n < nodes; ++n) {
                    sums[n] +=
                        ball(square(n % side * cell_ticks - at[0]) + square(n / side * cell_ticks - at[1]) + above);
                }
            }
        }
        for (int n = 0; n < nodes; ++n) {
            values(layer * nodes + n) = sums[n];
        }
    }
};

} // namespace

MetaballField splat_metaballs(const Frame& frame, int dimensions, double spacing) {
    MetaballField field;
    field.dimensions = dimensions;
    field.pitch = spacing / cells_per_spacing;
    // Half the bulk value puts a flat surface in its place. A little less makes up for rounded edges.
    field.level = std::floor(0.48 * bulk_value(dimensions)) + 0.5;

    std::vector<std::size_t> starts;
    std::vector<Offset> offsets;
    std::visit([&](const auto& points) { return binned(points, dimensions, field.pitch); }, frame.points.values)
        .flatten(field.tiles, starts, offsets);

    field.values.resize(field.tiles.size() * field.nodes_per_tile());
    const HostSpan<int> host(field.values.data(), field.values.size());
    const Splat splat{to_device("metaballs: starts", starts.data(), starts.size()),
                      to_device("metaballs: offsets", offsets.data(), offsets.size()),
                      Kokkos::create_mirror_view(MemorySpace{}, host), dimensions == 3 ? MetaballField::tile_nodes : 1};
    Kokkos::parallel_for("metaballs: splat", field.tiles.size() * splat.layers, splat);
    Kokkos::deep_copy(host, splat.values);
    return field;
}

MetaballField summed_over(const Ranks& ranks, MetaballField field) {
    if (!ranks.are_several()) {
        return field;
    }
    const std::ptrdiff_t size = field.nodes_per_tile();
    std::vector<std::vector<MetaballField::Node>> tiles(ranks.size());
    std::vector<std::vector<int>> values(ranks.size());
    for (std::ptrdiff_t k = 0; k < std::ssize(field.tiles); ++k) {
        std::uint64_t hash = 0;
        for (const std::int64_t place : MetaballField::brick_of(field.tiles[k])) {
            hash = RandomStream(hash, 0).bits(place);
        }
        tiles[hash % ranks.size()].push_back(field.tiles[k]);
        std::copy_n(&field.values[k * size], size, std::back_inserter(values[hash % ranks.size()]));
    }
    const std::vector<MetaballField::Node> own_tiles = ranks.scatter(std::move(tiles));
    const std::vector<int> own_values = ranks.scatter(std::move(values));
    field.tiles.clear();
    field.values.clear();
    std::map<MetaballField::Node, std::size_t> starts;
    for (std::ptrdiff_t k = 0; k < std::ssize(own_tiles); ++k) {
        const auto [entry, is_new] = starts.try_emplace(own_tiles[k], field.values.size());
        if (is_new) {
            field.tiles.push_back(own_tiles[k]);
            field.values.resize(field.values.size() + size);
        }
        int* const sums = &field.values[entry->second];
        std::transform(sums, sums + size, &own_values[k * size], sums, std::plus<>());
    }
    return field;
}

} // namespace krene
