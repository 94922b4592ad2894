#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "core/child_process.h"
#include "core/reporter.h"
#include "formats/usd/wire.h"

namespace welter::usd {

/// A conversation about one file with the program welter-usd, which holds OpenUSD so that this process never does.
/// The program is started on demand, is kept for the next conversation, and ends with this process.
class Helper {
public:
    /// `file` is what errors and warnings name. Throws std::runtime_error if the program is missing or does not work.
    Helper(std::filesystem::path file, Reporter& reporter);
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;
    ~Helper();

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    /// Has a verb such as "scene.open" done: the entry "open" of VERBS in the module welter_usd.scene. The request is
    /// given the file's absolute path as "path". Throws InputError for what the user can mend, and std::runtime_error
    /// for any other failure. Warnings go to `reporter`, which may stop a long wait. Any thread may call it.
    Message ask(const std::string& verb, Message request, Reporter& reporter);

    /// Where the program is to write the file's new content: in a hidden folder beside it, which goes with this object.
    /// Throws InputError if nothing can be written there.
    [[nodiscard]] std::filesystem::path draft();
    /// Gives the draft the file's name.
    void commit();

private:
    Message exchange(Message request, Reporter& reporter);

    std::filesystem::path file_, absolute_, program_, draft_;
    std::mutex mutex_;
    /// Null once it has failed, or was left in mid-sentence.
    std::unique_ptr<ChildProcess> process_;
    std::string failure_;
    pid_t owner_;
};

}  // namespace welter::usd
