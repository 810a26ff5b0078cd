#include <krene/core/io/restarts.hpp>

#include <krene/core/io/file.hpp>
#include <krene/core/io/hdf5.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace krene::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_name = "krene-restart";
constexpr int format_version = 1;
constexpr const char* common_group = "common";

std::string name_of(int number) {
    return fmt::format("restart/{:06}.h5", number);
}

std::string group_of(int rank, int piece) {
    return fmt::format("piece-{}-{}", rank, piece);
}

/// The latest first.
std::vector<int> numbers_in(const fs::path& folder) {
    std::vector<int> numbers;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(folder / "restart", ignored)) {
        if (const int number = std::atoi(file.filename().c_str()); file == folder / name_of(number)) {
            numbers.push_back(number);
        }
    }
    std::ranges::sort(numbers, std::greater<>());
    return numbers;
}

/// Where the pieces of the ranks that saved are.
struct Contents {
    struct Holding {
        int pieces = 0;
        int part = 0;
    };

    std::vector<Holding> by_rank;

    void keep(Archive& archive) {
        std::string format = format_name;
        int version = format_version;
        archive("format", format);
        archive("version", version);
        require_whole(format == format_name, "format");
        if (version != format_version) {
            throw InputError(
                fmt::format("this restart has version {}, and Krene reads version {}", version, format_version));
        }
        archive.each("ranks", by_rank, [&](Holding& holding) {
            archive("ranks.pieces", holding.pieces);
            archive("ranks.part", holding.part);
        });
    }

    /// As many ranks as saved take back their own pieces. Any other number divide them evenly.
    void for_each_own(const Ranks& ranks, const std::function<void(int part, const std::string& group)>& visit) const {
        const auto add = [](std::int64_t sum, Holding holding) { return sum + holding.pieces; };
        const Share share = ranks.share_of(std::accumulate(by_rank.begin(), by_rank.end(), std::int64_t{0}, add));
        std::int64_t number = 0;
        for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
            for (int piece = 0; piece < by_rank[rank].pieces; ++piece, ++number) {
                if (std::ssize(by_rank) == ranks.size() ? rank == ranks.rank() : share.holds(number)) {
                    visit(by_rank[rank].part, group_of(rank, piece));
                }
            }
        }
    }
};

/// The file of a further writer lies beside the first.
fs::path part_of(const fs::path& first, int part) {
    return part > 0 ? first.parent_path() / fmt::format("{}-{}.h5", first.stem().string(), part) : first;
}

/// Returns the faults of those before the first that loads.
std::vector<std::string> try_in_turn(const std::vector<int>& numbers, const std::function<void(int)>& load) {
    std::vector<std::string> faults;
    for (const int number : numbers) {
        try {
            load(number);
            return faults;
        } catch (const InputError& error) {
            faults.emplace_back(error.what());
        }
    }
    throw InputError(fmt::format("no restart can be read: {}", fmt::join(faults, "; ")));
}

} // namespace

void load_restart(const fs::path& first, const Ranks& ranks, const Restarts::Keep& keep) {
    fs::path file = first;
    try {
        Archive head(Hdf5File(file, Hdf5File::Mode::read).read(common_group), 1, {});
        Contents contents;
        contents.keep(head);
        Archive archive(std::move(head.values()), static_cast<int>(contents.by_rank.size()),
                        [&](const Archive::Take& take) {
                            contents.for_each_own(ranks, [&](int part, const std::string& group) {
                                file = part_of(first, part);
                                take(Hdf5File(file, Hdf5File::Mode::read).read(group));
                            });
                        });
        keep(archive);
    } catch (const InputError& error) {
        throw InputError(file.string() + ": " + error.what());
    }
}

void save_restart(const fs::path& path, const Funnel& funnel, const Restarts::Keep& keep) {
    const Ranks& ranks = funnel.ranks();
    Contents::Holding own{.pieces = 0, .part = funnel.group()};
    if (!funnel.is_writer()) {
        Archive archive([&](const Datasets& piece) {
            ranks.send(funnel.writer(), to_hdf5(piece));
            ++own.pieces;
        });
        keep(archive);
        ranks.send(funnel.writer(), "");
        std::ignore = ranks.gather(own);
        return;
    }
    replace(part_of(path, funnel.group()), [&](const fs::path& draft) {
        Hdf5File file(draft, Hdf5File::Mode::create);
        Archive archive([&](const Datasets& piece) { file.write(group_of(ranks.rank(), own.pieces++), piece); });
        keep(archive);
        funnel.for_each_follower([&](int rank) {
            int piece = 0;
            for (std::string bytes; !(bytes = ranks.receive(rank)).empty();) {
                file.write(group_of(rank, piece++), from_hdf5(bytes));
            }
        });
        if (ranks.is_first()) {
            Contents{ranks.gather(own)}.keep(archive); // The other writers get here once their parts are in place.
            file.write(common_group, archive.values());
        }
        file.close();
    });
    if (!ranks.is_first()) {
        std::ignore = ranks.gather(own);
    }
}

bool Restarts::exist_in(const fs::path& folder) {
    return !numbers_in(folder).empty();
}

void Restarts::peek(const fs::path& folder, const Keep& keep) {
    try_in_turn(numbers_in(folder), [&](int number) { load_restart(folder / name_of(number), {}, keep); });
}

std::vector<std::string> Restarts::load(const Keep& keep) {
    const Ranks& all = folder_.ranks();
    const std::vector<int> numbers = all.concatenate(all.is_first() ? numbers_in(folder_.path()) : std::vector<int>());
    latest_ = numbers.empty() ? 0 : numbers.front();
    return try_in_turn(numbers, [&](int number) {
        all.together([&] { load_restart(folder_.path() / name_of(number), funnel_.ranks(), keep); });
        last_good_ = number;
    });
}

void Restarts::save(const Keep& keep) {
    if (!funnel_.ranks().are_several() && !folder_.ranks().is_first()) {
        return;
    }
    ++latest_;
    for (int part = 0; part < funnel_.writers(); ++part) {
        folder_.claim(part_of(name_of(latest_), part));
    }
    funnel_.ranks().wait();
    save_restart(folder_.path() / name_of(latest_), funnel_, keep);
    folder_.prune(files, [&](int number) { return number == latest_ || number == last_good_; });
    last_good_ = latest_;
}

} // namespace krene::io
