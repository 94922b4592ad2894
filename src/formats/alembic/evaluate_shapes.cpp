#include <fmt/format.h>

#include "core/time.h"
#include "formats/alembic/evaluate.h"

namespace welter::alembic {
namespace {

/// Reads one object's properties at one time.
class ShapeReader {
public:
    ShapeReader(const Samples& samples, const StoredObject& object, double time)
        : samples_(samples), object_(object), time_(time), blends_(object.change == Change::values) {
        if (object.change == Change::topology) time_ = object.shape->times[bracket(object.shape->times, time).before];
    }

    Mesh mesh() {
        const StoredShape& shape = *object_.shape;
        Mesh mesh;
        read_positions(mesh);
        mesh.face_sizes = face_sizes_ = held<std::int32_t>(shape.face_sizes);
        const Array<std::int32_t> corners = held<std::int32_t>(shape.corners);
        check_faces(corners, mesh.positions.size());
        mesh.corners = in_our_order(corners, shape.corners, 1);
        counts_ = {1, face_sizes_.size(), mesh.positions.size(), corners.size()};
        mesh.attributes = attributes();
        for (const StoredFaceSet& set : shape.face_sets) {
            mesh.face_sets.push_back({set.name, existing_faces(set.faces), set.is_exclusive});
        }
        if (shape.subdivision) mesh.subdivision = subdivision(*shape.subdivision);
        return mesh;
    }

    Curves curves() {
        const StoredCurves& stored = *object_.shape->curves;
        Curves curves;
        read_positions(curves);
        curves.counts = held<std::int32_t>(object_.shape->face_sizes);
        check_counts(curves);
        read_type(stored.type, curves);
        const Array<std::int32_t> orders = held<std::int32_t>(stored.orders);
        if (orders.size() == curves.counts.size())
            curves.orders = std::vector<std::uint8_t>(orders.begin(), orders.end());
        curves.knots = held<float>(stored.knots);
        curves.weights = held<float>(stored.weights);
        if (curves.weights.size() != curves.positions.size()) curves.weights = {};
        counts_ = {1, curves.counts.size(), curves.positions.size(), curves.segment_end_count()};
        curves.attributes = attributes();
        return curves;
    }

    Points points() {
        Points points;
        read_positions(points);
        points.ids = held<std::uint64_t>(object_.shape->ids);
        if (points.ids.size() != points.positions.size()) points.ids = {};
        counts_[std::size_t(Scope::point)] = points.positions.size();
        points.attributes = attributes();
        return points;
    }

    [[nodiscard]] std::vector<Attribute> attributes() const {
        std::vector<Attribute> attributes;
        for (const StoredAttribute& stored : object_.attributes) {
            Attribute attribute = stored.description;
            attribute.values = values_of(stored);
            attribute.indices = held<std::uint32_t>(stored.indices);
            if (!is_whole(attribute, stored) || !settle_scope(attribute)) continue;
            if (attribute.scope == Scope::corner && object_.kind == ObjectKind::mesh) rewind(attribute, stored);
            attributes.push_back(std::move(attribute));
        }
        return attributes;
    }

private:
    static constexpr std::size_t no_count = SIZE_MAX;

    [[nodiscard]] Bracket at(const Property& property) const {
        const Bracket around = bracket(property.times, time_);
        if (!is_shape(object_.kind)) return {around.before, around.before, 0};
        return blends_ ? around : Bracket{around.nearest(), around.nearest(), 0};
    }

    template <class T>
    [[nodiscard]] Array<T> held(const Property& property) const {
        return samples_.values<T>(property, at(property).before);
    }

    /// `read` gives one sample.
    template <class T, class Read>
    [[nodiscard]] Array<T> blended(const Property& property, const Read& read) const {
        const Bracket around = at(property);
        Array<T> a = read(around.before);
        if (around.weight == 0) return a;
        const Array<T> b = read(around.after);
        if (a.size() != b.size()) return a;
        std::vector<T> result(a.size());
        for (std::size_t i = 0; i < a.size(); ++i) result[i] = a[i] + (b[i] - a[i]) * float(around.weight);
        return result;
    }

