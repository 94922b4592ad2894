// Ellipsoids, steps 1 and 2 of 4. A quad covers each, and its pixels trace it exactly. With DEPTH they leave the
// nearest one's depth and channel; without, they add up the lengths of their rays inside.
varying vec3 viewPosition;
varying vec3 inBall;
flat varying mat3 toBall;
flat varying float value;

#ifdef VERTEX
in vec3 position; // A corner, from -1 to 1.
in vec3 center, motion, radii;
in vec4 orientation;
in float channel;
uniform float elapsed;

vec3 turned(vec3 v) {
    return v + 2.0 * cross(orientation.xyz, cross(orientation.xyz, v) + orientation.w * v);
}

void main() {
    vec3 middle = (modelViewMatrix * vec4(center + motion * elapsed, 1.0)).xyz;
    vec3 r = max(radii, 1e-6);
    mat3 axes = mat3(modelViewMatrix) * mat3(turned(vec3(r.x, 0, 0)), turned(vec3(0, r.y, 0)), turned(vec3(0, 0, r.z)));

    // The quad faces the eye, and is as wide as the ellipsoid would look if all of it were as near as its front.
    vec3 ahead = normalize(middle), right = normalize(cross(ahead, vec3(0.0, 1.0, 0.0))), up = cross(right, ahead);
    float nearness = 1.0 / max(1.0 - length(ahead * axes) / length(middle), 0.1);
    vec3 corner = nearness * (right * length(right * axes) * position.x + up * length(up * axes) * position.y);

    toBall = inverse(axes);
    inBall = toBall * corner;
    viewPosition = middle + corner;
    value = channel;
    gl_Position = projectionMatrix * vec4(viewPosition, 1.0);
}
#else
void main() {
    vec3 ray = normalize(viewPosition), along = toBall * ray;
    float nearest = -dot(inBall, along) / dot(along, along);
    vec3 miss = inBall + nearest * along;
    if (dot(miss, miss) >= 1.0) discard;
    float halfChord = sqrt((1.0 - dot(miss, miss)) / dot(along, along));
#ifdef DEPTH
    vec3 hit = viewPosition + (nearest - halfChord) * ray;
    vec4 clip = projectionMatrix * vec4(hit, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
    fragment = vec4(-hit.z, value, 0.0, 1.0);
#else
    fragment = vec4(2.0 * halfChord, 0.0, 0.0, 1.0);
#endif
}
#endif
