// The lines and, with DOTS, the dots of an overlay.
varying vec4 tint;

#ifdef VERTEX
in vec3 position;
in vec4 color;
in float size;
uniform float pixelRatio;

void main() {
    tint = color;
#ifdef DOTS
    gl_PointSize = size * pixelRatio;
#endif
    // A little nearer, so that a grid shows on a floor.
    gl_Position = projectionMatrix * vec4(0.998 * (modelViewMatrix * vec4(position, 1.0)).xyz, 1.0);
}
#else
void main() {
    fragment = tint;
#ifdef DOTS
    float radius = 2.0 * length(gl_PointCoord - 0.5);
    if (radius > 1.0) discard;
    if (radius > 0.72) fragment.rgb *= 0.15;
#endif
}
#endif