    [[nodiscard]] Array<Vec3f> vectors(const Property& property, std::string_view name) const {
        return blended<Vec3f>(property, [&](std::size_t sample) {
            Array<Vec3f> values = samples_.values<Vec3f>(property, sample);
            const auto* bad = std::ranges::find_if(values, [](const Vec3f& value) { return !is_finite(value); });
            if (bad != values.end()) {
                bad_sample(property, sample,
                           fmt::format("has a {} that is NaN or infinite at point {}", name, bad - values.begin()));
            }
            return values;
        });
    }

    template <class Shape>
    void read_positions(Shape& shape) const {
        const StoredShape& stored = *object_.shape;
        shape.positions = vectors(stored.positions, "position");
        if (object_.change != Change::topology && shape.positions.size() != stored.point_count) {
            bad_sample(stored.positions, at(stored.positions).before,
                       "has fixed topology but another number of points");
        }
        shape.velocities = vectors(stored.velocities, "velocity");
        if (shape.velocities.size() != shape.positions.size()) shape.velocities = {};
    }

    void check_faces(const Array<std::int32_t>& corners, std::size_t point_count) const {
        const Property& property = object_.shape->corners;
        std::uint64_t total = 0;
        for (const std::int32_t size : face_sizes_) total += std::uint32_t(size);
        if (total > corners.size() || total > INT32_MAX) {
            bad_sample(property, at(property).before, "has too few corners for its faces");
        }
        if (std::ranges::any_of(corners, [&](std::int32_t point) { return std::size_t(point) >= point_count; })) {
            bad_sample(property, at(property).before, "has a face on a point that does not exist");
        }
    }

    void check_counts(const Curves& curves) const {
        const Property& property = object_.shape->face_sizes;
        std::uint64_t total = 0;
        for (const std::int32_t count : curves.counts) total += std::uint32_t(count);
        if (total != curves.positions.size() || total > INT32_MAX) {
            bad_sample(property, at(property).before,
                       fmt::format("has {} points for curves that need {}", curves.positions.size(), total));
        }
    }

    void read_type(const Property& property, Curves& curves) const {
        if (!property.has_samples()) return;
        const Array<std::uint32_t> codes = held<std::uint32_t>(property);
        if (codes.size() < 3 || codes[0] > unsigned(CurveType::variable_order) || codes[1] > 1 ||
            codes[2] > unsigned(CurveBasis::power)) {
            bad_sample(property, at(property).before, "has an unknown kind of curve");
        }
        curves.type = CurveType(codes[0]);
        curves.is_periodic = codes[1] == 1;
        curves.basis = CurveBasis(codes[2]);
    }

    [[nodiscard]] Subdivision subdivision(const StoredSubdivision& stored) const {
        const auto rule = [&](const Property& property) {
            const Array<std::int32_t> values = held<std::int32_t>(property);
            return values.empty() ? 0 : values[0];
        };
        const Array<std::string> scheme = held<std::string>(stored.scheme);
        return {scheme.empty() ? Subdivision().scheme : scheme[0],
                rule(stored.boundary),
                rule(stored.attribute_boundary),
                rule(stored.propagate_corners),
                held<std::int32_t>(stored.crease_points),
                held<std::int32_t>(stored.crease_lengths),
                held<float>(stored.crease_sharpnesses),
                held<std::int32_t>(stored.corner_points),
                held<float>(stored.corner_sharpnesses),
                held<std::int32_t>(stored.holes)};
    }

    template <class T>
    [[nodiscard]] Array<T> in_our_order(const Array<T>& values, const Property& property, int width) const {
        return samples_.derived<T>(property, object_.shape->face_sizes, std::uint32_t(width),
                                   [&] { return rewound(values, face_sizes_, std::size_t(width)); });
    }

    [[nodiscard]] Array<std::int32_t> existing_faces(const Property& property) const {
        Array<std::int32_t> faces = held<std::int32_t>(property);
        const auto is_missing = [&](std::int32_t face) { return std::size_t(face) >= face_sizes_.size(); };
        if (std::ranges::none_of(faces, is_missing)) return faces;
        std::vector<std::int32_t> existing = faces.copy();
        std::erase_if(existing, is_missing);
        return existing;
    }

