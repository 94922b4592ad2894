#include "cli/lines.h"
#include "core/text.h"

namespace welter::cli {
namespace {

constexpr std::size_t most_rows = 24;

void add_findings(Lines& lines, const Findings& findings) {
    for (const Finding& finding : findings) lines.add("  {}", finding.message);
}

/// As the lines of a `joint_map`, once for all the clips of an asset that share it.
void add_joint_maps(Lines& lines, std::vector<JointPairs> maps) {
    while (!maps.empty()) {
        const JointPairs first = maps.front();
        const auto is_same = [&](const JointPairs& map) {
            return map.asset == first.asset && map.pairs == first.pairs;
        };
        std::vector<std::string> clips;
        for (const JointPairs& map : maps) {
            if (is_same(map)) clips.push_back(map.clip);
        }
        std::erase_if(maps, is_same);
        lines.add("joint map of {} on {}:", listed(clips, 6), first.asset);
        for (const auto& [joint, followers] : first.pairs) {
            const std::string names = fmt::format("\"{}\"", fmt::join(followers, "\", \""));
            lines.add("  \"{}\" = {}", joint, followers.size() > 1 ? fmt::format("[{}]", names) : names);
        }
    }
}

void add_trial(Lines& lines, const Trial& trial) {
    std::vector<std::string> facts{fmt::format("worst joint gap {:.1f} mm", trial.quality.worst_joint_gap * 1000)},
        broken;
    facts.push_back(trial.end_speed < 0.01 ? "ends at rest"
                                           : fmt::format("ends moving at {:.2g} m/s", trial.end_speed));
    if (trial.jitter) facts.push_back(fmt::format("jitter {:.2f} mm/s", *trial.jitter * 1000));
    for (const Event& event : trial.events) {
        if (event.kind == "break") broken.push_back(event.part);
    }
    lines.add("  {:<7}{}{}", trial.name, fmt::join(facts, ", "), broken.empty() ? "" : "; broke " + listed(broken, 6));
}

}  // namespace

void LoadTable::take(const std::vector<std::string>& constraints, std::span<const PeakLoad> loads,
                     const std::string& where) {
    for (std::size_t i = 0; i < std::min(constraints.size(), loads.size()); ++i) {
        if (loads[i].force == 0 && loads[i].torque == 0) continue;
        Row& row = rows_.try_emplace(constraints[i], Row{constraints[i]}).first->second;
        if (loads[i].force > row.load.force)
            row.force_at = fmt::format(" ({}, frame {:.0f})", where, std::floor(loads[i].force_frame));
        if (loads[i].torque > row.load.torque)
            row.torque_at = fmt::format(" ({}, frame {:.0f})", where, std::floor(loads[i].torque_frame));
        row.load.add(loads[i]);
    }
}

void LoadTable::add_to(Lines& lines, std::string_view indent) const {
    if (rows_.empty()) return;
    std::vector<Row> rows;
    rows.reserve(rows_.size());
    for (const auto& [name, row] : rows_) rows.push_back(row);
    std::ranges::stable_sort(
        rows, {}, [](const Row& row) { return std::pair(std::ranges::count(row.name, '/'), -row.load.force); });
    const auto shown = [](float load) { return fmt::format("{:.{}f}", load, load < 10 ? 2 : 0); };
    lines.add("{}peak loads:", indent);
    for (const Row& row : first_of(rows, most_rows))
        lines.add("{}  {}: {} N{}, {} N m{}", indent, row.name, shown(row.load.force), row.force_at,
                  shown(row.load.torque), row.torque_at);
    lines.add_rest(std::string(indent) + "  ", rows.size(), most_rows);
}

void add(Lines& lines, const Fitted& fitted) {
    const Asset& asset = fitted.fitted.asset;
    lines.add("wrote {}: {}, {}, {:.4g} kg", fitted.file.string(), counted(asset.bodies.size(), "body", "bodies"),
              counted(asset.constraints.size(), "constraint"), fitted.mass);
}

void add(Lines& lines, const Checked& checked) {
    const Findings& findings = checked.result.findings;
    lines.add("{}: {}", checked.input, findings.empty() ? "nothing to mend" : counted(findings.size(), "problem"));
    add_findings(lines, findings);
    add_joint_maps(lines, checked.result.joint_pairs);
}

void add(Lines& lines, const Tried& tried) {
    const AssetReport& report = tried.report;
    double mass = 0;
    std::vector<std::pair<std::string, double>> masses;
    for (const AssetReport::Body& body : report.bodies) {
        mass += body.mass;
        // A part's bodies are told as one.
        const std::string name = body.name.substr(0, body.name.find('/'));
        if (masses.empty() || masses.back().first != name) masses.emplace_back(name, 0);
        masses.back().second += body.mass;
    }
    lines.add("{}: {}, {}, {:.4g} kg", report.name, counted(report.bodies.size(), "body", "bodies"),
              counted(report.constraints.size(), "constraint"), mass);
    std::vector<std::string> facts;
    facts.reserve(masses.size());
    for (const auto& [name, kilograms] : masses) facts.push_back(fmt::format("{} {:.4g}", name, kilograms));
    lines.add("  masses in kg: {}", listed(facts, 2 * most_rows));
    facts.clear();
    for (const auto& [bodies, depth] : report.overlaps)
        facts.push_back(fmt::format("{} and {} by {:.0f} mm", bodies[0], bodies[1], depth * 1000));
    lines.add("  overlaps at rest{}",
              facts.empty() ? ": none" : ", which pass through each other while they are joined: " + listed(facts, 6));
    LoadTable loads;
    for (const Trial& trial : report.trials) {
        add_trial(lines, trial);
        loads.take(report.constraints, trial.loads, trial.name);
    }
    loads.add_to(lines, "  ");
    if (!report.findings.empty()) lines.add("{}:", counted(report.findings.size(), "problem"));
    add_findings(lines, report.findings);
    lines.add("wrote {}: the four trials, from the top", tried.picture.string());
}

void add(Lines& lines, const Released& released) {
    const Release& release = released.release;
    lines.add("released {}@{} in {}: {}", release.name, release.version, released.library.string(),
              counted(release.hashes.size(), "file"));
}

void add(Lines& lines, const Shelved& shelved) {
    lines.add("{}: {}", shelved.library.string(), counted(shelved.releases.size(), "release"));
    for (const Release& release : shelved.releases) {
        lines.add("  {}@{}  {}  {}{}", release.name, release.version, release.date,
                  counted(release.hashes.size(), "file"), release.comment.empty() ? "" : "  " + release.comment);
    }
}

}  // namespace welter::cli
