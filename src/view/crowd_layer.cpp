#include <tbb/parallel_for.h>

#include "playblast/cast.h"
#include "view/anatomy.h"
#include "view/show_layer.h"
#include "view/triangles.h"

namespace welter::view {
namespace {

/// As the page reads it.
struct PosedJoint {
    Vec3f position;
    float scale = 1;
    std::array<float, 4> rotation{};
};

class CrowdLayer : public ShowLayer {
public:
    explicit CrowdLayer(PuppetCrowd crowd) : crowd_(std::move(crowd)) {
        for (const PuppetAgent& agent : crowd_.agents) starts_.push_back(starts_.back() + joint_starts(agent).back());
        if (!crowd_.agents.empty()) origin_ = crowd_.poses->pose(0, 0).origin;
    }

    [[nodiscard]] Json describe(Packet& packet) const override {
        std::map<const Model*, std::size_t> places;
        Json names = Json::array(), models = Json::array();
        std::vector<Rgba> colors;
        // For each model, the agent and the first joint of each of its instances.
        std::vector<std::vector<std::uint32_t>> instances;
        for (std::uint32_t index = 0; index < crowd_.agents.size(); ++index) {
            const PuppetAgent& agent = crowd_.agents[index];
            const Attribute* const color = find_numbers(agent.attributes, "Cd");
            names.push_back(agent.name);
            colors.push_back(color != nullptr ? rgba_at(*color, 0) : Rgba{});
            const std::vector<std::uint32_t> starts = joint_starts(agent);
            for (std::size_t part = 0; part <= agent.parts.size(); ++part) {
                const Model& model = *agent.part(part).puppet->model;
                if (model.meshes.empty()) continue;
                const auto [place, is_new] = places.try_emplace(&model, models.size());
                if (is_new) models.push_back({{"skin", packed_skin(model.meshes, packet)}});
                instances.resize(models.size());
                instances[place->second].push_back(index);
                instances[place->second].push_back(starts_[index] + starts[part]);
            }
        }
        for (std::size_t i = 0; i < models.size(); ++i) models[i]["instances"] = packet.words(instances[i]);
        return {{"elements", names},          {"colors", packet.octets(colors)}, {"models", models},
                {"origin", json_of(origin_)}, {"starts", packet.words(starts_)}, {"hasAnatomy", history != nullptr}};
    }

    [[nodiscard]] Json frame(Packet& packet, double time, double /*next*/) const override {
        const Bracket at = bracket(crowd_.times, time);
        std::vector<PosedJoint> joints(starts_.back());
        tbb::parallel_for(std::size_t(0), crowd_.agents.size(), [&](std::size_t agent) {
            PuppetPose pose = crowd_.poses->pose(agent, at.before);
            if (at.after != at.before) pose = blended(pose, crowd_.poses->pose(agent, at.after), at.weight, true);
            PosedJoint* to = joints.data() + starts_[agent];
            for (std::size_t part = 0; part <= pose.parts.size(); ++part) {
                const PuppetAgent& look = crowd_.agents[agent].part(part);
                const auto scale = float(look.scale);
                for (const auto& [position, q] : joint_pose(*look.puppet, pose.part(part), origin_, look.scale))
                    *to++ = {position * scale, scale, {q.x, q.y, q.z, q.w}};
            }
        });
        return {{"joints", packet.floats(joints)}};
    }

    [[nodiscard]] Json anatomy(Packet& packet) const override {
        return history ? packed_anatomy(crowd_, *history, packet) : Json::array();
    }

private:
    PuppetCrowd crowd_;
    /// Each agent's first joint, and last their number.
    std::vector<std::uint32_t> starts_{0};
    Vec3d origin_;
};

}  // namespace

std::unique_ptr<ShowLayer> crowd_layer(PuppetCrowd crowd, std::shared_ptr<const History> history) {
    auto layer = std::make_unique<CrowdLayer>(std::move(crowd));
    layer->history = std::move(history);
    return layer;
}

}  // namespace welter::view
