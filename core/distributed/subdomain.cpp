#include <krene/core/distributed/subdomain.hpp>

#include <krene/core/distributed/bisection.hpp>
#include <krene/core/neighbors/detail/bounds.hpp>
#include <krene/core/neighbors/sorted_points.hpp>
#include <krene/core/random.hpp>
#include <krene/core/runtime.hpp>

#include <algorithm>

namespace krene {

namespace {

constexpr double tolerated_imbalance = 1.03;
constexpr int steps_between_vain_balancings = 10; // Few particles, or many in one plane, cannot be balanced.
constexpr double samples_per_rank = 1 << 16;

/// One point from each run of `stride`, at random within it, since a regular pick would beat against a lattice.
template <class Real, int D>
std::vector<Triple> sample(const Region<Real, D>& region, const Spot<Real, D>* spots, int count, int stride) {
    const Kokkos::View<Vec<double, 3>*> points("balance: samples", count / stride);
    const RandomStream random(0, 0);
    Kokkos::parallel_for(
        "balance: sample", points.size(), KOKKOS_LAMBDA(int k) {
            const Vec<Real, D> point = region.in_domain(spots[k * stride + random.bits(k) % stride].position);
            for (int a = 0; a < D; ++a) {
                points(k)[a] = point[a];
            }
        });
    std::vector<Triple> on_host(points.size());
    copy_from(points, reinterpret_cast<Vec<double, 3>*>(on_host.data()));
    return on_host;
}

template <class Real, int D>
detail::Bounds<Real, D> list_leavers(const Region<Real, D>& region, const Spot<Real, D>* spots, int count,
                                     Selection& leavers) {
    leavers.select<Real>(
        "migration: leavers", count, 1,
        KOKKOS_LAMBDA(const Block<Real>& block, int) { return lane_bits(!region.holds(block.load(spots).position)); });
    const int* listed = leavers.items();
    return reduce_blocks<Real, detail::Bounds<Real, D>>(
        "migration: bounds", {leavers.size()},
        KOKKOS_LAMBDA(const Block<Real>& block, detail::Bounds<Real, D>& bounds) {
            bounds.include(region.in_domain(block.load(spots, listed).position));
        });
}

template <class Real, int D>
void address_leavers(const detail::Peer<Real, D>* peers, int peer_count, const Spot<Real, D>* spots,
                     const Selection& leavers, Selection& lists) {
    const int* listed = leavers.items();
    lists.select<Real>(
        "migration: destinations", leavers.size(), peer_count,
        KOKKOS_LAMBDA(const Block<Real>& block, int k) {
            return lane_bits(peers[k].region.holds(block.load(spots, listed).position));
        },
        listed);
}

/// In two stages, since most particles are near no face.
template <class Real, int D>
void address_ghosts(const Region<Real, D>& region, Real most_margin, const detail::Peer<Real, D>* peers, int peer_count,
                    const Spot<Real, D>* spots, int count, Selection& border, Selection& lists) {
    using T = Lanes<Real>;
    border.select<Real>(
        "ghosts: border", count, 1, KOKKOS_LAMBDA(const Block<Real>& block, int) {
            const Spot<T, D> spot = block.load(spots);
            return lane_bits(region.depth(spot.position) < spot.reach + T(most_margin));
        });
    const int* listed = border.items();
    lists.select<Real>(
        "ghosts: destinations", border.size(), peer_count,
        KOKKOS_LAMBDA(const Block<Real>& block, int k) {
            const Spot<T, D> spot = block.load(spots, listed);
            return lane_bits(peers[k].region.gap(spot.position) < spot.reach + T(peers[k].margin));
        },
        listed);
}

/// Lists the removed rows among the first `remaining`, and the rows after those that stay.
void pair_gaps(const int* removed, int removals, int remaining, int* last_rows, Selection& gaps, Selection& fillers) {
    Kokkos::parallel_for("removal: last rows", removals, KOKKOS_LAMBDA(int k) { last_rows[k] = remaining + k; });
    Kokkos::parallel_for(
        "removal: mark", removals, KOKKOS_LAMBDA(int k) {
            if (removed[k] >= remaining) {
                last_rows[removed[k] - remaining] = -1;
            }
        });
    gaps.select_each("removal: gaps", removals, KOKKOS_LAMBDA(int k) { return removed[k] < remaining; }, removed);
    fillers.select_each("removal: fillers", removals, KOKKOS_LAMBDA(int k) { return last_rows[k] >= 0; }, last_rows);
}

} // namespace

template <class Real, int D>
Subdomain<Real, D>::Subdomain(Ranks ranks, const Triple& size, const Periodicity<Real, D>& periodicity)
    : ranks_(ranks), size_(size), periodicity_(periodicity),
      rounding_(16 * std::numeric_limits<Real>::epsilon() * Real(sqrt(norm_squared(vec<double, D>(size))))),
      regions_(ranks.size(), Region<Real, D>::of({{}, size}, size, periodicity)), margins_(ranks.size()),
      migration_(ranks, mpi_reads_the_device()), haunting_(ranks, mpi_reads_the_device()) {
    reserve(peers_, "subdomain: peers", ranks.size());
}

template <class Real, int D>
Spot<Real, D>* Subdomain<Real, D>::spots(int count) {
    if (spots_.extent_int(0) < max(count, 1)) {
        Kokkos::View<Spot<Real, D>*> more("subdomain: spots", count + count / 8 + 1);
        Kokkos::deep_copy(Kokkos::subview(more, Kokkos::make_pair(std::size_t{0}, spots_.size())), spots_);
        spots_ = more;
    }
    return spots_.data();
}

template <class Real, int D>
Columns Subdomain<Real, D>::columns_for(int count, const MakeRoom& make_room) {
    const Luggage luggage = make_room(count);
    return {luggage.records, Column::of(luggage.ids), Column::of(spots(count))};
}

template <class Real, int D>
Points<Real, D> Subdomain<Real, D>::exchange(int count, Real most_reach, const MakeRoom& make_room) {
    owned_ = count;
    Census census = boxes_.empty() ? Census{.imbalance = HUGE_VAL} : plan_migration();
    steps_to_balancing_ = max(steps_to_balancing_ - 1, 0);
    if (census.imbalance > tolerated_imbalance && steps_to_balancing_ == 0) {
        balance();
        census = plan_migration();
        steps_to_balancing_ = census.imbalance > tolerated_imbalance ? steps_between_vain_balancings : 0;
    }
    note(census);
    migrate(make_room);
    add_ghosts(most_reach, make_room);
    reserve(positions_, "subdomain: positions", D * spots_.size());
    const Points<Real, D> points(positions_.data(), owned_ + haunting_.arrivals());
    copy_positions(spots_.data(), points);
    return points;
}

template <class Real, int D>
void Subdomain<Real, D>::balance() {
    double total = owned_;
    ranks_.sum({&total, 1});
    const int stride = max(static_cast<int>(total / ranks_.size() / samples_per_rank), 1);
    boxes_ = bisect(ranks_, ranks_.size(), D, size_, sample(region(), spots_.data(), owned_, stride));
    set_regions();
    ++traffic_.balancings;
}

template <class Real, int D>
void Subdomain<Real, D>::set_regions() {
    std::transform(boxes_.begin(), boxes_.end(), regions_.begin(),
                   [&](const Box& box) { return Region<Real, D>::of(box, size_, periodicity_); });
    ++layout_;
}

template <class Real, int D>
std::vector<int> Subdomain<Real, D>::find_peers(const Vec<Real, D>& low, const Vec<Real, D>& high, Real reach) {
    std::vector<int> ranks;
    std::vector<detail::Peer<Real, D>> peers;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
        const Real margin = Real(margins_[rank]) + rounding_;
        if (rank != ranks_.rank() &&
            regions_[rank].gap(Real(0.5) * (low + high), Real(0.5) * (high - low)) < reach + margin) {
            ranks.push_back(rank);
            peers.push_back({regions_[rank], margin});
        }
    }
    copy_to(decltype(peers_)(peers_.data(), peers.size()), peers.data());
    return ranks;
}

