#include "core/files.h"

#include "core/bytes.h"
#include "support/files.h"

namespace welter::testing {
namespace {

using namespace std::string_view_literals;

class Files : public ::testing::Test {
protected:
    static std::string error_reading(const std::filesystem::path& file, std::uint64_t limit = 100) {
        return input_error_of([&] { std::ignore = read_text(file, nullptr, limit); });
    }
    [[nodiscard]] std::ptrdiff_t file_count() const {
        return std::distance(std::filesystem::directory_iterator(folder.path()), {});
    }

    ScratchFolder folder;
    std::filesystem::path path = folder.path() / "a";
};

TEST_F(Files, TextIsTheSameHoweverItWasSaved) {
    for (const std::string_view saved : {"x\xC3\xA9\n"sv, "\xEF\xBB\xBFx\xC3\xA9\r\n"sv, "x\xE9\r"sv, "x\xE9\r\n\x1A"sv,
                                         "\xFF\xFEx\0\xE9\0\n\0"sv, "\xFE\xFF\0x\0\xE9\0\n"sv, "x\0\xE9\0\n\0"sv}) {
        EXPECT_EQ(read_text(folder.write("a", saved)), "x\xC3\xA9\n");
    }
}

TEST_F(Files, WhatCannotBeReadSaysWhy) {
    EXPECT_CONTAINS(error_reading(path), "/a: there is no such file; ");
    EXPECT_CONTAINS(error_reading(folder.path()), "is a folder");
    EXPECT_CONTAINS(error_reading(folder.write("a", "ab\0cd"sv)), "is not text");
    EXPECT_CONTAINS(error_reading(path, 4), "the limit for its kind is 4");
    std::array<std::byte, 2> bytes{};
    EXPECT_CONTAINS(input_error_of([&] { InputFile(path).read(4, bytes); }), "cut short");
}

TEST_F(Files, AnUncommittedFileLeavesTheOldOneAlone) {
    write_file(path, "old");
    AtomicFile(path).write(std::string(3 << 20, 'x'));
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, ACommittedFileIsWholeWithItsPatches) {
    const std::string body(3 << 20, 'x');
    AtomicFile file(folder.path() / "new/a");
    file.write("....");
    file.write(body);
    file.write("end");
    file.overwrite(1, std::as_bytes(std::span("ab"sv)));
    EXPECT_EQ(file.size(), body.size() + 7);
    file.commit();
    EXPECT_TRUE(read_file(folder.path() / "new/a") == ".ab." + body + "end");
}

TEST_F(Files, ATakenNameIsNotReplacedUnlessAsked) {
    write_file(path, "first");
    {
        AtomicFile file(path);
        file.write("second");
        EXPECT_FALSE(file.commit_if_free(path));
        EXPECT_TRUE(file.commit_if_free(folder.path() / "b"));
    }
    EXPECT_EQ(read_file(path) + read_file(folder.path() / "b"), "firstsecond");
    EXPECT_EQ(file_count(), 2);
    EXPECT_CONTAINS(input_error_of([&] { write_file(path / "below", ""); }), "cannot be written");
}

TEST(Bytes, ComeBackAndEveryCutIsRefused) {
    ByteWriter writer;
    writer.put(1.5);
    writer.put_list(std::vector{1, 2, 3});
    writer.put_list("name"sv);
    const auto read = [&](std::size_t size) {
        ByteReader reader(std::span(writer.bytes()).first(size), {"pack"});
        return std::tuple{reader.get<double>(), reader.get_list<int>(), reader.get_string()};
    };
    EXPECT_EQ(read(writer.bytes().size()), std::tuple(1.5, std::vector{1, 2, 3}, std::string("name")));
    for (std::size_t size = 0; size < writer.bytes().size(); ++size) {
        EXPECT_CONTAINS(input_error_of([&] { read(size); }), "pack: is cut short");
    }
}

}  // namespace
}  // namespace welter::testing
