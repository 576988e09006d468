// Six vertices a stick: a ribbon that faces the eye, from a point to a body's centre. Without a
// body, the stick is a bead at the point.
struct Stick {
  vec3 point;
  float radius;
  int body;
  uint color;
};
layout(std430, binding = 3) readonly buffer Sticks { Stick sticks[]; };

out vec3 onRibbon;
flat out vec4 middleAndRadius;
flat out vec4 axisAndHalfLength;
flat out vec3 paint;

void main() {
  Stick stick = sticks[gl_VertexID / 6];
  // Across periodic sides, it stays with its body.
  vec3 end = stick.body < 0 ? stick.point : bodies[stick.body].xyz;
  vec3 span = shortestImage(end - stick.point);
  vec3 middle = end - 0.5 * span;
  vec3 away = normalize(middle - eye);

  // A stick thinner than a pixel would break up, so it fades instead.
  float radius = max(stick.radius, 0.65 * pixelAngle * distance(middle, eye));
  paint = toLinear(unpackUnorm4x8(stick.color).rgb) * mix(0.25, 1.0, stick.radius / radius);
  middleAndRadius = vec4(middle, radius);
  axisAndHalfLength = vec4(span / max(length(span), 1e-12), 0.5 * length(span));

  vec3 sideways = cross(span, away);
  bool endOn = length(sideways) < 1e-3 * radius;
  if (endOn) sideways = cross(abs(away.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0), away);
  vec3 across = normalize(sideways);
  vec2 corner = squareCorners[gl_VertexID % 6];
  onRibbon = middle + 0.5 * corner.x * span +
             1.05 * radius * (corner.x * cross(away, across) + corner.y * across);
  gl_Position = isCutAway(end) ? outOfSight : toClip * vec4(onRibbon, 1.0);
}
