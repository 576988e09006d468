// Adds each star's light to the pixels under a small soft disk, and to the coarse grid of the glow.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };
layout(std430, binding = 2) buffer Light { uint light[]; };
layout(std430, binding = 3) buffer CoarseLight { uint coarseLight[]; };

uniform int count;
uniform ivec2 size;
uniform mat4 toClip;
uniform float radius;
uniform float peak;

void main() {
  uint star = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x;
  if (star >= uint(count)) return;
  vec4 clip = toClip * vec4(bodies[star].xyz, 1.0);
  // Written so that a NaN is out of view too.
  if (!(abs(clip.x) < clip.w && abs(clip.y) < clip.w)) return;

  vec2 center = (0.5 + 0.5 * clip.xy / clip.w) * vec2(size);
  vec4 color = unpackUnorm4x8(colors[star]);
  vec3 brightest = toLinear(color.rgb) * (4.0 * color.a * color.a * peak * lightScale);

  ivec2 low = max(ivec2(ceil(center - radius - 0.5)), ivec2(0));
  ivec2 high = min(ivec2(floor(center + radius - 0.5)), size - 1);
  float covered = 0.0;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      vec2 offset = (vec2(x, y) + 0.5 - center) / radius;
      float inside = 1.0 - dot(offset, offset);
      if (inside <= 0.0) continue;
      covered += inside * inside;
      uvec3 amount = uvec3(brightest * (inside * inside) + 0.5);
      for (int c = 0; c < 3; ++c) atomicAdd(light[(c * size.y + y) * size.x + x], amount[c]);
    }
  }

  ivec2 cells = (size + glowCell - 1) / glowCell;
  ivec2 cell = min(ivec2(center / vec2(size) * vec2(cells)), cells - 1);
  uvec3 total = uvec3(brightest * covered + 0.5);
  for (int c = 0; c < 3; ++c) atomicAdd(coarseLight[(c * cells.y + cell.y) * cells.x + cell.x], total[c]);
}
