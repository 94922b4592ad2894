#include "../runtime/seals.h"
#include "core/files.h"
#include "formats/formats.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

using wlt::testing::File;

/// With every checksum made right that can be found.
File resealed(std::string_view input) {
    File file(input.begin(), input.end());
    if (file.size() < sizeof(wlt::Header)) return file;
    wlt::testing::reseal(file, {0, sizeof(wlt::Header)});
    const auto header = wlt::load_as<wlt::Header>(file.data());
    if (header.directory_size < 4 || header.directory_size > file.size() - sizeof header) return file;
    wlt::testing::reseal(file, {sizeof header, header.directory_size});
    const wlt::testing::Opened opened(file);
    if (opened.status != WLT_OK) return file;
    for (const wlt::Chunk& chunk : std::span(opened.cache->chunks, header.chunks)) wlt::testing::reseal(file, chunk);
    return file;
}

void play_as_a_game(std::string_view input) {
    const File file = resealed(input);
    const wlt::testing::Opened opened(file);
    if (opened.status != WLT_OK) return;
    const wlt_info& info = *wlt_cache_info(opened.cache);
    for (std::uint32_t object = 0; object < std::min(info.object_count, 4U); ++object) {
        wlt::testing::Game game(opened.cache, object);
        for (const double share : {0.1, 0.9, 0.4}) {
            const wlt_status status = game.play(std::lerp(info.start, info.end, share));
            expect(status != WLT_OK || game.is_drawable(), "a frame that plays can be drawn");
        }
        wlt_play_at_rest(game.player, info.end, game.scratch.data(), game.scratch.size, &game.to, &game.frame);
    }
}

void read_as_a_scene(std::string_view input) {
    const File file = resealed(input);
    Reporter silent;
    use(*read_scene(put_file(scratch("in.wlt"), std::string(file.begin(), file.end())), {}, silent));
}

std::vector<std::string> kept_caches() {
    std::vector<std::string> seeds;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(WELTER_SOURCE_DIR "/tests/runtime")) {
        if (entry.path().extension() == ".wlt") seeds.push_back(read_file(entry.path()));
    }
    return seeds;
}

}  // namespace

std::vector<Target> cache_targets() {
    return {{"player", "", play_as_a_game, kept_caches}, {"wlt", "", read_as_a_scene, kept_caches}};
}

}  // namespace welter::fuzz
