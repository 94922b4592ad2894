// Plays a cache at even times just as the page does. Prints a hash of all that comes out, and the CPU seconds taken.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "player.h"

int main(int count, char** words) try {
    if (count != 3) return std::fputs("usage: wlt_page_native CACHE STEPS\n", stderr), 2;
    const auto size = std::filesystem::file_size(words[1]);
    std::ifstream(words[1], std::ios::binary).read(static_cast<char*>(page_file(size)), std::streamsize(size));
    if (page_open() != WLT_OK) return 1;
    const auto objects = uint32_t(page_numbers()[0]);
    const double start = page_numbers()[1], end = page_numbers()[2];
    const long steps = std::strtol(words[2], nullptr, 10);
    uint32_t hash = 2166136261U;
    const auto add = [&](const void* bytes, size_t length) {
        for (size_t i = 0; i < length; ++i) hash = (hash ^ static_cast<const unsigned char*>(bytes)[i]) * 16777619U;
    };
    std::clock_t spent = 0;
    for (long step = 0; step <= steps; ++step) {
        for (uint32_t object = 0; object < objects; ++object) {
            const std::clock_t before = std::clock();
            if (page_play(object, start + (end - start) * double(step) / double(steps), false) != WLT_OK) return 1;
            spent += std::clock() - before;
            add(page_numbers() + 5, 12 * sizeof(double));
            for (int i = 0; i < page_stream_count; ++i)
                add(page_stream(PageStream(i)), page_stream_size(PageStream(i)));
        }
    }
    std::printf("%u %g\n", hash, double(spent) / CLOCKS_PER_SEC);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
