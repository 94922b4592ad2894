#pragma once

#include <assimp/types.h>

#include "core/transform.h"

namespace welter::rigs {

inline Vec3d from_assimp(const aiVector3D& v) { return {v.x, v.y, v.z}; }

/// The same transform between spaces that are measured in metres.
inline Affine from_assimp(const aiMatrix4x4& m, double metres_per_unit) {
    return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, Vec3d{m.a4, m.b4, m.c4} * metres_per_unit};
}

}  // namespace welter::rigs
