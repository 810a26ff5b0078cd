#include <krene/core/io/output_folder.hpp>

#include <krene/core/error.hpp>
#include <krene/core/io/file.hpp>

#include <fmt/format.h>

#include <fnmatch.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <set>
#include <utility>

namespace krene::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* ledger_name = ".krene-files"; // Each line is a name, a tab, and a checksum or nothing.
constexpr const char* lock_name = ".krene-lock";

/// FNV-1a, which unlike std::hash is the same in every build.
template <class Iterator>
std::string hash_of(Iterator byte, Iterator end) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (; byte != end; ++byte) {
        hash = (hash ^ static_cast<unsigned char>(*byte)) * 0x100000001b3;
    }
    return fmt::format("{:016x}", hash);
}

std::string checksum_of_file(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return hash_of(std::istreambuf_iterator<char>(stream), {});
}

[[noreturn]] void fail_to_use(const fs::path& folder, std::error_code error) {
    if (error == std::errc::no_space_on_device || error.value() == EDQUOT) {
        fail_to_write(folder, error.message());
    }
    throw InputError(fmt::format("cannot use {} as the output folder: {}", folder.string(), error.message()));
}

[[noreturn]] void refuse_foreign(const fs::path& file) {
    throw InputError(file.string() + " is in the way: Krene did not write it, or it has been edited since. "
                                     "Move it, or choose another folder with --out");
}

} // namespace

OutputFolder::OutputFolder(fs::path path, const std::vector<std::string>& wanted, bool overwrite, Ranks ranks)
    : path_(std::move(path)), ranks_(ranks) {
    ranks_.together([&] {
        if (ranks_.is_first()) {
            open(wanted, overwrite);
        }
    });
}

void OutputFolder::open(const std::vector<std::string>& wanted, bool overwrite) {
    // Before the lock file is made, so that a refusal leaves no trace in someone else's folder.
    if (std::error_code ignored; !fs::exists(path_ / ledger_name, ignored)) {
        refuse_foreign_files(wanted);
    }
    lock();
    read_ledger();
    refuse_foreign_files(wanted);
    if (!earlier_.empty() && !overwrite) {
        throw InputError(path_.string() + " holds results. Pass --overwrite to replace them, or choose another "
                                          "folder with --out");
    }
}

void OutputFolder::lock() {
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) {
        fail_to_use(path_, error);
    }
    lock_.reset(std::fopen((path_ / lock_name).c_str(), "ae"));
    if (!lock_) {
        fail_to_use(path_, {errno, std::generic_category()});
    }
    // Other failures mean a file system without locks, as some clusters have.
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InputError(path_.string() + " is in use by another run");
    }
}

void OutputFolder::read_ledger() {
    std::ifstream ledger(path_ / ledger_name);
    for (Entry entry; std::getline(ledger, entry.name, '\t') && std::getline(ledger, entry.checksum);) {
        if (entry.name.starts_with('/') || entry.name.find("..") != std::string::npos) {
            continue;
        }
        const fs::path file = path_ / entry.name;
        const bool is_ours = fs::is_regular_file(fs::symlink_status(file)) &&
                             (entry.checksum.empty() || entry.checksum == checksum_of_file(file));
        if (is_ours || (!fs::exists(fs::symlink_status(file)) && fs::exists(draft_of(file)))) {
            earlier_.push_back(entry);
        }
    }
}

void OutputFolder::refuse_foreign_files(const std::vector<std::string>& wanted) const {
    std::set<fs::path> ours;
    for (const Entry& entry : earlier_) {
        ours.insert(path_ / entry.name);
    }

    for (const fs::path pattern : wanted) {
        const fs::path folder = path_ / pattern.parent_path();
        std::error_code ignored;
        if (pattern.has_parent_path() && fs::exists(fs::symlink_status(folder, ignored)) && !fs::is_directory(folder)) {
            refuse_foreign(folder);
        }
        for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
            if (fnmatch(pattern.filename().c_str(), file.filename().c_str(), 0) == 0 && !ours.contains(file)) {
                refuse_foreign(file);
            }
        }
    }
}

std::vector<std::string> OutputFolder::earlier_results() const {
    std::vector<std::string> names;
    for (const Entry& entry : earlier_) {
        if (entry.checksum.empty()) {
            names.push_back(entry.name);
        }
    }
    return names;
}

void OutputFolder::prune(const std::string& wanted, const std::function<bool(int)>& is_kept) const {
    if (!ranks_.is_first()) {
        return;
    }
    const fs::path pattern = path_ / wanted;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(pattern.parent_path(), ignored)) {
        if (fnmatch(pattern.filename().c_str(), file.filename().c_str(), 0) == 0 &&
            !is_kept(std::stoi(file.filename()))) {
            fs::remove(file);
        }
    }
}

void OutputFolder::clear() {
    if (!ranks_.is_first()) {
        return;
    }
    // In the order of writing, so that an index goes before the files that it lists.
    std::string kept;
    for (const Entry& entry : std::exchange(earlier_, {})) {
        fs::remove(draft_of(path_ / entry.name));
        if (entry.checksum.empty()) {
            fs::remove(path_ / entry.name);
        } else {
            kept += entry.name + '\t' + entry.checksum + '\n';
        }
    }
    replace(path_ / ledger_name, kept);
}

void OutputFolder::record(const Entry& entry) {
    const std::scoped_lock guard(ledger_mutex_);
    append(path_ / ledger_name, entry.name + '\t' + entry.checksum + '\n');
}

fs::path OutputFolder::claim(const std::string& name) {
    return claim(Entry{.name = name, .checksum = ""});
}

fs::path OutputFolder::claim(const Entry& entry) {
    fs::path file = path_ / entry.name;
    if (!ranks_.is_first()) {
        return file;
    }
    record(entry);
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (error) {
        fail_to_write(file, error.message());
    }
    return file;
}

void OutputFolder::write(const std::string& name, std::string_view text) {
    if (ranks_.is_first()) {
        replace(claim(name), text);
    }
}

void OutputFolder::write_editable(const std::string& name, std::string_view text) {
    if (ranks_.is_first()) {
        replace(claim(Entry{.name = name, .checksum = checksum(text)}), text);
    }
}

std::string checksum(std::string_view text) {
    return hash_of(text.begin(), text.end());
}

fs::path create_numbered_folder(const fs::path& parent, const std::string& stem) {
    std::error_code error;
    fs::create_directories(parent, error);
    for (int number = 1; !error || error == std::errc::file_exists; ++number) {
        fs::path folder = parent / fmt::format("{}-{:03}", stem, number);
        if (fs::create_directory(folder, error)) {
            return folder;
        }
    }
    fail_to_use(parent, error);
}

} // namespace krene::io
