#pragma once

#include "scene/mesh.h"

namespace welter {

/// These two are numbered as in Alembic and in the store.
enum class CurveType : std::uint8_t { cubic, linear, variable_order };
/// Of cubic curves; one that has none is taken as a B-spline.
enum class CurveBasis : std::uint8_t { none, bezier, b_spline, catmull_rom, hermite, power };

/// Curves of one type at one time, in their object's space. Diameters are the attribute "widths".
/// Whatever makes them sees to it that counts add up, positions are finite and attributes of the right size.
struct Curves {
    /// The control points, curve after curve.
    Array<Vec3f> positions;
    /// Per second, one for each position; or none.
    Array<Vec3f> velocities;
    /// Control points in each curve.
    Array<std::int32_t> counts;
    std::vector<Attribute> attributes;
    CurveType type = CurveType::linear;
    CurveBasis basis = CurveBasis::none;
    /// Whether each is a closed loop.
    bool is_periodic = false;
    /// Degree + 1, for each curve; or none.
    Array<std::uint8_t> orders;
    /// As the file had them. They count only if each curve has as many as its points and its order together.
    Array<float> knots;
    /// Rational weights, one for each position; or none.
    Array<float> weights;

    /// The elements that an attribute of corner scope has.
    [[nodiscard]] std::size_t segment_end_count() const;

    friend bool operator==(const Curves&, const Curves&) = default;
};

/// `a` with its positions and velocities moved towards those of `b`. Just `a` if their sizes differ.
[[nodiscard]] Curves interpolate(const Curves& a, const Curves& b, double t);

/// The same curves as linear ones, with `steps` (>= 1) straight pieces for each bent segment. Velocities and attributes
/// follow; those of segment ends become those of points. A curve too short for its type keeps its control points.
[[nodiscard]] Curves polylines(const Curves& curves, int steps);

}  // namespace welter
