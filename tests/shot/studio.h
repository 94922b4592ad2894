#pragma once

#include "project.h"
#include "shot/diff/diff.h"
#include "shot/reuse/take_script.h"
#include "shot/run.h"

namespace welter::testing {

/// For each agent of a layer that both takes have, the first frame at which its pose differs by any bit, if there is
/// one.
inline std::map<std::string, double> first_differences(const Take& before, const Take& after,
                                                       const std::string& layer = "army") {
    const PuppetCrowd old = before.crowd(before.find_layer(layer)).value(),
                      now = after.crowd(after.find_layer(layer)).value();
    std::map<std::string, double> frames;
    for (std::size_t b = 0; b < now.agents.size(); ++b) {
        const std::size_t a =
            std::ranges::find(old.agents, now.agents[b].name, &PuppetAgent::name) - old.agents.begin();
        for (std::size_t j = 0; j < now.times.size() && a < old.agents.size(); ++j) {
            const std::size_t i = std::ranges::find(old.times, now.times[j]) - old.times.begin();
            if (i < old.times.size() && !same_bits(old.poses->pose(a, i), now.poses->pose(b, j)))
                frames.emplace(now.agents[b].name, std::round(now.times[j] * 2400) / 100);
        }
    }
    return frames;
}

/// A project in which shots are run one after another. Their crowd is the layer "army".
class Studio : public Project {
protected:
    [[nodiscard]] Store store() const { return Store(folder.path() / "shot.toml"); }

    Take run(const std::string& text, const ShotOverrides& overrides = {}) {
        result = run_shot(shot(text, overrides), {}, *this);
        return Take(store(), result.take);
    }
    void dry_run(const std::string& text, const ShotOverrides& overrides = {}) {
        result = run_shot(shot(text, overrides), {.dry_run = true}, *this);
    }

    /// Runs with reuse and then without, checks that both give the same chunks, and keeps only the first take.
    Take checked_run(const std::string& text, ShotOverrides overrides = {}) {
        const Take take = run(text, overrides);
        SCOPED_TRACE(text);
        expect_bits_of_full_run(take, std::move(overrides));
        return take;
    }

    void expect_bits_of_full_run(const Take& take, ShotOverrides overrides) {
        overrides.reuse = false;
        Reporter quiet;
        const Take full(store(), run_shot(read_shot(store().shot(), overrides, quiet), {}, quiet).take);
        for (std::size_t i = 0; i < take.layers().size(); ++i) {
            EXPECT_EQ(take.root(i).chunk, full.root(i).chunk) << take.layers()[i].name;
            EXPECT_EQ(take.root(i).history, full.root(i).history) << take.layers()[i].name;
        }
        std::filesystem::remove(store().manifest_path(full.number()));
    }

    [[nodiscard]] const LayerResult& layer(const std::string& name = "army") const {
        return result.layers.at(std::ranges::find(result.layers, name, &LayerResult::name) - result.layers.begin());
    }
    [[nodiscard]] const Reuse& reuse(const std::string& name = "army") const { return layer(name).reuse; }

    LayerDiff army_diff(const Take& before, const Take& after) {
        return diff_takes(before, after, *this).layers.at(after.find_layer("army"));
    }

    RunResult result;
};

/// The first and the last seed of a property test, unless WELTER_SEEDS=A-B gives others.
inline std::pair<unsigned, unsigned> seeds_to_try(unsigned first, unsigned last) {
    const char* given = std::getenv("WELTER_SEEDS");
    if (given == nullptr) return {first, last};
    const std::string seeds = given;
    return {std::stoul(seeds), std::stoul(seeds.substr(seeds.find('-') + 1))};
}

/// `text` with its first `old` replaced.
inline std::string edited(std::string text, const std::string& old, const std::string& now) {
    return text.replace(text.find(old), old.size(), now);
}

}  // namespace welter::testing
