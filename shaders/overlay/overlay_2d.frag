// A stroke's coverage of the pixel, from the signed distance to its edge.
layout(binding = 0) uniform sampler2D atlas;

in vec2 offset;
flat in vec2 halfSize;
flat in vec2 detail;
flat in vec4 paint;
flat in int kind;
out vec4 color;

const int glyph = 0;
const int line = 1;
const int ring = 2;

float outside() {
  if (kind == line) return abs(offset.y) - halfSize.y;
  if (kind == ring) return abs(length(offset) - halfSize.x + detail.x) - 0.5 * detail.x;
  vec2 beyond = abs(offset) - halfSize + detail.x;
  return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - detail.x;
}

void main() {
  // The power compensates for blending in gamma space, which thins light text on a dark ground.
  float covered = kind == glyph
                      ? pow(texelFetch(atlas, ivec2(detail + vec2(offset.x, -offset.y)), 0).r, 0.75)
                      : clamp(0.5 - outside(), 0.0, 1.0);
  color = covered * paint.a * vec4(paint.rgb, 1.0);
}
