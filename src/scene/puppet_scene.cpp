#include "scene/puppet_scene.h"

#include <bit>
#include <map>

#include "core/time.h"
#include "scene/armature.h"
#include "scene/memory_scene.h"
#include "scene/slot_cache.h"

namespace welter {
namespace {

/// All of a mesh that posing leaves true.
Mesh without_normals(Mesh mesh) {
    std::erase_if(mesh.attributes, [](const Attribute& attribute) {
        return attribute.meaning == Meaning::normal || attribute.name == "N";
    });
    return mesh;
}

class PuppetScene : public Scene {
public:
    explicit PuppetScene(PuppetCrowd crowd) : crowd_(std::move(crowd)), caches_(crowd_.agents.size()) {
        SiblingNames names;
        for (std::size_t agent = 0; agent < crowd_.agents.size(); ++agent) {
            const PuppetAgent& whole = crowd_.agents[agent];
            SiblingNames inner_names;
            std::map<std::string, ObjectId> tops{{"", add_part(agent, 0, no_object, names, inner_names)}};
            for (std::size_t part = 1; part <= whole.parts.size(); ++part) {
                const std::string& path = whole.part(part).name;
                const std::size_t slash = path.rfind('/');
                const ObjectId parent = tops.at(slash == std::string::npos ? "" : path.substr(0, slash));
                tops[path] = add_part(agent, part, parent, inner_names, inner_names);
            }
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return objects_[id].change == Change::none ? Array<double>{} : crowd_.times;
    }
    [[nodiscard]] Affine local(ObjectId id, double /*time*/) const override {
        return objects_[id].parent != no_object ? Affine{} : Affine::translation(anchor(parts_[id].agent));
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        return parts_[id].skin != nullptr ? std::vector<Attribute>{} : look_of(parts_[id]).attributes;
    }
    [[nodiscard]] std::vector<Event> events() const override { return crowd_.events; }

    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        const Part& part = parts_[id];
        if (part.skin == nullptr) return {};
        const Bracket at = bracket(crowd_.times, time);
        Mesh mesh = *part.shared;
        if (at.before != at.after) {
            mesh.positions = posed(part, *joints_between(part.agent, at, time));
            mesh.velocities = slopes(posed(part, at.before), posed(part, at.after), interval(at.before));
        } else {
            mesh.positions = posed(part, at.before);
            const bool holds = std::abs(time - crowd_.times[at.before]) > time_tolerance || crowd_.times.size() == 1;
            mesh.velocities =
                holds ? std::vector<Vec3f>(mesh.positions.size()) : velocities(part, at.before, mesh.positions);
        }
        return mesh;
    }

    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        const Part& part = parts_[id];
        if (part.skin == nullptr) return {};
        const Bracket at = bracket(crowd_.times, time);
        const std::shared_ptr<const Joints> joints =
            at.before != at.after ? joints_between(part.agent, at, time) : joints_on(part.agent, at.before);
        Skinning skinning{.skin = part.skin, .armature = part.armature};
        const Affine size = Affine::scaling(look_of(part).scale);
        skinning.joints.reserve((*joints)[part.part].size());
        for (const Rigidf& joint : (*joints)[part.part]) skinning.joints.push_back(size * Affine::from(joint));
        skinning.matrices.reserve(part.skin->bindings.size());
        for (const auto& [joint, to_joint] : part.skin->bindings)
            skinning.matrices.push_back(skinning.joints[joint] * to_joint);
        return skinning;
    }

private:
    /// For each part of an agent.
    using Joints = std::vector<std::vector<Rigidf>>;
    /// The transform of an agent or of a part of it, or one of their meshes.
    struct Part {
        std::size_t agent = 0;
        std::size_t part = 0;
        const SkinnedMesh* skin = nullptr;
        const Mesh* shared = nullptr;
        const Armature* armature = nullptr;
    };
    /// What the meshes of one agent have in common.
    struct Cache {
        SlotCache<Vec3d, 1> anchor;
        SlotCache<Joints, 3> on_samples;
        SlotCache<Joints, 1> between_samples;
    };

    ObjectId add_part(std::size_t agent, std::size_t part, ObjectId parent, SiblingNames& names,
                      SiblingNames& mesh_names) {
        const PuppetAgent& look = crowd_.agents[agent].part(part);
        const auto top = ObjectId(objects_.size());
        objects_.push_back(
            {names.claim(parent, part == 0 ? look.name : look.name.substr(look.name.rfind('/') + 1)), parent});
        parts_.push_back({agent, part});
        const Model& model = *look.puppet->model;
        std::vector<Mesh>& meshes = shared_meshes_[&model];
        if (meshes.empty()) {
            for (const SkinnedMesh& skin : model.meshes) meshes.push_back(without_normals(skin.mesh));
        }
        const int depth = part == 0 ? 0 : 1 + int(std::ranges::count(look.name, '/'));
        const auto [armature, is_new] = armatures_.try_emplace({&model, look.puppet->stand_ins, depth});
        if (is_new) {
            armature->second = armature_of(*look.puppet);
            armature->second.part_depth = depth;
        }
        const Change change = crowd_.times.size() > 1 ? Change::values : Change::none;
        for (std::size_t i = 0; i < meshes.size(); ++i) {
            objects_.push_back({mesh_names.claim(top, model.meshes[i].name), top, ObjectKind::mesh, change});
            parts_.push_back({agent, part, &model.meshes[i], &meshes[i], &armature->second});
        }
        return top;
    }

