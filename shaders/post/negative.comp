// Makes a picture its own negative.
layout(local_size_x = 32, local_size_y = 8) in;

layout(rgba8, binding = 0) uniform image2D picture;
uniform ivec2 size;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  imageStore(picture, pixel, vec4(negativeOf(imageLoad(picture, pixel).rgb), 1.0));
}
