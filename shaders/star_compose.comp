// Adds the glow to the stars, and fits their range of brightness to the display's.
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 2) readonly buffer Light { uint light[]; };
layout(binding = 0) uniform sampler2D glow;
layout(rgba8, binding = 0) writeonly uniform image2D target;
uniform ivec2 size;
uniform ivec2 origin;

const vec3 sky = vec3(0.0002, 0.0003, 0.0007);

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec3 stars;
  for (int c = 0; c < 3; ++c) stars[c] = float(light[(c * size.y + pixel.y) * size.x + pixel.x]);
  vec3 total = 0.55 * stars / lightScale + 0.45 * textureLod(glow, (vec2(pixel) + 0.5) / vec2(size), 0.0).rgb;

  // Compressing by the brightest channel keeps the hue; only the very brightest fade to white.
  float brightest = max(total.r, max(total.g, total.b));
  vec3 fitted = mix(total / (1.0 + brightest), total / (1.0 + total), 0.75);
  imageStore(target, origin + pixel, vec4(toDisplay(fitted + sky), 1.0));
}
