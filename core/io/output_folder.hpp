#pragma once

#include <krene/core/distributed/ranks.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace krene::io {

/// A folder of results, locked for as long as this object lives. The system frees the lock of a killed process.
///
/// A hidden ledger names each file before it is written. Only those files are ever replaced or deleted.
/// Among several ranks the first looks after the folder, and on the others nothing here touches it.
class OutputFolder {
public:
    /// Creates the folder if need be, and deletes nothing. `wanted` holds the names that will be written, with
    /// shell wildcards in their last part. Throws InputError if the folder is in use, if someone else's file has a
    /// wanted name, or if it holds results and `overwrite` is false.
    OutputFolder(std::filesystem::path path, const std::vector<std::string>& wanted, bool overwrite, Ranks ranks = {});

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const Ranks& ranks() const { return ranks_; }

    /// The names of the earlier results, without the editable files.
    [[nodiscard]] std::vector<std::string> earlier_results() const;

    /// Deletes the earlier results. Editable files stay until they are replaced: one may be this run's input.
    void clear();

    /// Enters `name` in the ledger, and returns the path to write. Any thread may call it.
    std::filesystem::path claim(const std::string& name);

    /// Claims a file, and replaces it whole.
    void write(const std::string& name, std::string_view text);

    /// Of the files that match a wanted name, each of which starts with a number, deletes those not kept.
    void prune(const std::string& wanted, const std::function<bool(int number)>& is_kept) const;

    /// Writes a file that people tend to edit. Once edited it is theirs.
    void write_editable(const std::string& name, std::string_view text);

private:
    struct Entry {
        std::string name;
        std::string checksum; ///< Of an editable file.
    };

    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void open(const std::vector<std::string>& wanted, bool overwrite);
    void lock();
    void read_ledger();
    void record(const Entry& entry);
    std::filesystem::path claim(const Entry& entry);
    void refuse_foreign_files(const std::vector<std::string>& wanted) const;

    std::filesystem::path path_;
    Ranks ranks_;
    std::unique_ptr<std::FILE, Closer> lock_;
    std::vector<Entry> earlier_; ///< The files of earlier runs that are still there, and still ours.
    std::mutex ledger_mutex_;
};

/// Sixteen digits, the same in every build.
std::string checksum(std::string_view text);

/// Creates the first of PARENT/STEM-001, PARENT/STEM-002, ... that does not exist yet.
std::filesystem::path create_numbered_folder(const std::filesystem::path& parent, const std::string& stem);

} // namespace krene::io
