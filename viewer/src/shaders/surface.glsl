// An opaque mesh. With SKINNED it is instanced, and each instance has its own run of a palette of matrices.
varying vec3 viewNormal;
varying float crease;

#ifdef VERTEX
in vec3 position, normal;
in vec4 color;
in float element;

#ifdef SKINNED
in vec4 slots, weights;
in float instance;
uniform sampler2D palette;
uniform int slotCount;

// Three texels, which are its rows.
mat3x4 matrixAt(float slot) {
    int index = int(instance) * slotCount + int(slot);
    ivec2 at = ivec2((index & 511) * 3, index >> 9);
    return mat3x4(texelFetch(palette, at, 0), texelFetch(palette, at + ivec2(1, 0), 0),
                  texelFetch(palette, at + ivec2(2, 0), 0));
}
#else
in vec3 motion;
// Seconds since the time at which the positions were taken.
uniform float elapsed;
#endif

void main() {
#ifdef SKINNED
    mat3x4 strongest = matrixAt(slots.x), rows = strongest;
    for (int i = 1; i < INFLUENCES; ++i) rows += (matrixAt(slots[i]) - strongest) * weights[i];
    vec3 point = vec4(position, 1.0) * rows, facing = vec4(normal, 0.0) * rows;
#else
    vec3 point = position + motion * elapsed, facing = normal;
#endif
    viewNormal = mat3(modelViewMatrix) * facing;
    crease = float(normal == vec3(0.0));
    place((modelViewMatrix * vec4(point, 1.0)).xyz, element, color);
}
#else
void main() {
    vec3 face = normalize(cross(dFdx(viewPosition), dFdy(viewPosition)));
    vec3 normal = crease > 0.0 ? face : normalize(dot(viewNormal, face) < 0.0 ? -viewNormal : viewNormal);
    finish(albedo * diffuse(normal), normal, 1.0);
}
#endif
