// Turns lightness upside down, and keeps hue and saturation.
layout(local_size_x = 32, local_size_y = 8) in;

layout(rgba8, binding = 0) uniform image2D picture;
uniform ivec2 size;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec3 color = imageLoad(picture, pixel).rgb;
  float most = max(color.r, max(color.g, color.b));
  float least = min(color.r, min(color.g, color.b));
  imageStore(picture, pixel, vec4(color + (1.0 - most - least), 1.0));
}
