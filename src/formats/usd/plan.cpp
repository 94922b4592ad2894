#include "formats/usd/plan.h"

#include <fmt/format.h>

#include <set>

#include "core/text.h"

namespace welter::usd {
namespace {

/// Metres.
constexpr double largest_skin_error = 5e-5;

class Planner {
public:
    Planner(const Scene& scene, const WriteOptions& options, Reporter& reporter, Plan& plan)
        : scene_(scene),
          objects_(scene.objects()),
          options_(options),
          wanted_(options.times),
          reporter_(reporter),
          plan_(plan) {}

    void make() {
        find_switches();
        choose_instances();
        add_prims(kept_objects());
    }

private:
    [[nodiscard]] Array<double> times_of(const Array<double>& own) const {
        return own.empty() || wanted_.empty() ? own : wanted_;
    }
    [[nodiscard]] const Plan::Switches& switches_of(ObjectId id) const { return switches_[id + 1]; }

    void find_switches() {
        switches_.resize(objects_.size() + 1);
        for (ObjectId id = 0; id < std::ssize(objects_); ++id) {
            std::vector<double> times = times_of(scene_.sample_times(id)).copy(), above{plan_.start};
            for (const auto& [time, is_shown] : switches_of(objects_[id].parent)) {
                if (time > plan_.start) above.push_back(time);
            }
            merge_times(times, above);
            Plan::Switches& own = switches_[id + 1];
            for (const double time : times) {
                const bool is_shown = scene_.visible(id, time);
                if (own.empty() || own.back().second != is_shown) own.emplace_back(time, is_shown);
            }
            if (own.size() == 1 && own[0].second) own.clear();
            if (id % 256 == 0) reporter_.progress("preparing", id, std::ssize(objects_));
        }
    }

    /// When a figure moves in its root's space.
    [[nodiscard]] Array<double> times_of(const Figure& figure) const {
        Array<double> times = scene_.sample_times(figure.meshes.front());
        for (ObjectId id = objects_[figure.meshes.front()].parent; id != figure.root; id = objects_[id].parent) {
            std::vector<double> both = times.copy();
            merge_times(both, scene_.sample_times(id));
            times = std::move(both);
        }
        return times_of(times);
    }

    /// Metres in one unit of its prototype.
    [[nodiscard]] double size_of(const Figure& figure, double time) const {
        const Mat3d world = scene_.world(figure.root, time).linear;
        return std::max({length(world.x), length(world.y), length(world.z)}) * figure.scale * squared(options_.unit);
    }

    /// The agents of a crowd are rigid, or come from UsdSkel. A lone rig may do what UsdSkel cannot.
    [[nodiscard]] bool is_exact(const Plan::Instance& instance) const {
        if (instance.figure.outfit->armature->is_instanced) return true;
        const Array<double> times = instance.times.empty() ? Array{plan_.start} : instance.times;
        return std::ranges::all_of(times, [&](double time) {
            const double error = plan_.prototypes[instance.prototype].error_of(instance.figure.pose(scene_, time));
            return error * size_of(instance.figure, time) <= largest_skin_error;
        });
    }

    void choose_instances() {
        const double factor = 1 / options_.unit;
        std::map<std::shared_ptr<const Outfit>, int> known;
        std::vector<std::string> inexact;
        for (Figure& figure : figures_of(scene_, plan_.start)) {
            const auto shows_as_root = [&](ObjectId id) { return switches_of(id) == switches_of(figure.root); };
            if (!std::ranges::all_of(figure.meshes, shows_as_root)) continue;
            if (std::abs(figure.scale / factor - 1) < 1e-5) figure.scale = factor;
            const auto [entry, is_new] = known.try_emplace(figure.outfit, plan_.prototypes.size());
            if (is_new) plan_.prototypes.emplace_back(*figure.outfit, factor);
            Plan::Instance instance{figure, entry->second, 0, times_of(figure), size_of(figure, plan_.start)};
            if (is_exact(instance)) {
                plan_.instances.push_back(std::move(instance));
                continue;
            }
            inexact.push_back(scene_.path(figure.meshes.front()));
            if (!is_new) continue;
            plan_.prototypes.pop_back();
            known.erase(entry);
        }
        if (inexact.empty()) return;
        reporter_.note(fmt::format("the joints of {} shear or scale as UsdSkel's cannot, so its points are written",
                                   listed(inexact, 5)));
    }

