// A hot core, in a halo that falls off as a telescope's does.
uniform float brightness;
uniform bool keepsColors;

in vec2 offset;
flat in vec3 paint;
out vec4 color;

void main() {
  float away2 = dot(offset, offset);
  float rim = max(1.0 - away2 / 100.0, 0.0);
  float halo = 1.0 / (1.0 + away2);
  float light = brightness * (14.0 * exp(-3.0 * away2) + 0.9 * halo * sqrt(halo) * rim * rim * rim);
  color = vec4(toDisplay(light * paint / (1.0 + light * (keepsColors ? vec3(1) : paint))), 0.0);
}
