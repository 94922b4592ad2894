// Curves, a pixel wide.
#ifdef VERTEX
in vec3 position, motion;
in vec4 color;
in float element;
uniform float elapsed;

void main() {
    place((modelViewMatrix * vec4(position + motion * elapsed, 1.0)).xyz, element, color);
}
#else
void main() {
    finish(2.0 * albedo, vec3(0.0, 0.0, 1.0), 1.0);
}
#endif
