#include "solvers/crowd/crowd.h"
#include "solvers/crowd/venue.h"
#include "solvers/fracture/world.h"
#include "support/cliffs.h"
#include "support/pools.h"
#include "support/soft.h"
#include "support/vehicles.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

/// A small scene of one solver.
struct Resumable {
    /// A checkpoint from a few frames in.
    std::function<Bytes()> sound;
    /// Resumes from one, and makes another.
    std::function<void(const Bytes&)> resume;
};

Resumable resumable_crowd() {
    AgentSettings team = testing::rickshaw("team", {});
    team.cues = {{.constraint = 0, .frame = 1}};
    team.parts[0].detachments = {plan_detachment(*team.parts[0].asset, {}, 4, 2)};
    const auto venue = std::make_shared<Venue>(testing::crowd_of({team}, {testing::still_ground(testing::flat(4, 5))}));
    return {[=] {
                Crowd crowd(venue->settings);
                while (crowd.frame() < 5) crowd.advance();
                return crowd.checkpoint(0);
            },
            [=](const Bytes& checkpoint) {
                const std::array<const AgentSettings*, 1> agents{venue->settings.agents.data()};
                std::ignore = Crowd(venue, agents, 5, {&checkpoint, 1}).checkpoint(0);
            }};
}

Resumable resumable_flesh() {
    const soft::Shape shape = testing::shape_of({testing::soft_box({{}, {0.1, 0.1, 0.1}})});
    const soft::Settings settings{.sticky = soft::Sticky{}, .cell_size = 0.1};
    const auto run =
        std::make_shared<testing::SoftRun>(std::vector{soft::make_flesh("lump", shape, {}, {}, settings, 0)},
                                           std::vector<soft::ObstacleSource>{{.floor = 0}});
    return {[=] {
                run->advance(2);
                return run->world->checkpoint(0);
            },
            [=](const Bytes& checkpoint) {
                run->world->resume(2, {&checkpoint, 1});
                std::ignore = run->world->checkpoint(0);
            }};
}

Resumable resumable_solid() {
    static Reporter silent;
    static const fracture::Settings settings{.strength = 1e7, .is_margin = false};
    static const fracture::Rock rock({.solid = testing::still_scene(testing::block({}, {2, 1, 1})), .cell_size = 0.5},
                                     silent);
    const auto world = std::make_shared<fracture::World>(rock, settings, silent);
    return {[=] {
                world->start({});
                world->step({});
                return world->state().bytes();
            },
            [=](const Bytes& checkpoint) {
                world->resume(2, checkpoint);
                std::ignore = world->state().grains();
                std::ignore = world->state().bytes();
            }};
}

/// Its checkpoint is a list of parts.
Resumable resumable_liquid() {
    static const liquid::Settings settings = testing::tank({1, 1, 1}, {{}, {0.2, 0.2, 0.2}}, 0.1);
    const auto world = std::make_shared<liquid::World>(settings);
    const auto save = [=] {
        ByteWriter out;
        world->save([&](std::span<const std::byte> part, std::size_t /*stride*/) { out.put_list(part); });
        return out.take();
    };
    return {[=] {
                world->start();
                world->advance();
                return save();
            },
            [=](const Bytes& checkpoint) {
                ByteReader in(checkpoint, {});
                world->resume([&] { return in.get_list<std::byte>(); });
                std::ignore = save();
            }};
}

const std::array<Resumable, 4>& resumables() {
    static const std::array all{resumable_crowd(), resumable_flesh(), resumable_solid(), resumable_liquid()};
    return all;
}

/// The first byte picks the solver.
void read_checkpoint(std::string_view input) {
    ByteReader in(bytes_in(input), {});
    const Resumable& solver = resumables()[in.get<std::uint8_t>() % resumables().size()];
    const std::span<const std::byte> rest = in.take(in.remaining(), 1);
    solver.resume({rest.begin(), rest.end()});
}

std::vector<std::string> checkpoint_seeds() {
    std::vector<std::string> seeds;
    for (const Resumable& solver : resumables()) seeds.push_back(char(seeds.size()) + text_in(solver.sound()));
    return seeds;
}

}  // namespace

std::vector<Target> checkpoint_targets() { return {{"checkpoint", "", read_checkpoint, checkpoint_seeds}}; }

}  // namespace welter::fuzz
