// Blends a finished picture onto the canvas. Motion blur is the mean of several.
#ifndef VERTEX
uniform sampler2D picture;
uniform float share;

void main() {
    fragment = vec4(texture(picture, uv).rgb, share);
}
#endif