    [[nodiscard]] const PuppetAgent& look_of(const Part& part) const {
        return crowd_.agents[part.agent].part(part.part);
    }
    [[nodiscard]] Vec3d anchor(std::size_t agent) const {
        return *caches_[agent].anchor.get(0, [&] { return crowd_.poses->pose(agent, 0).origin; });
    }
    [[nodiscard]] Joints joints_of(std::size_t agent, const PuppetPose& pose) const {
        Joints joints;
        for (std::size_t part = 0; part <= pose.parts.size(); ++part) {
            const PuppetAgent& look = crowd_.agents[agent].part(part);
            joints.push_back(joint_pose(*look.puppet, pose.part(part), anchor(agent), look.scale));
        }
        return joints;
    }
    [[nodiscard]] std::shared_ptr<const Joints> joints_on(std::size_t agent, std::size_t sample) const {
        const auto make = [&] { return joints_of(agent, crowd_.poses->pose(agent, sample)); };
        return caches_[agent].on_samples.get(sample, make);
    }
    [[nodiscard]] std::shared_ptr<const Joints> joints_between(std::size_t agent, Bracket at, double time) const {
        return caches_[agent].between_samples.get(std::bit_cast<std::uint64_t>(time), [&] {
            const PoseSource& poses = *crowd_.poses;
            return joints_of(agent,
                             blended(poses.pose(agent, at.before), poses.pose(agent, at.after), at.weight, true));
        });
    }
    [[nodiscard]] std::vector<Vec3f> posed(const Part& part, const Joints& joints) const {
        return part.skin->posed(joints[part.part], float(look_of(part).scale));
    }
    [[nodiscard]] std::vector<Vec3f> posed(const Part& part, std::size_t sample) const {
        return posed(part, *joints_on(part.agent, sample));
    }

    /// Seconds from a sample to the next.
    [[nodiscard]] double interval(std::size_t sample) const { return crowd_.times[sample + 1] - crowd_.times[sample]; }
    /// The velocities that take points from one place to another in `seconds`, which may be negative.
    static std::vector<Vec3f> slopes(std::span<const Vec3f> from, std::vector<Vec3f> to, double seconds) {
        const auto rate = float(1 / seconds);
        for (std::size_t i = 0; i < to.size(); ++i) to[i] = (to[i] - from[i]) * rate;
        return to;
    }
    /// Central differences, weighted so that they stay exact for a parabola where samples are uneven.
    [[nodiscard]] std::vector<Vec3f> velocities(const Part& part, std::size_t sample, const Array<Vec3f>& now) const {
        if (sample == 0) return slopes(now, posed(part, 1), interval(0));
        std::vector<Vec3f> result = slopes(now, posed(part, sample - 1), -interval(sample - 1));
        if (sample + 1 == crowd_.times.size()) return result;
        const std::vector<Vec3f> ahead = slopes(now, posed(part, sample + 1), interval(sample));
        const auto weight = float(interval(sample - 1) / (interval(sample - 1) + interval(sample)));
        for (std::size_t i = 0; i < result.size(); ++i) result[i] = lerp(result[i], ahead[i], weight);
        return result;
    }

    PuppetCrowd crowd_;
    std::vector<Cache> caches_;
    std::map<const Model*, std::vector<Mesh>> shared_meshes_;
    std::map<std::tuple<const Model*, std::vector<StandIn>, int>, Armature> armatures_;
    std::vector<Object> objects_;
    std::vector<Part> parts_;
};

}  // namespace

std::size_t PuppetAgent::body_count() const {
    std::size_t count = puppet->driven_joints.size();
    for (const PuppetAgent& each : parts) count += each.body_count();
    return count;
}

std::vector<std::string> PuppetAgent::constraint_names() const {
    std::vector<std::string> names = puppet->constraints;
    for (const PuppetAgent& each : parts) {
        for (const std::string& constraint : each.puppet->constraints) names.push_back(each.name + "/" + constraint);
    }
    return names;
}

ScenePtr puppet_scene(PuppetCrowd crowd) { return std::make_shared<PuppetScene>(std::move(crowd)); }

}  // namespace welter
