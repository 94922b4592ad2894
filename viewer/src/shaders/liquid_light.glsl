// The light that leaves a liquid. It needs no UVs and no tangents. `thickness` runs from 0 to 1.
uniform float glow;
uniform bool showsThickness;

vec3 liquidLight(vec3 color, vec3 normal, vec3 toEye, float thickness) {
    if (showsThickness) return vec3(thickness * thickness * 2.0);
    float facing = max(dot(normal, toEye), 0.0);

    // Light wraps around a thick body, and comes through a thin one, paler for its short way.
    vec3 body = color * (0.5 * ambient(normal) + 0.6 * max((dot(normal, toSun) + 0.4) / 1.4, 0.0));
    float thin = 1.0 - thickness;
    vec3 through = pow(color, vec3(1.0 - 0.3 * thin)) * thin * thin * (0.8 + 2.0 * (1.0 - facing));

    float fresnel = 0.02 + 0.6 * pow(1.0 - facing, 5.0);
    vec3 mirrored = reflect(-toEye, normal);
    float highlight = 2.5 * pow(max(dot(mirrored, toSun), 0.0), 90.0);
    return mix(body + glow * through, 1.5 * ambient(mirrored), fresnel) + highlight;
}
