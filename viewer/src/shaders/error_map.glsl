// A mesh coloured by each vertex's distance from its source. style.css has the same colours for the legend.
varying vec3 viewNormal;
varying float share;

#ifdef VERTEX
in vec3 position, normal;
in float error;
uniform float greatestError;

void main() {
    viewNormal = mat3(modelViewMatrix) * normal;
    share = min(error / greatestError, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
#else
void main() {
    vec3 low = vec3(0.16, 0.2, 0.55), middle = vec3(0.13, 0.72, 0.58), high = vec3(1.0, 0.9, 0.15);
    vec3 color = share < 0.5 ? mix(low, middle, 2.0 * share) : mix(middle, high, 2.0 * share - 1.0);
    fragment = vec4(color * (0.6 + 0.4 * abs(viewNormal.z) / max(length(viewNormal), 1e-9)), 1.0);
}
#endif
