// What review needs and a game does not: painting, picking and ghosting the elements of a layer.
const int SOLID = 0, GHOST = 1, WIRE = 2, PICK = 3;
uniform int style, selected, firstPickId;

varying vec3 viewPosition;
varying vec3 albedo;
flat varying int elementIndex;

#ifdef VERTEX
// One texel for each element. Its alpha is 0 for a default colour, 1 for one that overrides, and 2 to hide it.
uniform sampler2D paints;

// `own` is the square root of a vertex's colour, with an alpha of 0 if it has none.
void place(vec3 inView, float element, vec4 own) {
    elementIndex = int(element);
    vec4 paint = texelFetch(paints, ivec2(elementIndex & 1023, elementIndex >> 10), 0);
    albedo = own.a > 0.0 && paint.a == 0.0 ? own.rgb * own.rgb : paint.rgb;
    viewPosition = inView;
    // Wires go before a surface that they lie on, and ghosts behind it.
    gl_Position = projectionMatrix * vec4(inView * (style == WIRE ? 0.998 : style == GHOST ? 1.002 : 1.0), 1.0);
    if (paint.a == 2.0) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
}
#else
void finish(vec3 light, vec3 normal, float alpha) {
    float rim = 1.0 - abs(dot(normal, normalize(viewPosition)));
    if (elementIndex == selected) light = mix(light, vec3(0.2, 1.0, 0.25) * (0.15 + diffuse(normal)), 0.7 + 0.3 * rim);
    fragment = vec4(toDisplay(light), alpha);
    if (style == GHOST) fragment = vec4(0.55, 0.85, 1.0, alpha * (0.16 + 0.45 * rim * rim));
    if (style == WIRE) fragment = vec4(0.6, 0.95, 1.0, 0.28);
    int id = firstPickId + elementIndex;
    if (style == PICK) fragment = vec4(ivec4(id, id >> 8, id >> 16, 255) & 255) / 255.0;
}
#endif
