// Ellipsoids, step 4 of 4. Normals come from the smoothed depth, and the liquid is lit and put among the scene.
#ifndef VERTEX
uniform sampler2D depths, thicknesses;
uniform vec3 liquidColor;
// The length of liquid that counts as thick, and how far the channel counts beside that.
uniform float fullThickness, channelShare;

vec3 pointAt(vec2 at) {
    vec2 slope = (2.0 * at - 1.0 + projectionMatrix[2].xy) / vec2(projectionMatrix[0].x, projectionMatrix[1].y);
    return vec3(slope, -1.0) * texture(depths, at).r;
}

// Along the surface, on whichever side it goes on without a jump.
vec3 tangent(vec3 point, vec2 pixel) {
    vec3 ahead = pointAt(uv + pixel) - point, behind = point - pointAt(uv - pixel);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
    vec3 point = pointAt(uv);
    if (point.z == 0.0) discard;
    vec2 pixel = 1.0 / vec2(textureSize(depths, 0));
    vec3 toEye = -normalize(point);
    vec3 normal = cross(tangent(point, vec2(pixel.x, 0.0)), tangent(point, vec2(0.0, pixel.y)));
    // A speck with no neighbours has no slope.
    normal = normalize(normal + toEye * 1e-10 * dot(point, point));

    float traced = 1.0 - exp(-2.0 * texture(thicknesses, uv).r / fullThickness);
    float thickness = mix(traced, texture(depths, uv).g, channelShare);
    vec3 light = liquidLight(liquidColor * liquidColor, normal, toEye, thickness);
    fragment = vec4(toDisplay(light), mix(0.7, 1.0, smoothstep(0.0, 0.3, traced)));

    vec4 clip = projectionMatrix * vec4(point, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
}
#endif
