#include "shot/assets/retargeting.h"

#include <fmt/format.h>

#include "core/text.h"
#include "solvers/fit/retarget/retarget.h"

namespace welter {
namespace {

using retarget::Build;
using retarget::JointMap;

std::vector<std::string> joint_names(const Build& build) {
    std::vector<std::string> names;
    names.reserve(build.skeleton.joints.size());
    for (const Joint& joint : build.skeleton.joints) names.push_back(joint.name);
    return names;
}

/// The joint of that name, or else of that name in another letter case or namespace; or -1.
int joint_called(const Build& build, const std::string& name) {
    int found = build.skeleton.find(name);
    for (int joint = 0; found < 0 && joint < std::ssize(build.stance); ++joint) {
        if (retarget::plain_name(build.name(joint)) == retarget::plain_name(name)) found = joint;
    }
    return found;
}

/// An asset's table may serve clips of several skeletons, so there a joint that this clip lacks is no error.
void edit_map(const Value& table, bool is_shared, const Build& from, const Build& to, const std::string& clip,
              JointMap& map, Reporter& reporter) {
    for (const Value& entry : table.entries()) {
        const int source = joint_called(from, entry.key());
        if (source < 0 && !is_shared) fail_unknown_name(entry.key(), joint_names(from), "joint of the clip", entry);
        if (source < 0) {
            reporter.warn(
                fmt::format("{}: the clip '{}' has no joint '{}', and its nearest is '{}'; mend the name, or "
                            "move the pair to the joint_map of the clips that have it",
                            entry.place().text(), clip, entry.key(), nearest_word(entry.key(), joint_names(from))));
        } else {
            std::ranges::replace(map, source, -1);
        }
        if (entry.kind() == Value::Kind::flag) continue;
        for (const Value& name : entry.items()) {
            const int joint = joint_called(to, name.text());
            if (joint < 0) fail_unknown_name(name.text(), joint_names(to), "joint of the model", name);
            if (std::ranges::count(to.order, joint) == 0) name.reject("name a joint that moves some of the body");
            if (source >= 0) map[joint] = source;
        }
    }
}

std::string listed_joints(const Build& build, const std::vector<int>& joints) {
    std::vector<std::string> names;
    names.reserve(joints.size());
    for (const int joint : joints) names.push_back(build.name(joint));
    return listed(names, 16);
}

void check_match(const Build& from, const Build& to, const JointMap& map, const Asset& asset) {
    const std::vector<int> missing = retarget::missing_joints(to, map), unused = retarget::unused_joints(from, map);
    if (missing.empty()) return;
    const std::string builds =
        from.description() == to.description()
            ? ""
            : fmt::format("its figure is {} and the model {}, so ", from.description(), to.description());
    throw InputError(
        {},
        fmt::format("the clip does not fit the skeleton of '{}': {}there is no match for the model's joints {}{}; "
                    "use a clip of the same build, or pair joints with joint_map = {{ CLIP_JOINT = \"MODEL_JOINT\" }}",
                    asset.name, builds, listed_joints(to, missing),
                    unused.empty() ? "" : ", nor for the clip's " + listed_joints(from, unused)));
}

std::vector<JointPairs::Pair> pairs_of(const Build& from, const Build& to, const JointMap& map) {
    std::vector<JointPairs::Pair> pairs;
    for (int source = 0; source < std::ssize(from.stance); ++source) {
        JointPairs::Pair pair{from.name(source)};
        for (int joint = 0; joint < std::ssize(map); ++joint) {
            if (map[joint] == source) pair.followers.push_back(to.name(joint));
        }
        if (!pair.followers.empty()) pairs.push_back(std::move(pair));
    }
    return pairs;
}

}  // namespace

void check_joint_map(const Value& table) {
    if (!table.is_table()) table.reject("use a table such as { LeftForeArm = \"LowerArm.L\" }");
    for (const Value& entry : table.entries()) {
        if (entry.is_table()) entry.reject("put a joint's name in quotes if it has a dot, as in \"Hand.L\" = \"hand\"");
        if (entry.kind() == Value::Kind::flag ? entry.flag() : !std::ranges::all_of(entry.items(), &Value::is_text))
            entry.reject("name a joint of the model or several, or use false for none");
    }
}

const Build& Retargeter::build_of(const Model& model) {
    std::shared_ptr<const Build>& build = builds_[&model];
    if (!build) build = std::make_shared<const Build>(model);
    return *build;
}

Motion Retargeter::motion(const Job& job, const MotionSettings& settings, Reporter& reporter) {
    const Value& file = job.choice.file.value();
    const Model& model = *job.asset.model;
    const Build& from = *file.blamed([&] { return &build_of(job.source); });
    const Build& to = *file.blamed([&] { return &build_of(model); });
    JointMap map = retarget::guess_joint_map(from, to);
    if (job.joint_map != nullptr) edit_map(*job.joint_map, true, from, to, job.clip.name, map, reporter);
    if (const Value* own = job.choice.table.find("joint_map"))
        edit_map(*own, false, from, to, job.clip.name, map, reporter);
    file.blamed([&] { check_match(from, to, map, job.asset); });
    JointPairs pairs{job.asset.name, job.clip.name, pairs_of(from, to, map)};
    if (std::ranges::count(pairs_, pairs) == 0) pairs_.push_back(std::move(pairs));
    return job.choice.table.blamed([&] {
        const Clip clip = retarget::retargeted(job.source, job.clip, settings.range, from, to, map);
        return Motion(model, clip, {std::array{0.0, clip.duration()}, settings.loop});
    });
}

}  // namespace welter
