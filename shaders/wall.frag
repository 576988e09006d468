// A matte wall with a grid, which fades into the backdrop far from the subject.
uniform vec3 backdrop;

in vec3 position;
flat in vec3 normal;
out vec4 color;

void main() {
  vec3 u = normalize(cross(normal, abs(normal.z) < 0.5 ? vec3(0, 0, 1) : vec3(0, 1, 0)));
  vec2 cell = 5.0 * vec2(dot(position, u), dot(position, cross(normal, u)));
  vec2 cellsPerPixel = fwidth(cell);
  vec2 toLine = abs(fract(cell) - 0.5) / cellsPerPixel;
  float line = clamp(1.0 - min(toLine.x, toLine.y), 0.0, 1.0) *
               clamp(1.0 - 4.0 * max(cellsPerPixel.x, cellsPerPixel.y), 0.0, 1.0);

  vec3 lit = vec3(0.030, 0.036, 0.050) * (0.55 + max(dot(normal, towardsLamp), 0.0)) * (1.0 + 0.9 * line);
  color = vec4(mix(backdrop, toDisplay(lit), 1.0 / (1.0 + 0.03 * dot(position, position))), 1.0);
}