template <class Real, int D>
auto Subdomain<Real, D>::plan_migration() -> Census {
    const auto bounds = list_leavers(region(), spots_.data(), owned_, candidates_);
    const int leavers = candidates_.size();
    const std::vector<int> peers = leavers > 0 ? find_peers(bounds.low, bounds.high, 0) : std::vector<int>();
    address_leavers(peers_.data(), static_cast<int>(peers.size()), spots_.data(), candidates_, lists_);
    if (lists_.size() != leavers) {
        throw RunError("a particle's position is no longer finite");
    }
    migration_.plan(peers, lists_);

    const Vec<int, 4> own{owned_ - leavers + migration_.arrivals(), haunting_.arrivals(), migration_.arrivals(),
                          haunting_.messages()};
    Vec<int, 4> most{};
    total_ = 0;
    for (const Vec<int, 4>& counts : ranks_.gather(own)) {
        total_ += counts[0];
        for (int k = 0; k < 4; ++k) {
            most[k] = max(most[k], counts[k]);
        }
    }
    return {most[0] / max(static_cast<double>(total_) / ranks_.size(), 1.0), most[1], most[2], most[3]};
}

template <class Real, int D>
void Subdomain<Real, D>::migrate(const MakeRoom& make_room) {
    const int leavers = migration_.departures();
    const int remaining = owned_ - leavers;
    const Columns columns = columns_for(max(owned_, remaining + migration_.arrivals()), make_room);
    reserve(departed_ids_, "migration: ids", leavers, leavers / 4);
    permute(make_room(0).ids, lists_.items(), leavers, departed_ids_.data());
    migration_.send(columns, {lists_.items()});
    remove(columns, owned_, lists_.items(), leavers);
    migration_.unpack(columns, {nullptr, remaining});
    owned_ = remaining + migration_.arrivals();
}

