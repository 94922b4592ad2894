#include <span>

#include "seals.h"

namespace wlt::testing {
namespace {

/// The first failure in playing all of a file.
wlt_status play_through(const File& file, bool goes_on = false) {
    const Opened opened(file);
    if (opened.status != WLT_OK) return opened.status;
    wlt_status first = WLT_OK;
    for (std::uint32_t object = 0; object < wlt_cache_info(opened.cache)->object_count; ++object) {
        Game game(opened.cache, object);
        for (const double time : {0.01, 0.06, 0.03, 0.09}) {
            const wlt_status status = game.play(time);
            EXPECT_TRUE(status != WLT_OK || game.is_drawable());
            if (first == WLT_OK) first = status;
            if (first != WLT_OK && !goes_on) return first;
        }
    }
    return first;
}

/// The header, the directory and each chunk, with their checksums.
std::vector<Chunk> sealed_pieces(const File& file) {
    const auto header = load_as<Header>(file.data());
    const Opened opened(file);
    std::vector<Chunk> pieces(opened.cache->chunks, opened.cache->chunks + header.chunks);
    pieces.insert(pieces.end(), {{0, sizeof header}, {sizeof header, header.directory_size}});
    return pieces;
}

class Damage : public ::testing::TestWithParam<const char*> {
protected:
    const File whole = kept_file(GetParam());
};
INSTANTIATE_TEST_SUITE_P(Kept, Damage, ::testing::ValuesIn(kept_names),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(Damage, a_cut_at_any_byte_is_named) {
    ASSERT_EQ(play_through(whole), WLT_OK);
    for (auto end = whole.begin(); end != whole.end(); ++end)
        ASSERT_EQ(play_through({whole.begin(), end}), WLT_CUT_SHORT);
}

TEST_P(Damage, any_changed_byte_is_noticed) {
    for (std::size_t i = 0; i < whole.size(); ++i) {
        File file = whole;
        file[i] ^= std::uint8_t(1 << i % 8);
        ASSERT_EQ(play_through(file), i < 8 ? WLT_NOT_A_CACHE : WLT_DAMAGED) << i;
    }
}

TEST_P(Damage, any_changed_byte_under_a_right_checksum_gives_an_error_or_a_frame) {
    std::size_t frames = 0, errors = 0;
    for (const Chunk& piece : sealed_pieces(whole)) {
        for (std::size_t i = piece.offset; i < piece.offset + piece.size - 4; ++i) {
            const std::array values{whole[i] + 1, whole[i] ^ 2 << i % 7, i % 2 == 0 ? 0 : 255};
            // Deep in a long chunk lie only packed bits, where one change is as good as another.
            for (const int value : std::span(values).first(i < piece.offset + 200 ? 3 : 1)) {
                File file = whole;
                file[i] = std::uint8_t(value);
                reseal(file, piece);
                ++(play_through(file, true) == WLT_OK ? frames : errors);
                ASSERT_FALSE(HasFailure()) << "byte " << i << " = " << value;
            }
        }
    }
    EXPECT_GT(frames, 0U);
    EXPECT_GT(errors, 0U);
}

TEST(Versions, a_newer_one_is_named) {
    File file = kept_file("rigid");
    file[offsetof(Header, version)] = WLT_FORMAT_VERSION + 1;
    reseal(file, {0, sizeof(Header)});
    EXPECT_EQ(play_through(file), WLT_NEWER_FORMAT);
}

}  // namespace
}  // namespace wlt::testing
