// Antialiasing after Lottes's FXAA. A thread first finds which pixels of a short column lie on an
// edge. Few do, and only those are filtered and written.
layout(local_size_x = 256) in;

layout(binding = 0) uniform sampler2D rough;
layout(rgba8, binding = 0) writeonly uniform image2D target;
uniform ivec2 size;

const int columnHeight = 8;  // as in render/post/fxaa.cpp
const float leastContrast = 0.06;
const int longestStride = 4;

float luma(vec3 color) { return dot(color, vec3(0.3, 0.55, 0.15)); }
vec3 colorAt(ivec2 pixel) { return texelFetch(rough, clamp(pixel, ivec2(0), size - 1), 0).rgb; }

// FXAA's end-of-edge search, in both directions along an edge whose two sides average `level`. For
// each direction, returns the distance to the end of the stair step and the change in luma there.
vec4 endsOfStair(vec2 start, vec2 direction, float level, float tolerance) {
  vec2 one = vec2(0);
  vec2 other = vec2(0);
  for (int stride = 1;; ++stride) {
    other.x += float(stride);
    other.y = luma(textureLod(rough, (start + other.x * direction) / vec2(size), 0.0).rgb) - level;
    if (abs(other.y) < tolerance && stride < longestStride) continue;
    if (one.x > 0.0) break;
    one = other;
    other = vec2(0);
    direction = -direction;
    stride = 0;
  }
  return vec4(one, other);
}

vec3 smoothed(ivec2 pixel) {
  vec3 color = colorAt(pixel);
  vec3 left = colorAt(pixel - ivec2(1, 0));
  vec3 right = colorAt(pixel + ivec2(1, 0));
  vec3 below = colorAt(pixel - ivec2(0, 1));
  vec3 above = colorAt(pixel + ivec2(0, 1));
  float here = luma(color);
  vec2 before = vec2(luma(left), luma(below)) - here;
  vec2 after = vec2(luma(right), luma(above)) - here;
  vec2 contrast = max(abs(before), abs(after));

  // Is the edge horizontal? At a stair's corner both contrasts are equal, so the diagonals decide.
  vec2 side = mix(vec2(-1), vec2(1), greaterThan(abs(after), abs(before)));
  vec2 jumps = mix(before, after, greaterThan(side, vec2(0)));
  float diagonal = luma(colorAt(pixel + ivec2(side * vec2(-1, 1)))) -
                   luma(colorAt(pixel + ivec2(side * vec2(1, -1))));
  bool lying = contrast.y - contrast.x + 0.5 * sign(jumps.y) * diagonal > 0.0;
  vec2 across = lying ? vec2(0, side.y) : vec2(side.x, 0);
  vec3 beyond = lying ? (side.y > 0.0 ? above : below) : (side.x > 0.0 ? right : left);
  float jump = lying ? jumps.y : jumps.x;

  vec4 ends = endsOfStair(vec2(pixel) + 0.5 + 0.5 * across, across.yx, here + 0.5 * jump, 0.25 * abs(jump));
  vec2 nearer = ends.x < ends.z ? ends.xy : ends.zw;
  bool closing = nearer.y * jump > 0.0;
  float covered = closing ? 0.5 - (nearer.x - 0.5) / (ends.x + ends.z - 1.0) : 0.0;
  // Subpixel antialiasing: a line one pixel wide has no stair step to find, but is softened a
  // little.
  float thin = 0.1 * abs(dot(before + after, abs(across))) / (abs(jump) + 1e-6);
  return mix(color, beyond, max(covered, thin));
}

void main() {
  ivec2 foot = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, columnHeight);
  int onEdge = 0;
  float below = luma(colorAt(foot - ivec2(0, 1)));
  float here = luma(colorAt(foot));
  for (int y = 0; y < columnHeight; ++y) {
    ivec2 pixel = foot + ivec2(0, y);
    float above = luma(colorAt(pixel + ivec2(0, 1)));
    vec4 around = vec4(below, above, luma(colorAt(pixel - ivec2(1, 0))), luma(colorAt(pixel + ivec2(1, 0))));
    if (any(greaterThan(abs(around - here), vec4(leastContrast))) && all(lessThan(pixel, size))) onEdge |= 1 << y;
    below = here;
    here = above;
  }
  if (onEdge == 0) return;
  do {
    ivec2 pixel = foot + ivec2(0, findLSB(onEdge));
    imageStore(target, pixel, vec4(smoothed(pixel), 1.0));
    onEdge &= onEdge - 1;
  } while (onEdge != 0);
}
