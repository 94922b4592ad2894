#include <fmt/format.h>

#include "formats/alembic/alembic.h"
#include "formats/alembic/evaluate.h"

namespace welter {
namespace alembic {
namespace {

constexpr std::string_view remedy = "; copy or export the file again";

class AlembicScene : public Scene {
public:
    AlembicScene(const std::filesystem::path& path, Reporter& reporter)
        : file_(path), samples_(file_), tree_(read_tree(file_, samples_, reporter)) {}

    [[nodiscard]] const std::vector<Object>& objects() const override { return tree_.objects; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return tree_.times[id]; }

    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        const Affine matrix = evaluate(matrix_at, ObjectKind::transform, id, time);
        if (inherits(id, time)) return matrix;
        const Affine relative = inverse(parent_to_world(id, time)) * matrix;
        return is_finite(relative) ? relative : matrix;
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override {
        for (; id != no_object; id = objects()[id].parent) {
            if (const int shown = own_visibility(id, time); shown != -1) return shown != 0;
        }
        return true;
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        return evaluate(mesh_at, ObjectKind::mesh, id, time);
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        return evaluate(points_at, ObjectKind::points, id, time);
    }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override {
        return evaluate(curves_at, ObjectKind::curves, id, time);
    }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        return evaluate(camera_at, ObjectKind::camera, id, time);
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override { return attributes_at(id, -infinity); }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        const ObjectKind kind = objects()[id].kind;
        return is_shape(kind) ? std::vector<Attribute>() : evaluate(own_attributes, kind, id, time);
    }
    [[nodiscard]] Authored authored(ObjectId id, double time) const override {
        Authored authored{tree_.stored[id]->own_times, own_visibility(id, time)};
        if (!inherits(id, time)) authored.world = evaluate(matrix_at, ObjectKind::transform, id, time);
        return authored;
    }

private:
    /// Runs `read`, and blames any damage on the object.
    template <class Read>
    std::invoke_result_t<Read> blaming(ObjectId id, const Read& read) const {
        try {
            return read();
        } catch (const Damage& damage) {
            throw InputError({file_.file().path()}, fmt::format("{} {}{}", path(id), damage.what(), remedy));
        }
    }

    template <class Result>
    Result evaluate(Result (*read)(const Samples&, const StoredObject&, double), ObjectKind kind, ObjectId id,
                    double time) const {
        if (objects()[id].kind != kind) return {};
        return blaming(id, [&] { return read(samples_, *tree_.stored[id], time); });
    }

    [[nodiscard]] int flag(ObjectId id, const Property& property, double time) const {
        const std::size_t sample = bracket(property.times, time).before;
        const Array<std::int32_t> values = blaming(id, [&] { return samples_.values<std::int32_t>(property, sample); });
        return values.empty() ? -1 : values[0];
    }

    [[nodiscard]] int own_visibility(ObjectId id, double time) const {
        const StoredObject& stored = *tree_.stored[id];
        const int shown = stored.visibility.changes() ? flag(id, stored.visibility, time) : stored.shown;
        return shown == -1 ? -1 : int(shown != 0);
    }

    [[nodiscard]] bool inherits(ObjectId id, double time) const {
        return tree_.stored[id]->always_inherits || flag(id, tree_.stored[id]->inherits, time) != 0;
    }

    [[nodiscard]] Affine parent_to_world(ObjectId id, double time) const {
        Affine result;
        while ((id = objects()[id].parent) != no_object) {
            result = evaluate(matrix_at, ObjectKind::transform, id, time) * result;
            if (!inherits(id, time)) break;
        }
        return result;
    }

    OgawaReader file_;
    Samples samples_;
    Tree tree_;
};

}  // namespace
}  // namespace alembic

ScenePtr read_alembic(const std::filesystem::path& path, Reporter& reporter) {
    try {
        return std::make_shared<alembic::AlembicScene>(path, reporter);
    } catch (const alembic::Damage& damage) {
        throw InputError({path}, fmt::format("{}{}", damage.what(), alembic::remedy));
    }
}

}  // namespace welter
