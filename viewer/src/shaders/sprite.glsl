// One quad for each particle, drawn as a droplet that fades at the end of its life.
varying vec2 offset;
varying float opacity;

#ifdef VERTEX
in vec3 position; // A corner, from -1 to 1.
in vec3 center, motion;
in vec4 color;
in float element, size, spent;
uniform float elapsed;
// The height of a pixel at a depth of 1.
uniform float pixelSize;

void main() {
    vec3 inView = (modelViewMatrix * vec4(center + motion * elapsed, 1.0)).xyz;
    float pixel = pixelSize * abs(inView.z);
    float radius = size > 0.0 ? 0.5 * size * length(modelViewMatrix[0].xyz) : 1.5 * pixel;
    // One that is smaller than a pixel grows faint instead, so that it does not flicker.
    float drawn = max(radius, pixel);
    opacity = (color.a > 0.0 ? color.a : 1.0) * max(radius / drawn, 0.3) * (1.0 - smoothstep(0.6, 1.0, spent));
    offset = position.xy;
    place(inView + vec3(offset * drawn, 0.0), element, color);
}
#else
void main() {
    float square = dot(offset, offset);
    if (square > 1.0) discard;
    vec3 normal = vec3(offset, sqrt(1.0 - square));
    finish(albedo * (0.35 + diffuse(normal)), normal, opacity * smoothstep(0.0, 0.4, 1.0 - square));
}
#endif
