// Comes before every other shader. Each file holds both stages, and VERTEX says which is being compiled.
// All lighting is linear and in view space.
precision highp float;
precision highp int;
precision highp sampler2D;

uniform mat4 modelViewMatrix, viewMatrix, projectionMatrix;

#ifdef VERTEX
#define varying out
#else
#define varying in
out vec4 fragment;
#endif

const vec3 toSun = normalize(vec3(-0.45, 0.7, 0.55));

vec3 ambient(vec3 normal) {
    return mix(vec3(0.11, 0.1, 0.09), vec3(0.3, 0.34, 0.41), 0.5 + 0.5 * dot(normal, viewMatrix[1].xyz));
}

vec3 diffuse(vec3 normal) {
    return ambient(normal) + vec3(1.0, 0.93, 0.82) * max(dot(normal, toSun), 0.0);
}

vec3 toDisplay(vec3 light) {
    return pow(1.0 - exp(-1.25 * light), vec3(1.0 / 2.2));
}
