#pragma once

#include <array>
#include <filesystem>
#include <mutex>

#include "core/bytes.h"
#include "core/reporter.h"

namespace welter {

/// Passes on what the reader of a file says, and keeps it, so that a run which does not parse the file can say the
/// same.
class Transcript : public Reporter {
public:
    /// `to` must outlive it.
    Transcript(Reporter& to, const std::filesystem::path& file) : to_(to), folder_(folder_of(file)) {}

    void warn(const std::string& message) override { keep(true, message); }
    void note(const std::string& message) override { keep(false, message); }
    void progress(const std::string& task, std::int64_t done, std::int64_t total) override {
        to_.progress(task, done, total);
    }

    void save(ByteWriter& out) const { out.append(std::span(said_.bytes())); }
    /// Says all that is left in `saved`, of a file that may since have moved.
    static void replay(ByteReader& saved, const std::filesystem::path& file, Reporter& to) {
        while (saved.remaining() > 0) {
            const bool is_warning = saved.get<bool>(), names_file = saved.get<bool>();
            say(to, is_warning, (names_file ? folder_of(file) : "") + saved.get_string());
        }
    }

private:
    static std::string folder_of(const std::filesystem::path& file) { return file.parent_path() / ""; }
    static void say(Reporter& to, bool is_warning, const std::string& message) {
        (to.*(is_warning ? &Reporter::warn : &Reporter::note))(message);
    }
    void keep(bool is_warning, const std::string& message) {
        say(to_, is_warning, message);
        const bool names_file = message.starts_with(folder_);
        const std::scoped_lock lock(mutex_);
        said_.put(std::array{is_warning, names_file});
        said_.put_list(message.substr(names_file ? folder_.size() : 0));
    }

    Reporter& to_;
    std::string folder_;
    std::mutex mutex_;
    ByteWriter said_;
};

}  // namespace welter
