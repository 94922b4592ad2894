#include "formats/alembic/tree.h"

#include <fmt/format.h>

#include <unordered_set>

#include "core/text.h"
#include "formats/alembic/metadata.h"
#include "scene/memory_scene.h"

namespace welter::alembic {
namespace {

constexpr int deepest = 1000;
constexpr std::size_t most_objects = 10'000'000;

/// An object as the file lists it, before instances are spelt out.
struct Node {
    std::string name;
    int parent = -1;
    std::vector<int> children;
    /// Null for an instance, which has the path of its source.
    std::shared_ptr<StoredObject> stored;
    std::string source_path;
    /// NURBS surfaces, which stay only as the parents of something else.
    bool is_unread = false;
    /// Once known: the node that this stands for, and the objects in its subtree, weighted by their names' lengths.
    int source = -1;
    std::size_t weight = 0;
};

class TreeReader {
public:
    TreeReader(const OgawaReader& file, const Samples& samples, Reporter& reporter)
        : archive_(file), samples_(samples), reporter_(reporter), file_name_(file.file().path()) {}

    Tree read() {
        nodes_.push_back({.stored = std::make_shared<StoredObject>()});
        try {
            read_children(0, archive_.top(), 0);
            weigh(0, 0);
            spell_out(0, no_object, {}, 0);
        } catch (const Damage& damage) {
            if (current_ == 0) throw;
            throw Damage(fmt::format("{} {}", path(current_), damage.what()));
        }
        if (!unread_.empty()) {
            reporter_.warn(
                fmt::format("{}: NURBS surfaces are not read, so these are left out: {}; export them as polygons",
                            file_name_, listed(unread_, 3)));
        }
        return std::move(tree_);
    }

private:
    [[nodiscard]] std::string path(int node) const {
        constexpr std::size_t longest_shown = 300;
        std::string text;
        for (; node > 0 && text.size() < longest_shown; node = nodes_[node].parent) {
            text.insert(0, "/" + nodes_[node].name);
        }
        return node > 0 ? "..." + text : text;
    }

    static void check_depth(int depth) {
        if (depth > deepest) throw Damage(fmt::format("contains itself, or lies more than {} objects deep", deepest));
    }

    void read_children(int parent, Ref group, int depth) {
        check_depth(depth);
        if (group != empty_group && !seen_.insert(group).second) throw Damage("is damaged: it is listed twice");
        SiblingNames names;
        for (const ObjectHeader& header : archive_.children(group)) {
            current_ = parent;
            if (header.name.size() > longest_name) throw Damage("has a child whose name is over 4096 bytes long");
            const std::string name = names.claim(parent, header.name);
            const StoredObject* owner = nodes_[parent].stored.get();
            if (metadata_value(header.metadata, "schema") != face_set_schema) {
                read_children(add_node(parent, name, header), header.group, depth + 1);
            } else if (owner != nullptr && owner->kind == ObjectKind::mesh) {
                describe_face_set(archive_, samples_, name, header.group, *nodes_[parent].stored);
            }
        }
    }

    int add_node(int parent, const std::string& name, const ObjectHeader& header) {
        current_ = int(nodes_.size());
        nodes_[parent].children.push_back(current_);
        Node& node = nodes_.emplace_back(Node{name, parent});
        if (metadata_value(header.metadata, "isInstance") == "1") {
            const auto members = archive_.members(archive_.properties(header.group));
            const auto paths = samples_.values<std::string>(find_member(members, ".instanceSource").property, 0);
            if (paths.empty() || paths[0].size() > longest_name) throw Damage("is an instance of nothing");
            node.source_path = paths[0];
            return current_;
        }
        const std::string_view schema = metadata_value(header.metadata, "schema");
        node.stored = std::make_shared<StoredObject>(describe_object(archive_, samples_, schema, header.group));
        node.is_unread = schema.starts_with("AbcGeom_NuPatch");
        if (node.is_unread) unread_.push_back(path(current_));
        return current_;
    }

    /// The node itself, or what it is an instance of.
    int source_of(int node, int depth) {
        if (nodes_[node].stored) return node;
        if (nodes_[node].source >= 0) return nodes_[node].source;
        current_ = node;
        check_depth(depth);
        if (by_name_.empty()) {
            for (int i = 1; i < int(nodes_.size()); ++i) by_name_[{nodes_[i].parent, nodes_[i].name}] = i;
        }
        int at = 0;
        for (std::string_view rest = nodes_[node].source_path; !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find('/'));
            rest.remove_prefix(std::min(name.size() + 1, rest.size()));
            if (name.empty()) continue;
            const auto found = by_name_.find({at, name});
            if (found == by_name_.end()) {
                current_ = node;
                throw Damage(fmt::format("is an instance of {:?}, which the file lacks", nodes_[node].source_path));
            }
            at = source_of(found->second, depth + 1);
        }
        return nodes_[node].source = at;
    }

    /// Refuses instances that multiply without bound, before any is made.
    std::size_t weigh(int node, int depth) {
        constexpr std::size_t name_bytes_per_object = 64;
        if (nodes_[node].weight > 0) return nodes_[node].weight;
        current_ = node;
        check_depth(depth);
        std::size_t weight = 1 + nodes_[node].name.size() / name_bytes_per_object;
        for (const int child : nodes_[source_of(node, 0)].children) weight += weigh(child, depth + 1);
        current_ = node;
        if (weight > most_objects) {
            throw Damage(
                fmt::format("holds more than {} objects with its instances, which is the limit", most_objects));
        }
        return nodes_[node].weight = weight;
    }

    /// `moving` is when the matrices of the ancestors have samples.
    void spell_out(int node, ObjectId parent, const Array<double>& moving, int depth) {
        check_depth(depth);
        for (const int child : nodes_[node].children) {
            current_ = child;
            const int source = source_of(child, 0);
            if (nodes_[source].is_unread && nodes_[source].children.empty()) continue;
            const StoredObject& stored = *nodes_[source].stored;
            // A matrix in world space changes against its parent whenever that moves.
            const bool follows = !stored.always_inherits && !moving.empty();
            tree_.objects.push_back({nodes_[child].name, parent, stored.kind, follows ? Change::values : stored.change,
                                     stored.attributes_change});
            tree_.stored.push_back(nodes_[source].stored);
            tree_.times.push_back(follows ? archive_.merged(stored.times, moving) : stored.times);
            const bool moves = stored.kind == ObjectKind::transform && stored.change != Change::none;
            spell_out(source, ObjectId(tree_.objects.size()) - 1,
                      moves ? archive_.merged(moving, stored.times) : moving, depth + 1);
        }
    }

    Archive archive_;
    const Samples& samples_;
    Reporter& reporter_;
    std::string file_name_;
    std::vector<Node> nodes_;
    /// The node to blame for any damage.
    int current_ = 0;
    std::unordered_set<Ref> seen_;
    std::map<std::pair<int, std::string_view>, int> by_name_;
    std::vector<std::string> unread_;
    Tree tree_;
};

}  // namespace

Tree read_tree(const OgawaReader& file, const Samples& samples, Reporter& reporter) {
    return TreeReader(file, samples, reporter).read();
}

}  // namespace welter::alembic
