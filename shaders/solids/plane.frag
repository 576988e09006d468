// A matte wall with a grid that moves with it. It fades into the backdrop far from the subject.
uniform mat4 pose;
uniform float shade;
uniform bool pale;

in vec3 position;
layout(location = 0) out vec4 keptPaint;
layout(location = 1) out vec4 keptNormal;

// Lines fade out before they get dense enough to alias.
float gridLines(vec2 cell, vec2 cellsPerPixel, float pixelsWide) {
  vec2 toLine = abs(fract(cell + 0.5) - 0.5) / cellsPerPixel;
  vec2 lines = clamp(0.5 + 0.5 * pixelsWide - toLine, 0.0, 1.0) *
               clamp(1.2 - 6.0 * pixelsWide * cellsPerPixel, 0.0, 1.0);
  return max(lines.x, lines.y);
}

void main() {
  vec2 place = ((position - pose[3].xyz) * mat3(pose)).xy;
  vec2 perPixel = fwidth(place) + 1e-9;
  // The width scales with the resolution, so that a large picture looks like a small one enlarged.
  float pixelsWide = max(1.0, float(min(size.x, size.y)) / 900.0);
  float line = max(gridLines(2.0 * place, 2.0 * perPixel, pixelsWide),
                   0.4 * gridLines(10.0 * place, 10.0 * perPixel, pixelsWide));
  float presence = 1.0 / (1.0 + 0.22 * dot(position, position));
  vec3 paint = pale ? vec3(0.86, 0.9, 1.0) * (1.0 - 0.35 * line) : vec3(0.07, 0.095, 0.14) * (1.0 + 0.9 * line);
  keptPaint = packPaint(paint * shade, 0.0, presence);
  keptNormal = packNormal(pose[2].xyz, false);
}
