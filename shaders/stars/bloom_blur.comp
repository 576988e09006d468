// Resamples one level of the bloom pyramid into the next, down or up, and on the way up adds that
// level's own light. Four bilinear taps make a tent filter.
layout(local_size_x = 32, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform sampler2D own;
layout(rgba32f, binding = 0) writeonly uniform image2D target;
uniform float kept;
uniform float added;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 cells = imageSize(target);
  if (any(greaterThanEqual(cell, cells))) return;
  vec2 at = (vec2(cell) + 0.5) / vec2(cells);
  vec2 reach = 0.5 / vec2(min(cells, textureSize(source, 0)));
  vec4 sum = textureLod(source, at + reach, 0.0) + textureLod(source, at - reach, 0.0) +
             textureLod(source, at + vec2(reach.x, -reach.y), 0.0) +
             textureLod(source, at + vec2(-reach.x, reach.y), 0.0);
  vec4 result = 0.25 * added * sum;
  if (kept > 0.0) result += kept * texelFetch(own, cell, 0);
  imageStore(target, cell, result);
}