    [[nodiscard]] Attribute::Values values_of(const StoredAttribute& stored) const {
        const Property& property = stored.values;
        const Meaning meaning = stored.description.meaning;
        switch (property.pod) {
            case Pod::string:
            case Pod::wide_string:
                return held<std::string>(property);
            case Pod::u32:
            case Pod::u64:
            case Pod::i64:
                return held<std::int64_t>(property);
            case Pod::f64:
                return held<double>(property);
            case Pod::f16:
            case Pod::f32:
                if (stored.indices.changes() || meaning == Meaning::quaternion || meaning == Meaning::matrix) {
                    return held<float>(property);
                }
                return blended<float>(property, [&](std::size_t i) { return samples_.values<float>(property, i); });
            default:
                return held<std::int32_t>(property);
        }
    }

    [[nodiscard]] bool is_whole(const Attribute& attribute, const StoredAttribute& stored) const {
        const std::size_t size = std::visit([](const auto& values) { return values.size(); }, attribute.values);
        const auto width = std::size_t(attribute.width);
        if (size % width != 0) return false;
        // With its indices left empty, it stands only if it has a value for each element.
        if (stored.indices.has_samples() && attribute.indices.empty() && size > 0)
            return size / width == counts_[std::size_t(attribute.scope)];
        return std::ranges::all_of(attribute.indices, [&](std::uint32_t index) { return index < size / width; });
    }

    /// Whether an attribute suited its scope before the topology changed. If it now suits another, that is by chance.
    [[nodiscard]] bool is_outgrown(Scope scope, std::size_t count) const {
        if (object_.change != Change::topology || scope == Scope::object) return false;
        const StoredShape& shape = *object_.shape;
        if (scope == Scope::point) return samples_.values<Vec3f>(shape.positions, 0).size() == count;
        return samples_.values<std::int32_t>(scope == Scope::face ? shape.face_sizes : shape.corners, 0).size() ==
               count;
    }

    /// Gives the attribute a scope that suits its count, which is not always the one that the file claims.
    [[nodiscard]] bool settle_scope(Attribute& attribute) const {
        const std::size_t count = attribute.element_count();
        if (count == 0) return counts_[std::size_t(attribute.scope)] == 0;
        if (counts_[std::size_t(attribute.scope)] == count) return true;
        if (is_outgrown(attribute.scope, count)) return false;
        const bool is_property = attribute.name.starts_with(user_prefix) || attribute.name.starts_with(object_prefix);
        for (const Scope scope : {Scope::point, Scope::corner, Scope::face, Scope::object}) {
            if (counts_[std::size_t(scope)] != count || is_property) continue;
            attribute.scope = scope;
            return true;
        }
        // What is left is a list, which becomes one wide element; but not under a name that we would draw by.
        const bool is_drawn = attribute.name == "N" || attribute.name == "uv" || attribute.name == "Cd";
        if (attribute.scope != Scope::object || is_drawn || !attribute.indices.empty() ||
            count * attribute.width > INT32_MAX) {
            return false;
        }
        attribute.width *= int(count);
        attribute.meaning = Meaning::plain;
        return true;
    }

    void rewind(Attribute& attribute, const StoredAttribute& stored) const {
        if (attribute.indices.empty()) {
            std::visit([&](auto& values) { values = in_our_order(values, stored.values, attribute.width); },
                       attribute.values);
        } else {
            attribute.indices = in_our_order(attribute.indices, stored.indices, 1);
        }
    }

    const Samples& samples_;
    const StoredObject& object_;
    double time_;
    bool blends_;
    Array<std::int32_t> face_sizes_;
    /// The elements of each scope.
    std::array<std::size_t, 4> counts_{1, no_count, no_count, no_count};
};

}  // namespace

Mesh mesh_at(const Samples& samples, const StoredObject& object, double time) {
    return ShapeReader(samples, object, time).mesh();
}

Points points_at(const Samples& samples, const StoredObject& object, double time) {
    return ShapeReader(samples, object, time).points();
}

Curves curves_at(const Samples& samples, const StoredObject& object, double time) {
    return ShapeReader(samples, object, time).curves();
}

std::vector<Attribute> own_attributes(const Samples& samples, const StoredObject& object, double time) {
    return ShapeReader(samples, object, time).attributes();
}

}  // namespace welter::alembic
