// Accumulates the picture in linear light, and after the last sample replaces it with the mean.
// Each channel has 21 of the 64 bits, which hold 64 samples of 15 bits.
layout(local_size_x = 32, local_size_y = 8) in;

layout(rgba8, binding = 0) uniform image2D picture;
layout(rg32ui, binding = 1) uniform uimage2D sums;
uniform int earlier;
uniform int samples;

const float white = 32767.0;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(sums)))) return;
  uvec3 sum = uvec3(white * toLinear(imageLoad(picture, pixel).rgb) + 0.5);
  if (earlier > 0) {
    uvec2 words = imageLoad(sums, pixel).xy;
    sum += uvec3(words & 0x1fffffu, words.x >> 21 | words.y >> 21 << 11);
  }
  imageStore(sums, pixel, uvec4(sum.r | sum.b << 21, sum.g | sum.b >> 11 << 21, 0, 0));
  if (earlier + 1 == samples)
    imageStore(picture, pixel, vec4(toDisplay(vec3(sum) / (white * float(samples))), 1.0));
}
