#pragma once

#include "formats/alembic/archive_writer.h"

/// The properties that Alembic's schemas name, in the forms that strict readers want.
namespace welter::alembic::standard {

inline const Description visible{"visible", "", Form::scalar, Pod::i8, 1};
inline const Description inherits{".inherits", "", Form::scalar, Pod::boolean, 1};
inline const Description operations{".ops", "", Form::scalar, Pod::u8, 1};
inline const Description channels{".vals", "", Form::scalar, Pod::f64, 16};
inline const Description not_identity{"isNotConstantIdentity", "", Form::scalar, Pod::boolean, 1};
inline const Description changed_channels{".animChans", "", Form::array, Pod::u32, 1};
inline const Description bounds{".selfBnds", "interpretation=box", Form::scalar, Pod::f64, 6};
inline const Description vertices{"P", "geoScope=vtx;interpretation=point", Form::array, Pod::f32, 3};
inline const Description particles{"P", "geoScope=var;interpretation=point", Form::array, Pod::f32, 3};
inline const Description velocities{".velocities", "interpretation=vector", Form::array, Pod::f32, 3};
inline const Description corners{".faceIndices", "", Form::array, Pod::i32, 1};
inline const Description face_sizes{".faceCounts", "", Form::array, Pod::i32, 1};
inline const Description ids{".pointIds", "geoScope=var", Form::array, Pod::u64, 1};
inline const Description core{".core", "", Form::scalar, Pod::f64, lens::count};
inline const Description faces{".faces", "", Form::array, Pod::i32, 1};
inline const Description exclusive{".facesExclusive", "", Form::scalar, Pod::u32, 1};

inline const Description scheme{".scheme", "", Form::scalar, Pod::string, 1};
inline const Description boundary{".interpolateBoundary", "", Form::scalar, Pod::i32, 1};
inline const Description attribute_boundary{".faceVaryingInterpolateBoundary", "", Form::scalar, Pod::i32, 1};
inline const Description propagate_corners{".faceVaryingPropagateCorners", "", Form::scalar, Pod::i32, 1};
inline const Description crease_points{".creaseIndices", "", Form::array, Pod::i32, 1};
inline const Description crease_lengths{".creaseLengths", "", Form::array, Pod::i32, 1};
inline const Description crease_sharpnesses{".creaseSharpnesses", "", Form::array, Pod::f32, 1};
inline const Description corner_points{".cornerIndices", "", Form::array, Pod::i32, 1};
inline const Description corner_sharpnesses{".cornerSharpnesses", "", Form::array, Pod::f32, 1};
inline const Description holes{".holes", "", Form::array, Pod::i32, 1};

inline const Description curve_counts{"nVertices", "", Form::array, Pod::i32, 1};
inline const Description curve_type{"curveBasisAndType", "", Form::scalar, Pod::u8, 4};
inline const Description orders{".orders", "", Form::array, Pod::u8, 1};
inline const Description knots{".knots", "", Form::array, Pod::f32, 1};
inline const Description weights{"w", "", Form::array, Pod::f32, 1};

}  // namespace welter::alembic::standard
