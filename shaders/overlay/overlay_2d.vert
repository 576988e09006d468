// Six vertices for each stroke: a rectangle along its direction, with a margin for antialiasing.
struct Stroke {
  vec2 center;
  vec2 halfSize;
  vec2 direction;
  vec2 detail;
  uint color;
  int kind;
};
layout(std430, binding = 2) readonly buffer Strokes { Stroke strokes[]; };
uniform ivec2 size;

out vec2 offset;
flat out vec2 halfSize;
flat out vec2 detail;
flat out vec4 paint;
flat out int kind;

// For a glyph, a line, a ring and a plate.
const vec2 margins[4] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}};

void main() {
  Stroke stroke = strokes[gl_VertexID / 6];
  halfSize = stroke.halfSize;
  detail = stroke.detail;
  paint = unpackUnorm4x8(stroke.color);
  kind = stroke.kind;
  offset = squareCorners[gl_VertexID % 6] * (halfSize + margins[kind]);
  vec2 pixel = stroke.center + offset.x * stroke.direction +
               offset.y * vec2(-stroke.direction.y, stroke.direction.x);
  gl_Position = vec4(2.0 * pixel / vec2(size) - 1.0, 0.0, 1.0);
}
