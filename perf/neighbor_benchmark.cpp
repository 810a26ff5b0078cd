// Building a structure and searching from each of its points, against nanoflann. Every case reports what it found
// per point, by which the contestants are checked against each other.

#include <krene/core/neighbors/nearest.hpp>
#include <krene/core/neighbors/traversal.hpp>
#include <krene/core/neighbors/within.hpp>
#include <krene/perf/benchmark_main.hpp>

#include <nanoflann.hpp>

#include <numbers>
#include <numeric>
#include <random>

namespace {

using namespace krene;

constexpr int nearest_count = 16;

struct Case {
    std::vector<Vec<float, 3>> points;
    float radius;

    [[nodiscard]] int size() const { return static_cast<int>(points.size()); }

    // What nanoflann asks of a set of points.
    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t i, int axis) const { return points[i][axis]; }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};

/// Points in random order, at a mean density of 1. `uniform` has 32 neighbours within its radius, and `sparse` has a
/// tenth of one. `clustered` is Gaussian clumps whose widths differ thirtyfold, with about 32 on average.
Case make_case(const std::string& kind, int size) {
    std::mt19937 engine(1);
    const float side = std::cbrt(static_cast<float>(size));
    std::uniform_real_distribution<float> uniform(0, 1);
    std::normal_distribution<float> normal;
    Case result{{}, std::cbrt((kind == "sparse" ? 0.1F : 32.0F) * 3 / (4 * std::numbers::pi_v<float>))};
    while (result.size() < size) {
        const Vec<float, 3> place = side * Vec<float, 3>{uniform(engine), uniform(engine), uniform(engine)};
        if (kind != "clustered") {
            result.points.push_back(place);
            continue;
        }
        const float width = 0.1F * std::pow(30.0F, uniform(engine));
        for (int i = 0; i < 1000; ++i) {
            result.points.push_back(place + width * Vec<float, 3>{normal(engine), normal(engine), normal(engine)});
        }
        result.radius = 0.16F;
    }
    std::shuffle(result.points.begin(), result.points.end(), engine);
    result.points.resize(size);
    perf::save_array(perf::flows_folder() / (kind + "_" + std::to_string(size) + ".f32"), result.points);
    return result;
}

Points<float, 3> on_device(const Case& given) {
    const Points<float, 3> points("points", given.points.size());
    const auto host = Kokkos::create_mirror_view(points);
    for (int i = 0; i < 3 * given.size(); ++i) {
        host(i / 3, i % 3) = given.points[i / 3][i % 3];
    }
    Kokkos::deep_copy(points, host);
    return points;
}

template <class Value>
double sum_on_host(const Value* values, std::size_t size) {
    std::vector<Value> host(size);
    Kokkos::deep_copy(HostSpan<Value>(host.data(), size), Kokkos::View<const Value*>(values, size));
    return std::accumulate(host.begin(), host.end(), 0.0);
}

/// Each contestant times itself, and returns the sum of what it found: distances for the nearest, or else counts.
using Contestant = double (*)(benchmark::State&, const Case&);

double tree_nearest(benchmark::State& state, const Case& given) {
    const auto points = on_device(given);
    KdTree<float, 3> tree;
    Nearest<float> nearest;
    perf::time(state, [&] {
        tree.build(points);
        find_nearest(tree, nearest_count, nearest);
    });
    return sum_on_host(nearest.distances.data(), nearest.distances.size());
}

template <class Index>
void count_neighbors(const Index& index, const Kokkos::View<const int*>& order, int* counts) {
    for_each_block<float>(
        "count neighbours", {order.extent_int(0)}, KOKKOS_LAMBDA(const Block<float>& block) {
            int found[lane_count<float>] = {};
            for_each_neighbor(index, block, load_points(block, index.coordinates),
                              [&](int lane, int) { ++found[lane]; });
            for (int lane = 0; lane < block.count; ++lane) {
                counts[order(block.first + lane)] = found[lane];
            }
        });
}

double tree_radius(benchmark::State& state, const Case& given) {
    const auto points = on_device(given);
    const Kokkos::View<int*> counts("counts", given.points.size());
    KdTree<float, 3> tree;
    perf::time(state, [&] {
        tree.build(points);
        count_neighbors(tree.index(given.radius), tree.order(), counts.data());
    });
    return sum_on_host(counts.data(), counts.size());
}

double hash_radius(benchmark::State& state, const Case& given) {
    const auto points = on_device(given);
    const Kokkos::View<int*> counts("counts", given.points.size());
    SpatialHash<float, 3> hash(given.radius);
    perf::time(state, [&] {
        hash.build(points);
        count_neighbors(hash.index(), hash.order(), counts.data());
    });
    return sum_on_host(counts.data(), counts.size());
}

double tree_table(benchmark::State& state, const Case& given) {
    const auto points = on_device(given);
    KdTree<float, 3> tree;
    Within within;
    perf::time(state, [&] {
        tree.build(points);
        within = find_within(tree, points, given.radius);
    });
    return static_cast<double>(within.indices.size());
}

using Nanoflann = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Case>, Case, 3>;

/// Calls `search(tree, i)` on all threads, in the tree's order. That is three times as fast as the given one.
template <class Search>
void time_nanoflann(benchmark::State& state, const Case& given, const Search& search) {
    using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
    perf::time(state, [&] {
        const Nanoflann tree(3, given, {16});
        Kokkos::parallel_for("nanoflann", Policy(0, given.size()), [&](std::size_t i) { search(tree, tree.vAcc[i]); });
    });
}

double nanoflann_nearest(benchmark::State& state, const Case& given) {
    std::vector<std::uint32_t> indices(given.points.size() * nearest_count);
    std::vector<float> squares(indices.size());
    time_nanoflann(state, given, [&](const Nanoflann& tree, std::size_t i) {
        tree.knnSearch(&given.points[i][0], nearest_count, &indices[i * nearest_count], &squares[i * nearest_count]);
    });
    return std::transform_reduce(squares.begin(), squares.end(), 0.0, std::plus(), [](double x) { return sqrt(x); });
}

double nanoflann_radius(benchmark::State& state, const Case& given) {
    std::vector<std::size_t> counts(given.points.size());
    time_nanoflann(state, given, [&](const Nanoflann& tree, std::size_t i) {
        thread_local std::vector<std::pair<std::uint32_t, float>> found;
        counts[i] = tree.radiusSearch(&given.points[i][0], square(given.radius), found, {0, 0, false});
    });
    return std::accumulate(counts.begin(), counts.end(), 0.0);
}

void measure(benchmark::State& state, const std::string& kind, Contestant contestant) {
    const Case given = make_case(kind, static_cast<int>(state.range(0)));
    state.counters["found"] = contestant(state, given) / given.size();
    state.SetItemsProcessed(state.iterations() * given.size());
}

void add(const std::string& name, Contestant contestant) {
    const std::string prefix = "neighbors/" + name + "/";
    for (const std::string kind : {"uniform", "clustered", "sparse"}) {
        for (const std::int64_t size : {10'000, 1'000'000}) {
            perf::add_case(prefix + kind, size, 2'000'000 / size, measure, kind, contestant);
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        add("nearest/tree", tree_nearest);
        add("nearest/nanoflann", nanoflann_nearest);
        add("radius/tree", tree_radius);
        add("radius/hash", hash_radius);
        add("radius/table", tree_table);
        add("radius/nanoflann", nanoflann_radius);
    });
}
