#pragma once

#include "shot/soft/roles.h"

namespace welter::passes {

/// The shapes of one kind in a source, and where those of each name are among them.
struct Roster {
    std::vector<NamedShape> shapes;
    std::multimap<std::string, std::size_t> places;
};
/// By the arguments of `named_shapes`. The parts of a layer share one, so that each source is gone through once.
using Rosters = std::map<std::tuple<ScenePtr, ObjectKind, double, bool>, Roster>;

/// A role, with all that it is made from.
struct Part {
    const Role* role = nullptr;
    std::shared_ptr<Rosters> rosters;
    /// The role's sources by key, once they have run.
    std::map<std::string, ScenePtr> scenes;
    soft::Settings settings;
    /// Where suckers are scattered.
    std::vector<soft::Area> region;
    std::vector<soft::ObstacleSource> obstacles;

    /// Stands for all that it is made from, but for how its drivers move and what is keyed.
    Hash print;
    /// The objects that move it.
    std::vector<soft::Shape> drivers;
    /// Empty if it has nothing to simulate. Throws InputError, with no place.
    std::function<soft::Element()> make;
    std::size_t suckers = 0;

    [[nodiscard]] const Value& value(std::string_view key) const { return *role->table.find(key); }
    /// Of one of its sources. Only for one thread at a time.
    [[nodiscard]] const Roster& roster(const std::string& key, ObjectKind kind, double time,
                                       bool takes_hidden = false) const;
    /// The shape of one of its sources that has its name, or else the only one. Throws InputError if there is none.
    [[nodiscard]] NamedShape namesake(const std::string& key, ObjectKind kind, double time) const;
    /// Has `print` stand for a shape at one time too.
    void note(const soft::Shape& shape, double time);
};

struct Beginning {
    FrameRate rate;
    /// Seconds at the layer's first frame.
    double time = 0;
};

/// Each completes the parts of its kind, whose roles, scenes, settings and prints are set.
void cast_strips(std::span<Part> parts, const Beginning& beginning);
void cast_flesh(std::span<Part> parts, const Beginning& beginning);
void cast_suckers(std::span<Part> parts, const Beginning& beginning);

}  // namespace welter::passes
