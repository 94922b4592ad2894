#pragma once

#include <set>

#include "project.h"
#include "random_surroundings.h"

namespace welter::testing {

/// A small shot drawn from a seed, which takes random notes: a pile, crates that slide past and into each other, and
/// walkers and carts among them, on a floor, still ground or ground that heaves.
class RandomShot {
public:
    enum class Note {
        add,
        remove,
        move,
        reorder,
        asset,
        trigger,
        muscle,
        ground,
        range,
        lock,
        unlock,
        cue,
        detach,
        part,
        kick,
        variety,
        liquid,
        force,
        time_scale,
        path,
        sequence,
        recovery,
        count
    };

    RandomShot(unsigned seed, const ScratchFolder& folder)
        : dice_(seed),
          folder_(folder),
          ground_kind_(int(seed % 3)),
          first_(pick(30) - 10),
          last_(first_ + 20 + pick(25)),
          preroll_(pick(2) * pick(6)),
          has_blur_(pick(3) == 0) {
        for (int i = 0; i < 7; ++i)
            add({-6 + dice_.between(-0.4, 0.4), 0.6 + 0.62 * i, dice_.between(-0.4, 0.4)}, {},
                i % 2 == 0 ? "crate" : "chain");
        // Lanes 1 to 4 cm wider than their crates.
        for (int i = 0; i < 4; ++i)
            add({i % 2 == 0 ? 0.0 : 3.0, 0.3, 5 + 0.51 * i + 0.01 * i * i / 2}, {i % 2 == 0 ? 4.0 : -4.0, 0, 0},
                "crate");
        for (int i = 0; i < 10; ++i) add_anywhere();
        for (int i = 0; i < 3; ++i) add({dice_.between(-7, 4), 0, 2.4 * i - 8}, {}, "team");
    }

    /// Takes a note, and gives the agents that it names.
    std::set<std::string> take(Note note, int latest_take) {
        const auto chosen = agents_.begin() + pick(int(agents_.size()));
        const std::string name = chosen->name;
        switch (note) {
            case Note::add:
                return {add_anywhere()};
            case Note::remove:
                agents_.erase(chosen);
                return {name};
            case Note::move:
                chosen->position += Vec3d{dice_.between(-1, 1), 0, dice_.between(-1, 1)} * (pick(2) == 0 ? 0.01 : 1.5);
                return {name};
            case Note::reorder:
                std::ranges::rotate(agents_, chosen);
                return {};
            case Note::asset:
                if (pick(2) == 0)
                    return chosen->keys["friction"] = fmt::to_string(dice_.between(0.1, 1)), std::set{name};
                chain_mass_ = dice_.between(1, 9);
                return names_of("chain");
            case Note::trigger:
            case Note::muscle:
                return direct(note);
            case Note::cue:
            case Note::detach:
            case Note::part:
                return direct_parts(note);
            case Note::kick:
                chosen->keys["kicks"] = fmt::format("{{ frame = {}, velocity = {}, spin = [0, 200, 0]{} }}",
                                                    first_ + pick(2 * (last_ - first_)) / 2.0, text_of(dice_.within(3)),
                                                    chosen->asset == "team" ? ", body = 'left'" : "");
                return {name};
            case Note::path:
            case Note::sequence:
            case Note::recovery:
                return direct_course(note);
            case Note::variety:
                return vary(*chosen);
            case Note::liquid:
                surroundings_.add_liquid(dice_);
                return {};
            case Note::force:
                surroundings_.add_force(dice_, first_ + pick(last_ - first_));
                return {};
            case Note::time_scale:
                surroundings_.retime(dice_, first_ - 3 + pick(last_ - first_));
                return {};
            case Note::ground:
                bumps_.push_back({dice_.between(-8, 8), double(first_ + pick(last_ - first_)), dice_.between(-6, 8)});
                return {};
            case Note::range:
                last_ = std::max(first_ + 3, last_ + pick(30) - 12);
                return {};
            case Note::lock:
                return lock(1 + pick(latest_take));
            case Note::unlock:
            case Note::count:
                locks_.clear();
                break;
        }
        return {};
    }