    /// All but the meshes of instances, the transforms that are their joints, and those that held only such.
    [[nodiscard]] std::vector<bool> kept_objects() const {
        std::vector<bool> is_needed(objects_.size()), has_lost(objects_.size()), is_kept(objects_.size(), true);
        std::set<const Armature*> armatures;
        std::set<std::string_view> joints;
        for (const Plan::Instance& instance : plan_.instances) {
            for (const ObjectId id : instance.figure.meshes) has_lost[id] = true;
            if (instance.figure.root != no_object) is_needed[instance.figure.root] = true;
            if (!armatures.insert(instance.figure.outfit->armature).second) continue;
            for (const Armature::Bone& joint : instance.figure.outfit->armature->joints) joints.insert(joint.name);
        }
        for (auto id = ObjectId(objects_.size()) - 1; id >= 0; --id) {
            const Object& object = objects_[id];
            const bool is_transform = object.kind == ObjectKind::transform;
            const bool is_spent = has_lost[id] ? object.kind == ObjectKind::mesh || is_transform
                                               : is_transform && joints.contains(object.name);
            is_kept[id] = is_needed[id] || !is_spent || (is_transform && !scene_.attributes(id).empty());
            if (object.parent == no_object) continue;
            if (is_kept[id]) is_needed[object.parent] = true;
            if (!is_kept[id] && objects_[object.parent].kind == ObjectKind::transform) has_lost[object.parent] = true;
        }
        return is_kept;
    }

    void add_prims(const std::vector<bool>& is_kept) {
        std::vector<Plan::Prim>& prims = plan_.prims;
        // Both by id + 1.
        std::vector<int> prim_of(objects_.size() + 1, -1), tenants(objects_.size() + 1);
        std::vector<bool> is_worn(objects_.size());
        for (const Plan::Instance& instance : plan_.instances) {
            ++tenants[instance.figure.root + 1];
            for (const ObjectId id : instance.figure.meshes) is_worn[id] = true;
        }
        for (ObjectId id = 0; id < std::ssize(objects_); ++id) {
            if (!is_kept[id]) continue;
            const Object& object = objects_[id];
            const bool changes = object.change != Change::none || object.attributes_change;
            prim_of[id + 1] = int(prims.size());
            ++tenants[object.parent + 1];
            prims.push_back({is_worn[id] ? no_object : id, prim_of[object.parent + 1], object.name, 1,
                             changes && !is_worn[id] ? times_of(scene_.sample_times(id)) : Array<double>{},
                             switches_of(id) == switches_of(object.parent) ? Plan::Switches{} : switches_of(id)});
        }
        // An instance can hold nothing else, and a prim at the top must hold the animations.
        for (Plan::Instance& instance : plan_.instances) {
            int& root = prim_of[instance.figure.root + 1];
            if (root < 0) {
                root = int(prims.size());
                prims.push_back({.name = "Figures"});
            }
            const bool is_root = tenants[instance.figure.root + 1] == 1 && prims[root].parent >= 0;
            instance.prim = is_root ? root : int(prims.size());
            if (!is_root) prims.push_back({.parent = root, .name = "Model"});
            prims[instance.prim].scale = instance.figure.scale / (1 / options_.unit);
        }
    }

    const Scene& scene_;
    const std::vector<Object>& objects_;
    const WriteOptions& options_;
    Array<double> wanted_;
    Reporter& reporter_;
    Plan& plan_;
    /// By id + 1.
    std::vector<Plan::Switches> switches_;
};

}  // namespace

Plan::Plan(const Scene& scene, const WriteOptions& options, Reporter& reporter) {
    const std::vector<double> times = options.times.empty() ? scene.all_sample_times() : options.times;
    if (!times.empty()) std::tie(start, end) = std::pair(times.front(), times.back());
    Planner(scene, options, reporter, *this).make();
}

}  // namespace welter::usd
