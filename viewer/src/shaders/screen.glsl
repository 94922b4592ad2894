// The vertex stage of a pass over the whole picture.
varying vec2 uv;

#ifdef VERTEX
in vec3 position;

void main() {
    uv = 0.5 + 0.5 * position.xy;
    gl_Position = vec4(position.xy, 1.0, 1.0);
}
#endif
