// A liquid's mesh, whose channel is its thickness.
varying vec3 viewNormal;
varying float thickness;

#ifdef VERTEX
in vec3 position, normal, motion;
in vec4 color;
in float element, channel;
uniform float elapsed;
uniform vec3 liquidColor;

void main() {
    viewNormal = mat3(modelViewMatrix) * normal;
    thickness = clamp(channel, 0.0, 1.0);
    vec4 inView = modelViewMatrix * vec4(position + motion * elapsed, 1.0);
    place(inView.xyz, element, color.a > 0.0 ? color : vec4(liquidColor, 1.0));
}
#else
void main() {
    vec3 normal = normalize(gl_FrontFacing ? viewNormal : -viewNormal);
    finish(liquidLight(albedo, normal, -normalize(viewPosition), thickness), normal, 1.0);
}
#endif