    /// Writes its files, and gives the shot's text.
    std::string write() {
        folder_.write("crate.toml", "[bodies.box]\nshape = { kind = 'box', size = [0.5, 0.5, 0.5] }\nfriction = 0.2\n");
        folder_.write(
            "chain.toml",
            fmt::format(
                R"(bodies.a = {{ shape = {{ kind = "sphere", radius = 0.22, position = [-0.3, 0, 0] }}, mass = {} }}
bodies.b = {{ shape = {{ kind = "sphere", radius = 0.22, position = [0.3, 0, 0] }}, restitution = 0.4 }}
constraints.link = {{ kind = "ball", bodies = ["a", "b"], anchor = [0, 0, 0] }}
)",
                chain_mass_));
        folder_.write("wheel.toml",
                      "bodies.wheel = { shape = { kind = 'cylinder', radius = 0.3, length = 0.1, rotation = [0, 0, 90] "
                      "}, mass = 4 }");
        folder_.write("team.toml", R"(
bodies.cart = { shape = { kind = "box", size = [0.6, 0.1, 0.8] }, position = [0, 0.35, 0], mass = 10 }
parts.left = { asset = "wheel.toml", position = [0.4, 0.3, 0] }
parts.right = { asset = "wheel.toml", position = [-0.4, 0.3, 0] }
parts.runner = { asset = "walker.toml", clip = "walk", position = [0, 0, 1.2] }
parts.rider = { asset = "walker.toml", clip = "stroll", position = [0, 0.4, 0], scale = 0.6, attach = "cart" }
constraints.left = { kind = "hinge", bodies = ["cart", "left"], break = { force = 900 } }
constraints.right = { kind = "hinge", bodies = ["cart", "right"] }
constraints.pole = { kind = "ball", bodies = ["cart", "runner/hips"] }
constraints.rein = { kind = "rope", bodies = ["rider/hips", "runner/hips"], length = 1.5, break = { force = 300 } }
)");
        std::string text = fmt::format(
            "[shot]\nframes = [{}, {}]\npreroll = {}\nsamples = {}\n[layers.ground]\nkind = 'import'\n{}\n"
            "[layers.army]\nkind = 'crowd'\ncolliders = ['ground']\nseed = {}\n{}lock = [{}]\n",
            first_, last_, preroll_, has_blur_ ? "[-0.25, 0, 0.25]" : "[0]", write_ground(), seed_,
            surroundings_.write(folder_, first_), locks_);
        for (const Agent& agent : agents_) {
            text += fmt::format("agents.{} = {{ asset = '{}.toml', position = {}", agent.name, agent.asset,
                                text_of(agent.position));
            for (const auto& [key, value] : agent.keys) text += fmt::format(", {} = {}", key, value);
            text += " }\n";
        }
        ends_.push_back(last_);
        return text;
    }

    [[nodiscard]] bool has_locks() const { return !locks_.empty(); }
    int pick(int count) { return int(dice_.between(0, count)); }

private:
    struct Agent {
        std::string name;
        std::string asset;
        Vec3d position;
        std::map<std::string, std::string> keys;
    };

