// One world behind the model interface, with access to its boids by id.

#include <krene/physics/flock/flock.hpp>

#include <krene/physics/flock/worlds.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::flock {

namespace {

void find_places(int size, const std::int64_t* ids, int* places) {
    Kokkos::parallel_for("boids: places", size, KOKKOS_LAMBDA(int i) { places[ids[i]] = i; });
}

template <class Record>
void fetch(const Record* boids, const int* places, const std::int64_t* ids, const Kokkos::View<Record*>& chosen) {
    Kokkos::parallel_for("boids: read", chosen.size(), KOKKOS_LAMBDA(int k) { chosen(k) = boids[places[ids[k]]]; });
}

template <class Record>
void put(Record* boids, const int* places, const std::int64_t* ids, const Kokkos::View<Record*>& chosen) {
    Kokkos::parallel_for("boids: write", chosen.size(), KOKKOS_LAMBDA(int k) { boids[places[ids[k]]] = chosen(k); });
}

template <class Real, int D>
class Simulation final : public OneWorld<Flock, Worlds<Real, D>> {
    using Record = Boid<Real, D>;

public:
    explicit Simulation(const Definition& definition)
        : OneWorld<Flock, Worlds<Real, D>>(std::make_unique<Worlds<Real, D>>(definition, 1)),
          origin_(vec<double, D>(definition.domain.min)), periodicity_(periodicity_of<double, D>(definition.domain)) {}

    [[nodiscard]] std::vector<BoidState> read(std::span<const std::int64_t> ids) override {
        std::vector<BoidState> states;
        for (const Record& boid : records_of(ids)) {
            BoidState& state = states.emplace_back();
            for (int a = 0; a < D; ++a) {
                state.position[a] = origin_[a] + boid.position[a];
                state.velocity[a] = double{boid.speed} * boid.heading[a];
            }
        }
        return states;
    }

    void write(std::span<const std::int64_t> ids, std::span<const BoidState> boids) override {
        std::vector<std::int64_t> sorted(ids.begin(), ids.end());
        std::sort(sorted.begin(), sorted.end());
        if (ids.size() != boids.size() || std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) {
            throw InputError("writing boids needs one state for each id, and each id once");
        }
        std::vector<Record> records = records_of(ids);
        for (std::size_t k = 0; k < ids.size(); ++k) {
            overwrite(records[k], ids[k], boids[k]);
        }
        store(records);
    }

    void touch(const Touch& hand) override {
        if (hand.push) {
            std::vector<Record> records = records_of({&hand.push->number, 1});
            set_velocity(records[0], hand.push->velocity);
            store(records);
        }
    }

    void keep(Archive& archive) override {
        placed_at_ = -1;
        OneWorld<Flock, Worlds<Real, D>>::keep(archive);
    }

private:
    /// In the places of those that `records_of` last gave.
    void store(const std::vector<Record>& records) {
        put(this->world().boids().field.values, places_.data(), ids_.data(), to_device("boids: chosen", records));
    }

    /// A boid that is stopped keeps its heading.
    static void set_velocity(Record& boid, const Triple& velocity) {
        const double speed = sqrt(norm_squared(vec<double, D>(velocity)));
        boid.speed = Real(speed);
        boid.heading = speed > 0 ? vec<Real, D>(1 / speed * vec<double, D>(velocity)) : boid.heading;
    }

    std::vector<Record> records_of(std::span<const std::int64_t> ids) {
        if (this->world().definition().ranks.are_several()) {
            throw InputError("single boids can be read and written only while one rank has the whole flock");
        }
        const Crowd<Record> crowd = this->world().boids();
        const int size = crowd.extent.per_world;
        for (const std::int64_t id : ids) {
            if (id < 0 || id >= size) {
                throw InputError(fmt::format("there is no boid {}; the ids run from 0 to {}", id, size - 1));
            }
        }
        if (std::exchange(placed_at_, this->steps()) != this->steps()) {
            reserve(places_, "boids: places", size);
            find_places(size, crowd.ids, places_.data());
        }
        ids_ = to_device("boids: ids", ids.data(), ids.size());
        const Kokkos::View<Record*> chosen("boids: chosen", ids.size());
        fetch(crowd.field.values, places_.data(), ids_.data(), chosen);
        std::vector<Record> records(ids.size());
        copy_from(chosen, records.data());
        return records;
    }

    void overwrite(Record& boid, std::int64_t id, const BoidState& state) const {
        const Vec<double, D> position = vec<double, D>(state.position) - origin_;
        const double speed = sqrt(norm_squared(vec<double, D>(state.velocity)));
        if (!(norm_squared(position) < 1e30 && speed < 1e9)) {
            throw InputError(fmt::format("the position or velocity of boid {} is not finite, or is far too great", id));
        }
        const Vec<double, D> wrapped = periodicity_.wrapped(position);
        if (!this->world().room().is_free(vec<double, 3>(joined(wrapped, Vec<double, 1>{})))) {
            throw InputError(fmt::format("the position of boid {} is beyond a wall or inside an obstacle", id));
        }
        boid.position = vec<Real, D>(wrapped);
        set_velocity(boid, state.velocity);
    }

    Vec<double, D> origin_;
    Periodicity<double, D> periodicity_;
    Kokkos::View<int*> places_; ///< By id, as they were at the step `placed_at_`.
    std::int64_t placed_at_ = -1;
    Kokkos::View<std::int64_t*> ids_;
};

} // namespace

std::unique_ptr<Flock> make_model(const Definition& definition) {
    const Definition filled = plan(definition).definition;
    return filled.with_space(
        [&]<class Real, int D>() -> std::unique_ptr<Flock> { return std::make_unique<Simulation<Real, D>>(filled); });
}

std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds) {
    const Plan planned = plan(on_one_rank(definition));
    check_batch(worlds, definition.boids(), planned.memory_bytes);
    return planned.definition.with_space([&]<class Real, int D>() -> std::unique_ptr<Batch> {
        return std::make_unique<Worlds<Real, D>>(planned.definition, worlds);
    });
}

} // namespace krene::flock
