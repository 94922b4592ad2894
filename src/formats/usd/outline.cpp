#include "formats/usd/outline.h"

#include "formats/usd/shapes_in.h"
#include "scene/memory_scene.h"

namespace welter::usd {
namespace {

Outline::Rig rig_from(const Message& message) {
    Outline::Rig rig{{.is_instanced = message.at("is_instanced")}, unpacked<double, Affine>(message.at("rests"))};
    std::vector<Armature::Bone>& joints = rig.armature.joints;
    SiblingNames names;
    for (const int parent : unpacked<std::int32_t>(message.at("parents"))) {
        const Affine& local = rig.rests.at(joints.size());
        joints.push_back({names.claim(no_object, message.at("names").at(joints.size())), parent,
                          parent < 0 ? local : joints.at(parent).rest * local});
    }
    return rig;
}

}  // namespace

Outline::Outline(const Message& description)
    : unit(description.at("unit")),
      rate(description.at("rate")),
      up(description.at("up") == "z" ? UpAxis::z : UpAxis::y),
      rows(unpacked<std::int32_t, Row>(description.at("rows"))),
      names(description.at("names")),
      matrices(unpacked<double, Affine>(description.at("matrices"))),
      tracks(unpacked<std::int32_t, Track>(description.at("tracks"))),
      shapes(unpacked<std::int32_t, Shape>(description.at("shapes"))),
      played(description.at("played")),
      spare_clips(description.at("spare_clips")) {
    for (const Message& clock : description.at("clocks")) {
        std::vector<double> times = unpacked<double>(clock);
        clocks.push_back({times});
        for (double& time : times) time /= rate;
        clocks.back().times = std::move(times);
    }
    for (const Message& each : description.at("visibilities")) {
        visibilities.push_back({each.at("clock"), each.at("is_shown")});
    }
    for (const Message& each : description.at("holders")) {
        holders.push_back({each.at("clock"), each.at("count"), held_attributes(each.at("first"), each.at("count"))});
    }
    for (const Message& each : description.at("rigs")) rigs.push_back(rig_from(each));
    for (const Message& each : description.at("poses")) {
        poses.push_back({each.at("rig"), each.at("track"), unpacked<std::int32_t>(each.at("sources"))});
    }
}

}  // namespace welter::usd
