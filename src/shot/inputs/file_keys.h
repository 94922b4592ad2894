#pragma once

#include <map>

#include "store/past.h"

namespace welter {

/// Knows files by their content. A large one is read only if its size, times or inode differ from when an earlier run
/// read it.
class FileKeys {
public:
    /// Both must outlive it.
    FileKeys(const Past& past, Reporter& reporter) : past_(past), reporter_(reporter) {}

    /// Stands for the name and content of a file or a sequence, and of the files that it needs beside it.
    /// Throws InputError if it is missing.
    [[nodiscard]] Hash key(const std::filesystem::path& path);
    /// Throws InputError if a file has been written to since its key was taken.
    void check_unchanged() const;
    /// What a take should keep, so that the next run need not read the files.
    [[nodiscard]] const std::vector<Memo>& memos() const { return memos_; }

private:
    using Paths = std::vector<std::filesystem::path>;
    [[nodiscard]] Hash content_of(const Paths& files);
    [[nodiscard]] Paths files_beside(const Paths& files, const Hash& content);

    const Past& past_;
    Reporter& reporter_;
    std::map<std::filesystem::path, Hash> keys_;
    std::map<std::filesystem::path, Hash> stamps_;
    std::vector<Memo> memos_;
};

}  // namespace welter
