// One thread for each star: projects it, and splats its light.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };

uniform int count;
uniform mat4 toClip;
uniform float targetRange;
uniform vec4 cut;
uniform float radius;
uniform float starLight;

void main() {
  int star = placeInRows(gl_GlobalInvocationID.xy);
  if (star >= count) return;
  vec3 place = bodies[star].xyz;
  vec4 color = unpackUnorm4x8(colors[star]);
  vec4 clip = toClip * vec4(place, 1.0);
  // Written so that a NaN is out of view too.
  bool inView = abs(clip.x) < clip.w && abs(clip.y) < clip.w;
  if (!inView || color.a == 0.0 || dot(cut.xyz, place) > cut.w) return;

  // Nearer stars are brighter and larger, within bounds, which gives the picture depth.
  float nearness = clamp(targetRange / clip.w, 0.5, 1.4);
  float strength = color.a * nearness;
  float roundingOffset = float(uint(star) * 2654435769u >> 8) / 16777216.0;
  addStar((0.5 + 0.5 * clip.xy / clip.w) * vec2(size), max(radius * (0.55 + 0.7 * strength), 1.2),
          vec4(toLinear(color.rgb), 1.0) * (strength * strength * starLight), roundingOffset);
}