    static std::string text_of(const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

    std::string add(const Vec3d& position, const Vec3d& velocity, const std::string& asset) {
        Agent agent{fmt::format("{}{}_{}", char('a' + pick(26)), asset, made_++), asset, position};
        if (asset == "walker") {
            agent.position.y = 0;
            agent.keys = {{"clip", "'walk'"}, {"heading", fmt::to_string(pick(360))}};
        } else if (asset == "team") {
            agent.keys["heading"] = fmt::to_string(pick(90) - 45);
        } else {
            agent.keys["velocity"] = text_of(velocity);
        }
        return agents_.emplace_back(agent).name;
    }

    std::string add_anywhere() {
        const Vec3d velocity{dice_.between(-4, 4), 0, dice_.between(-4, 4)};
        return add({dice_.between(-5, 3), dice_.between(0.6, 2), dice_.between(-3, 3)}, velocity,
                   std::array{"crate", "chain", "walker", "walker"}.at(pick(4)));
    }

    [[nodiscard]] std::set<std::string> names_of(const std::string& asset) const {
        std::set<std::string> names;
        for (const Agent& agent : agents_) {
            if (agent.asset == asset) names.insert(agent.name);
        }
        return names;
    }

    /// One more agent varies, or all that do are drawn again.
    std::set<std::string> vary(Agent& chosen) {
        chosen.keys["scale"] = "{ random = [0.8, 1.1] }";
        chosen.keys["clip_offset"] = "{ choose = [0, 0.2, { random = [0.4, 0.9] }] }";
        if (pick(2) == 0) return {chosen.name};
        ++seed_;
        std::set<std::string> names;
        for (const Agent& agent : agents_) {
            if (agent.keys.contains("scale")) names.insert(agent.name);
        }
        return names;
    }

    std::set<std::string> direct(Note note) {
        std::set<std::string> names;
        for (Agent& agent : agents_) {
            if ((agent.asset != "walker" && agent.asset != "team") || pick(3) != 0) continue;
            const int frame = first_ + pick(last_ - first_);
            if (note == Note::muscle)
                agent.keys["muscle"] =
                    fmt::format("{{ keys = [[{}, 0.3], [{}, {}]] }}", frame, frame + 4, dice_.between(0, 1));
            if (note == Note::trigger) {
                agent.keys["simulate"] =
                    std::array<std::string, 3>{fmt::format("{{ frame = {} }}", frame + 0.5 * pick(2)), "false",
                                               fmt::format("['auto', {{ sphere = {}, radius = 0.6 }}]",
                                                           text_of(agent.position + dice_.within(1)))}
                        .at(pick(3));
            }
            names.insert(agent.name);
        }
        return names;
    }

    std::set<std::string> direct_course(Note note) {
        std::set<std::string> names;
        for (Agent& agent : agents_) {
            if ((agent.asset != "walker" && agent.asset != "team") || pick(2) != 0) continue;
            names.insert(agent.name);
            const std::string part = agent.asset == "walker" ? "" : pick(2) == 0 ? "parts.runner." : "parts.rider.";
            if (!part.empty()) agent.keys.erase(part.substr(0, part.size() - 1));
            const int frame = first_ + pick(last_ - first_ - 2);
            const std::string next =
                fmt::format("{{ name = '{}', frame = {}, blend = {} }}", pick(2) == 0 ? "walk" : "stroll",
                            frame + 5 + 0.5 * pick(9), 0.2 * pick(4));
            if (note == Note::path) {
                const Vec3d start = agent.position + dice_.within(1), way = dice_.within(3) + Vec3d{0, 0, 4};
                agent.keys["path"] = fmt::format("[{}, {}, {}]", text_of(start), text_of(start + way * 0.2),
                                                 text_of(start + way + dice_.within(2)));
            } else if (note == Note::sequence) {
                agent.keys[part + "clip"] = fmt::format("['walk', {{ name = 'stroll', frame = {} }}, {}]", frame, next);
            } else {
                agent.keys[part + "recover"] =
                    fmt::format("{{ frame = {}, blend = 0.4, clip = ['stroll', {}] }}", frame + 2, next);
                if (pick(3) > 0)
                    agent.keys["simulate"] = fmt::format("['auto', {{ frame = {} }}, {{ frame = {} }}]",
                                                         frame - pick(8), frame + 4 + pick(20));
            }
        }
        return names;
    }

    std::set<std::string> direct_parts(Note note) {
        std::set<std::string> names;
        for (Agent& agent : agents_) {
            if (agent.asset == "crate" || pick(agent.asset == "team" ? 2 : 6) != 0) continue;
            const auto frame = [&] { return first_ + pick(last_ - first_) + 0.5 * pick(2); };
            const auto one_of = [&](const std::vector<std::string>& words) {
                return words.at(pick(int(words.size())));
            };
            const bool is_team = agent.asset == "team";
            if (note == Note::cue) {
                const std::string name = is_team                  ? one_of({"left", "right", "pole", "rein"})
                                         : agent.asset == "chain" ? "link"
                                                                  : "knee";
                const double at = frame();
                agent.keys["constraints." + name] = one_of(
                    {fmt::format("{{ break.frame = {} }}", at), fmt::format("{{ break.force = {} }}", 20 + pick(2000)),
                     fmt::format("{{ enabled.keys = [[{}, true], [{}, false], [{}, true]] }}", at - 1, at, at + 6),
                     "{ break = false }"});
            } else if (note == Note::detach && agent.asset != "chain") {
                const auto item = [&] {
                    const std::string joint = one_of({"LeftKnee", "RightKnee", "RightHip", "LeftHip"});
                    const std::string path =
                        is_team ? one_of({"right", "rider", "runner/" + joint, "rider/" + joint}) : joint;
                    return fmt::format("{{ joint = '{}', frame = {} }}", path, frame());
                };
                const std::string first = item();
                agent.keys["detach"] = fmt::format("[{}{}]", first, pick(2) == 0 ? "" : ", " + item());
            } else if (note == Note::part && is_team) {
                const std::string part = one_of({"rider", "runner"});
                std::erase_if(agent.keys, [&](const auto& key) { return key.first.starts_with("parts." + part); });
                agent.keys["parts." + part] =
                    one_of({fmt::format("{{ simulate.frame = {} }}", frame()), "{ clip_offset = 0.3 }",
                            "{ muscle = 0.8 }", "{ simulate = false }", "{ bodies.shin.mass = 2 }",
                            part == "rider" ? "{ remove = true }" : "{ travel = 3 }",
                            fmt::format("{{ simulate = {{ sphere = {}, radius = 0.5 }} }}",
                                        text_of(agent.position + Vec3d{0, 0.8, 2}))});
            } else {
                continue;
            }
            names.insert(agent.name);
        }
        return names;
    }

    /// Each agent is locked to one take at most, as takes may give it different assets.
    std::set<std::string> lock(int take) {
        const char letter = char('a' + pick(20));
        if (locks_.find("take") != std::string::npos && pick(2) == 0) take = locked_take_;
        if (take != locked_take_) locks_.clear();
        locked_take_ = take;
        const std::string agents = pick(4) == 0 ? "" : fmt::format(", agents = ['[{}-{}]*']", letter, char(letter + 6));
        const int from = first_ + pick(2) * pick(ends_.at(take - 1) - first_);
        const std::string frames = pick(2) == 0 ? "" : fmt::format(", frames = [{}, {}]", from, from + pick(25));
        locks_ += fmt::format("{{ take = {}{}{} }}, ", take, agents, frames);
        return {};
    }

    /// A bump's y is the frame from which it rises in ground that heaves.
    [[nodiscard]] std::string ground_at(std::optional<int> frame) const {
        constexpr int cells = 12;
        std::string text;
        for (int row = 0; row <= cells; ++row) {
            for (int column = 0; column <= cells; ++column) {
                const Vec3d at{2.0 * column - cells, 0, 2.0 * row - cells};
                double height =
                    frame && row == 5 && column == 6 ? -0.002 * squared(std::max(0, *frame - first_ - 8)) : 0;
                for (const Vec3d& bump : bumps_) {
                    const double risen = frame ? std::clamp((*frame - bump.y) / 8, 0.0, 1.0) : 1;
                    height += 0.2 * risen * std::max(0.0, 1 - length(at - Vec3d{bump.x, 0, bump.z}) / 2);
                }
                text += fmt::format("v {} {} {}\n", 100 * at.x, 100 * height, 100 * at.z);
                const int corner = row * (cells + 1) + column + 1;
                if (row > 0 && column > 0)
                    text += fmt::format("f {} {} {} {}\n", corner - cells - 2, corner - 1, corner, corner - cells - 1);
            }
        }
        return text;
    }

    std::string write_ground() {
        if (ground_kind_ == 0 && bumps_.empty()) return "plane = 0";
        if (ground_kind_ != 2) {
            folder_.write("ground.obj", ground_at({}));
            return "file = 'ground.obj'\nunit = 'cm'";
        }
        for (int i = 0; i < 12; ++i)
            folder_.write(fmt::format("ground.{}.obj", 100 + 4 * i), ground_at(first_ + 4 * i));
        return fmt::format("file = 'ground.###.obj'\nunit = 'cm'\nstart = {}", first_);
    }

    Dice dice_;
    const ScratchFolder& folder_;
    int ground_kind_;
    int first_;
    int last_;
    int preroll_;
    bool has_blur_;
    std::vector<Agent> agents_;
    int made_ = 0;
    double chain_mass_ = 5;
    std::vector<Vec3d> bumps_;
    int seed_ = 0;
    RandomSurroundings surroundings_;
    std::string locks_;
    int locked_take_ = 0;
    /// The last frame of each take.
    std::vector<int> ends_;
};

}  // namespace welter::testing
