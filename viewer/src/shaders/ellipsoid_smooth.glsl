// Ellipsoids, step 3 of 4, run across and then down. It blurs depth and channel over a radius that is fixed in the
// world, and leaves out what lies much nearer or farther, so that droplets and edges stay apart.
#ifndef VERTEX
uniform sampler2D depths;
uniform vec2 direction;
uniform float radius, pixelSize;

void main() {
    vec2 own = texture(depths, uv).rg, sum = own;
    float weights = 1.0;
    if (own.r > 0.0) {
        vec2 reach = direction * min(radius / (pixelSize * own.r), 48.0) / vec2(textureSize(depths, 0));
        for (float along = 0.125; along <= 1.0; along += 0.125) {
            // Both sides count or neither does, which keeps a slope from creeping at its edge.
            vec2 a = texture(depths, uv + reach * along).rg, b = texture(depths, uv - reach * along).rg;
            float gap = max(abs(a.r - own.r), abs(b.r - own.r)) / (1.5 * radius);
            float weight = a.r > 0.0 && b.r > 0.0 ? exp(-2.0 * along * along - gap * gap) : 0.0;
            sum += (a + b) * weight;
            weights += 2.0 * weight;
        }
    }
    fragment = vec4(sum / weights, 0.0, 1.0);
}
#endif
