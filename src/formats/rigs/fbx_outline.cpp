#include "formats/rigs/fbx_outline.h"

#include <fmt/format.h>

#include "formats/rigs/fbx_records.h"
#include "formats/rigs/node_tree.h"

namespace welter::rigs {
namespace {

using Id = std::int64_t;

/// Binary files write "name\0\1Class", and text files "Class::name".
std::string without_class(std::string_view name) {
    if (const std::size_t end = name.find('\0'); end != std::string_view::npos) return std::string(name.substr(0, end));
    const std::size_t prefix = name.find("::");
    return std::string(prefix == std::string_view::npos ? name : name.substr(prefix + 2));
}

class Outliner {
public:
    explicit Outliner(const Place& place) : place_(place) {}

    void visit(const FbxRecord& record, int depth) {
        constexpr double ticks_per_second = 46186158000, largest_key = 1e8;
        if (record.largest_key > largest_key)
            throw damaged(place_, "an animation key is absurdly large or not a number");
        if (depth == 0) section_ = record.name;
        has_connections_ = has_connections_ || section_ == "Connections";
        if (record.texts.empty() || record.numbers.empty()) return;
        if (section_ == "Objects" && depth == 1) {
            latest_ = record.numbers[0];
            objects_[latest_] = {record.name, without_class(record.texts[0])};
        } else if (section_ == "Objects" && record.texts[0] == "LocalStart") {
            takes_[objects_[latest_].name].start = double(record.numbers[0]) / ticks_per_second;
        } else if (section_ == "Connections" && record.numbers.size() == 2) {
            objects_[record.numbers[1]].sources.push_back(
                {record.numbers[0], record.texts.size() > 1 ? record.texts[1] : ""});
        }
    }

    std::map<std::string, FbxTake> finish() {
        if (!has_connections_) throw damaged(place_, "is not a whole FBX file");
        check_hierarchy();
        check_names();
        find_keyed_axes();
        return std::move(takes_);
    }

private:
    struct Link {
        Id source = 0;
        /// Empty for a link to the object as a whole.
        std::string_view property;
    };
    struct Item {
        std::string_view kind;
        std::string name;
        std::vector<Link> sources;
    };

    [[nodiscard]] const Item& item(Id id) const {
        static const Item none;
        const auto found = objects_.find(id);
        return found == objects_.end() ? none : found->second;
    }

    void check_hierarchy() const {
        constexpr std::size_t most_instances = 10'000'000;
        std::vector<Id> level{0};
        std::size_t count = 0;
        for (int depth = 0; !level.empty(); ++depth) {
            std::vector<Id> next;
            for (const Id node : level) {
                for (const Link& link : item(node).sources) {
                    if (link.property.empty() && item(link.source).kind == "Model") next.push_back(link.source);
                }
                if (count + next.size() > most_instances) {
                    throw InputError(place_, fmt::format("holds more than {} nodes with its instances; export fewer",
                                                         most_instances));
                }
                if (depth > deepest_nesting) {
                    throw InputError(
                        place_,
                        fmt::format(
                            "a node is its own ancestor or lies more than {} deep; mend or flatten the hierarchy",
                            deepest_nesting));
                }
            }
            count += next.size();
            level = std::move(next);
        }
    }

    /// assimp finds the nodes that curves and skins act on by name.
    void check_names() const {
        std::map<std::string_view, int> counts;
        for (const auto& [id, object] : objects_) counts[object.name] += object.kind == "Model" ? 1 : 0;
        const auto check = [&](const Item& node) {
            if (node.kind != "Model" || counts[node.name] < 2) return;
            throw InputError(place_, fmt::format("several nodes are called \"{}\", and one is animated or a joint; "
                                                 "give each its own name, or export glTF or Alembic",
                                                 node.name));
        };
        for (const auto& [id, object] : objects_) {
            for (const Link& link : object.sources) {
                if (link.property.starts_with("Lcl ")) check(object);
                if (object.kind == "Deformer") check(item(link.source));
            }
        }
    }

    /// The name of the take that each group of curves is in.
    [[nodiscard]] std::map<Id, std::string> takes_of_curves() const {
        std::map<Id, std::string> takes;
        for (const auto& [id, object] : objects_) {
            if (object.kind != "AnimationStack") continue;
            for (const Link& layer : object.sources) {
                for (const Link& curves : item(layer.source).sources) takes[curves.source] = object.name;
            }
        }
        return takes;
    }

    void find_keyed_axes() {
        constexpr std::array<std::string_view, 3> axis_names{"d|X", "d|Y", "d|Z"};
        const std::map<Id, std::string> take_of = takes_of_curves();
        for (const auto& [id, object] : objects_) {
            for (const Link& curves : object.sources) {
                const auto take = take_of.find(curves.source);
                if (!curves.property.starts_with("Lcl ") || take == take_of.end()) continue;
                auto& axes = takes_[take->second].keyed_axes[{object.name, std::string(curves.property.substr(4))}];
                for (const Link& curve : item(curves.source).sources) {
                    for (int axis = 0; axis < 3; ++axis) axes[axis] = axes[axis] || curve.property == axis_names[axis];
                }
            }
        }
    }

    const Place& place_;
    std::string_view section_;
    bool has_connections_ = false;
    std::map<Id, Item> objects_;
    Id latest_ = 0;
    std::map<std::string, FbxTake> takes_;
};

}  // namespace

std::map<std::string, FbxTake> outline_fbx(std::string_view bytes, const Place& place) {
    Outliner outliner(place);
    walk_fbx(bytes, place, [&](const FbxRecord& record, int depth) { outliner.visit(record, depth); });
    return outliner.finish();
}

}  // namespace welter::rigs