template <class Real, int D>
void Subdomain<Real, D>::add_ghosts(Real most_reach, const MakeRoom& make_room) {
    const std::vector<int> peers = find_peers(region().low, region().high, most_reach);
    double most_margin = 0;
    for (const int peer : peers) {
        most_margin = max(most_margin, margins_[peer]);
    }
    address_ghosts(region(), Real(most_margin) + rounding_, peers_.data(), static_cast<int>(peers.size()),
                   spots_.data(), owned_, candidates_, lists_);
    haunting_.plan(peers, lists_);
    const Columns columns = columns_for(owned_ + haunting_.arrivals(), make_room);
    haunting_.send(columns, {lists_.items()});
    haunting_.unpack(columns, {nullptr, owned_});
}

template <class Real, int D>
void Subdomain<Real, D>::note(const Census& census) {
    traffic_.imbalance = max(traffic_.imbalance, census.imbalance);
    if (exchanges_++ > 0) { // The first only deals the particles out.
        traffic_.ghosts += census.ghosts;
        traffic_.migrants += census.migrants;
        traffic_.peers += census.peers;
    }
}

template <class Real, int D>
Traffic Subdomain<Real, D>::traffic() const {
    const double steps = max(static_cast<double>(exchanges_ - 1), 1);
    return {traffic_.imbalance, traffic_.balancings, traffic_.ghosts / steps, traffic_.migrants / steps,
            traffic_.peers / steps};
}

template <class Real, int D>
void Subdomain<Real, D>::note_order(const int* order) {
    order_ = order;
    reserve(sorted_places_, "ghosts: places", spots_.size());
    reserve(sorted_originals_, "ghosts: originals", lists_.size(), lists_.size() / 4);
    invert_order("ghosts: places", order, owned_ + haunting_.arrivals(), sorted_places_.data());
    permute(sorted_places_.data(), lists_.items(), lists_.size(), sorted_originals_.data());
}

template <class Real, int D>
void Subdomain<Real, D>::refresh(Column column) {
    const Columns columns{column, Column{}, Column{}};
    haunting_.send(columns, {sorted_originals_.data()});
    haunting_.unpack(columns, {sorted_places_.data() + owned_});
}

template <class Real, int D>
void Subdomain<Real, D>::drop_ghosts(const Luggage& sorted) {
    remove({sorted.records, Column::of(sorted.ids), Column{}}, owned_ + haunting_.arrivals(),
           sorted_places_.data() + owned_, haunting_.arrivals());
}

template <class Real, int D>
void Subdomain<Real, D>::remove(const Columns& columns, int count, const int* removed, int removals) {
    reserve(last_rows_, "removal: last rows", removals, removals / 4);
    pair_gaps(removed, removals, count - removals, last_rows_.data(), gaps_, fillers_);
    copy_rows(columns, gaps_.size(), {fillers_.items()}, {gaps_.items()});
}

template <class Real, int D>
bool Subdomain<Real, D>::saw_enough(double needed) {
    const std::vector<double> needs = ranks_.gather(needed);
    const bool enough = std::equal(needs.begin(), needs.end(), margins_.begin(), std::less_equal<>());
    for (int rank = 0; rank < ranks_.size(); ++rank) {
        // A quarter to spare makes a second exchange rare.
        double& margin = margins_[rank];
        margin = std::isinf(needs[rank]) ? 2 * margin + 1e-3 * sqrt(norm_squared(vec<double, D>(size_)))
                                         : max(1.25 * needs[rank], enough ? 0.9 * margin : margin);
    }
    return enough;
}

template <class Real, int D>
void Subdomain<Real, D>::keep(Archive& archive) {
    if (archive.is_loading() && archive.ranks() != ranks_.size()) {
        boxes_.clear();
        steps_to_balancing_ = 0;
        return;
    }
    archive.each("regions", boxes_, [&](Box& box) {
        archive.fixed("regions", box.min.data(), 3);
        archive.fixed("regions", box.max.data(), 3);
    });
    require_whole(boxes_.empty() || boxes_.size() == regions_.size(), "regions");
    archive.fixed("margins", margins_.data(), margins_.size());
    archive("steps_to_balancing", steps_to_balancing_);
    if (archive.is_loading()) {
        set_regions();
    }
}

template class Subdomain<float, 2>;
template class Subdomain<float, 3>;
template class Subdomain<double, 2>;
template class Subdomain<double, 3>;

} // namespace krene
