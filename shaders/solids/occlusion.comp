// Computes each cell's ambient occlusion (the sky's light) and soft shadow (the lamp's).
layout(local_size_x = 128) in;

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D normals;
layout(r32ui, binding = 0) writeonly uniform uimage2D openness;
uniform int surfaceTaps;

// Screen-space ambient occlusion, from how steeply nearby points in the depth buffer rise above the
// surface. The taps reach from the adjacent pixels to a tenth of the picture, so both narrow
// crevices and wide hollows darken.
float skyReaching(ivec2 pixel, float range, vec3 normal, int share, int taps) {
  vec2 slope = slopeThrough(pixel);
  vec3 point = range * vec3(slope, 1.0);
  float side = float(min(size.x, size.y));
  float pixelWidth = pixelAngle * range;
  float perTap = 1.0 / float(taps);
  float hidden = 0.0;
  vec2 direction = firstDirection(share);
  float along = firstStep(share) * perTap;
  do {
    float reach = 1.5 + 0.1 * side * along * along;
    ivec2 other = clamp(pixel + ivec2(round(reach * direction)), ivec2(0), size - 1);
    float otherRange = rangeAt(texelFetch(depths, other, 0).r);
    vec3 span = otherRange * vec3(slope + pixelAngle * vec2(other - pixel), 1.0) - point;
    float perLength = inversesqrt(dot(span, span) + 1e-20);
    // A range check: a point far in front of this one is not a nearby occluder.
    float near = clamp((2.5 * reach + 0.07 * side) * pixelWidth * perLength - 0.4, 0.0, 1.0);
    hidden += near * max(dot(span, normal) * perLength - 0.05, 0.0);
    direction = nextDirection(direction);
    along += perTap;
  } while (along < 1.0);
  return max(1.0 - 2.1 * hidden * perTap, 0.0);
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 pixel = cellSide * cell;
  if (any(greaterThanEqual(pixel, size))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  float range = rangeAt(depth);
  vec3 normal = unpackNormal(texelFetch(normals, pixel, 0));
  int share = (cell.x & 1) + 2 * (cell.y & 1);
  int taps = depth == 1.0 ? 1 : surfaceTaps;
  float toSky = skyReaching(pixel, range, inEyeAxes(normal), share, taps);
  float toLamp = lampReaching(eye + range * rayWith(slopeThrough(pixel)), normal, share, taps);
  imageStore(openness, cell, uvec4(packOpenness(depth < 1.0 ? vec2(toSky, toLamp) : vec2(1), depthKey(depth))));
}
