#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "scene/mesh.h"

/// What the reader and the writer must agree on.
namespace welter::alembic {

/// Of an object. Bytes.
inline constexpr std::size_t longest_name = 4096;

/// Names a group (a list of references) or a blob by its offset in the file. Offset 0 is an empty one.
using Ref = std::uint64_t;
inline constexpr Ref blob_bit = Ref(1) << 63;
inline constexpr Ref empty_group = 0;
inline constexpr Ref empty_blob = blob_bit;

/// Bytes of the hash that opens a sample, and of the two that end an object's list of children.
inline constexpr std::size_t key_size = 16;
inline constexpr std::size_t digests_size = 32;

/// The metadata index which says that the text is in the header.
inline constexpr unsigned inline_metadata = 255;

/// The period which says that a sampling lists all its times.
inline constexpr double acyclic_period = std::numeric_limits<double>::max() / 32;

enum class Form : std::uint8_t { compound, scalar, array };

enum class Pod : std::uint8_t { boolean, u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64, string, wide_string };

/// Bytes in one number, or in one character of a string.
[[nodiscard]] constexpr std::size_t size_of(Pod pod) {
    return std::array<std::size_t, 14>{1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 1, 4}[std::size_t(pod)];
}

/// The fields of the word that opens a property's header.
namespace header {
inline constexpr unsigned width_shift = 2, pod_shift = 4, extent_shift = 12, metadata_shift = 20;
inline constexpr std::uint32_t single_elements = 3, has_sampling = 1 << 8, has_changed_range = 1 << 9,
                               homogeneous = 1 << 10, constant = 1 << 11;
}  // namespace header

inline constexpr std::string_view transform_schema = "AbcGeom_Xform_v3";
inline constexpr std::string_view mesh_schema = "AbcGeom_PolyMesh_v1";
inline constexpr std::string_view subdivision_schema = "AbcGeom_SubD_v1";
inline constexpr std::string_view curves_schema = "AbcGeom_Curve_v2";
inline constexpr std::string_view points_schema = "AbcGeom_Points_v1";
inline constexpr std::string_view camera_schema = "AbcGeom_Camera_v1";
inline constexpr std::string_view face_set_schema = "AbcGeom_FaceSet_v1";

/// How the names of attributes begin that are in ".userProperties", and of those that are beside an object's schema.
/// A further "/" in a name steps into a compound.
inline constexpr std::string_view user_prefix = "userProperties/";
inline constexpr std::string_view object_prefix = "properties/";

/// In the order of `NarrowType`, whose first stands for all others.
inline constexpr std::array narrow_pods{Pod::f32, Pod::boolean, Pod::u8,  Pod::i8,  Pod::u16,
                                        Pod::i16, Pod::u32,     Pod::u64, Pod::f16, Pod::wide_string};

/// Where a camera's ".core" keeps its numbers. Its film back is in centimetres.
namespace lens {
enum : std::size_t {
    focal_length,
    width,
    offset_x,
    height,
    offset_y,
    squeeze,
    overscan,
    f_stop = 10,
    focus_distance,
    shutter_open,
    shutter_close,
    near_clip,
    far_clip,
    count
};
}

/// Turns data with `width` values at each corner from Alembic's clockwise order to ours, or back. Drops what lies
/// beyond the last face, as some programs leave there.
template <class T>
[[nodiscard]] std::vector<T> rewound(const Array<T>& values, const Array<std::int32_t>& face_sizes, std::size_t width) {
    std::vector<T> result(values.size());
    std::size_t first = 0;
    for (const std::int32_t size : face_sizes) {
        const std::size_t end = first + std::size_t(size) * width;
        for (std::size_t to = first, from = end; to < end; to += width) {
            from -= width;
            for (std::size_t i = 0; i < width; ++i) result[to + i] = values[from + i];
        }
        first = end;
    }
    result.resize(first);
    return result;
}

}  // namespace welter::alembic
