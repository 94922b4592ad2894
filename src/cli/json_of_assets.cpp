#include "cli/json.h"

namespace welter::cli {
namespace {

Json findings_of(const Findings& findings) {
    return list_of(findings,
                   [](const Finding& finding) { return Json{{"kind", finding.kind}, {"message", finding.message}}; });
}

Json joint_map_of(const JointPairs& map) {
    Json joints = Json::object();
    for (const auto& [joint, followers] : map.pairs) joints[joint] = followers;
    return {{"asset", map.asset}, {"clip", map.clip}, {"joints", joints}};
}

Json release_of(const Release& release) {
    return {{"name", release.name},
            {"version", release.version},
            {"asset", release.name + "@" + std::to_string(release.version)},
            {"date", release.date},
            {"comment", release.comment},
            {"files", release.hashes.size()},
            {"bytes", release.bytes}};
}

}  // namespace

Json json_of(const std::vector<std::string>& constraints, std::span<const PeakLoad> loads) {
    const auto frame_of = [](float load, float frame) {
        return load > 0 ? Json(std::round(double(frame) * 1e2) / 1e2) : Json();
    };
    return list_of(constraints, [&](const std::string& name) {
        const auto index = std::size_t(&name - constraints.data());
        const PeakLoad load = index < loads.size() ? loads[index] : PeakLoad{};
        return Json{{"name", name},
                    {"peak_force", load.force},
                    {"peak_force_frame", frame_of(load.force, load.force_frame)},
                    {"peak_torque", load.torque},
                    {"peak_torque_frame", frame_of(load.torque, load.torque_frame)}};
    });
}

Json json_of(const Fitted& fitted) {
    const Asset& asset = fitted.fitted.asset;
    return {{"output", fitted.file.string()},
            {"bodies", asset.bodies.size()},
            {"constraints", asset.constraints.size()},
            {"mass", fitted.mass},
            {"scale", fitted.fitted.scale}};
}

Json json_of(const Checked& checked) {
    return {{"input", checked.input},
            {"kind", checked.result.subject},
            {"problems", findings_of(checked.result.findings)},
            {"joint_maps", list_of(checked.result.joint_pairs, joint_map_of)}};
}

Json json_of(const Tried& tried) {
    const AssetReport& report = tried.report;
    double mass = 0;
    const Json bodies = list_of(report.bodies, [&](const AssetReport::Body& body) {
        mass += body.mass;
        return Json{{"name", body.name},
                    {"mass", body.mass},
                    {"volume", body.volume},
                    {"center_of_mass", json_of(body.center_of_mass)},
                    {"inertia", json_of(body.inertia)}};
    });
    const auto overlap = [](const AssetReport::Overlap& each) {
        return Json{{"bodies", each.bodies}, {"depth", each.depth}};
    };
    const auto trial = [&](const Trial& each) {
        Json broken = Json::array();
        for (const Event& event : each.events) {
            if (event.kind == "break") broken.push_back(event.part);
        }
        return Json{{"name", each.name},
                    {"worst_joint_gap", each.quality.worst_joint_gap},
                    {"end_speed", each.end_speed},
                    {"jitter", or_null(each.jitter)},
                    {"broken", broken},
                    {"constraints", json_of(report.constraints, each.loads)}};
    };
    return {{"name", report.name},
            {"picture", tried.picture.string()},
            {"mass", mass},
            {"bodies", bodies},
            {"overlaps", list_of(report.overlaps, overlap)},
            {"trials", list_of(report.trials, trial)},
            {"problems", findings_of(report.findings)}};
}

Json json_of(const Released& released) {
    Json json = release_of(released.release);
    json["library"] = released.library.string();
    return json;
}

Json json_of(const Shelved& shelved) {
    return {{"library", shelved.library.string()},
            {"assets", list_of(shelved.releases, [](const Release& each) { return release_of(each); })}};
}

}  // namespace welter::cli
