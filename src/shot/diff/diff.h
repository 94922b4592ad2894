#pragma once

#include "core/reporter.h"
#include "store/take.h"

/// What changed from one take to another, and why. Frames are counted at the later take's rate.
namespace welter {

enum class Verdict {
    same,
    /// An agent that moves the same and looks different.
    restyled,
    /// For an agent: some bit of a pose differs at a sample that both takes have.
    changed,
    added,
    removed,
};

enum class CauseKind { edit, lock, meeting, ground, rule, liquid, force };

/// The first reason for an agent to move differently, or to bear differently on others.
struct Cause {
    CauseKind kind = CauseKind::edit;
    double frame = 0;
    /// For a meeting, what the other did, such as "hit" or "no longer hits". Else what follows the agent's own name,
    /// such as "moved" or "is locked to take 3".
    std::string what;
    /// For a meeting, the other's place in `LayerDiff::agents`. Following these always ends at a cause of another kind.
    std::optional<std::size_t> by;
    /// For ground or a liquid, the layers among its colliders or liquids that changed.
    std::vector<std::string> layers;
};

/// How far an agent is from where it was.
struct Departure {
    /// The first sample that differs.
    double first_frame = 0;
    /// The greatest of any body, and when. Metres. Where the takes have different bodies, that of their middle.
    double distance = 0;
    double distance_frame = 0;
    /// At the last sample that both have.
    double end_distance = 0;
    /// The greatest angle between a body and its former self. Radians.
    double turn = 0;
};

struct AgentDiff {
    std::string name;
    Verdict verdict = Verdict::same;
    /// For one that changed.
    std::optional<Departure> departure;
    /// Those of "model", "scale" and "attributes" that differ.
    std::vector<std::string> look;
    /// One that moves the same has a cause only if it was edited, a lock held it, or a change passed through it.
    /// None has one unless both takes have a history.
    std::optional<Cause> cause;
    /// Whether a lock of the later take makes it replay its motion.
    bool is_held = false;
};

/// An object of an import that is not the same.
struct ObjectDiff {
    std::string path;
    Verdict verdict = Verdict::changed;
    /// For one that changed.
    std::optional<double> first_frame;
};

struct LayerDiff {
    std::string name;
    std::string kind;
    /// Changed if any agent or object is not the same, or if it is of another kind.
    Verdict verdict = Verdict::same;
    /// Of a crowd, the first and last frame that were compared; nothing if the takes have no sample of it in common.
    std::optional<std::array<double, 2>> frames;
    /// Of a crowd that both takes have: every agent of either, in order of name.
    std::vector<AgentDiff> agents;
    bool has_causes = false;
    std::vector<ObjectDiff> objects;
};

/// A value of the shot file, with each --set laid over it.
struct SettingDiff {
    /// Such as "layers.army.substeps".
    std::string key;
    /// As TOML; nothing where it is not given.
    std::optional<std::string> before, after;
};

struct TakeDiff {
    /// Those of the later take in its order, and then those that are gone.
    std::vector<LayerDiff> layers;
    Verdict camera = Verdict::same;
    std::vector<SettingDiff> settings;
};

/// Compares two takes, of one shot or of two, on the threads of the current oneTBB arena. Poses that they share are
/// not read. Throws InputError if a chunk is damaged.
[[nodiscard]] TakeDiff diff_takes(const Take& before, const Take& after, Reporter& reporter);

/// The places in `layer.agents` of those through whom a change came to an agent, from the first to itself.
[[nodiscard]] std::vector<std::size_t> chain_of(const LayerDiff& layer, std::size_t agent);

/// Such as "rider_12 moved → hit horse_40 at 1032 → hit soldier_7 at 1041", with only the last `most_links` meetings
/// spelt out if there are two more than that. Just the name for an agent with no cause.
[[nodiscard]] std::string chain_text(const LayerDiff& layer, std::size_t agent, std::size_t most_links);

}  // namespace welter
