// A part of a joint: a capsule between two points, each fixed to a body or to the world.
struct Link {
  vec3 from;
  int fromBody;
  vec3 to;
  int toBody;
  vec3 color;
  float radius;
};
layout(std430, binding = 3) readonly buffer Links { Link links[]; };

vec3 placed(vec3 point, int body) {
  return body < 0 ? point : bodies[body].xyz + rotated(point, bodies[bodyCount + body]);
}

void main() {
  Link link = links[gl_VertexID / 18];
  vec3 to = placed(link.to, link.toBody);
  vec3 span = placed(link.from, link.fromBody) - to;
  if (link.fromBody != link.toBody) span = shortestImage(span);
  vec3 middle = to + 0.5 * span;
  paint = vec4(toLinear(link.color), 0.0);
  // A link thinner than a pixel would break up.
  float radius = max(link.radius, 0.65 * pixelAngle * distance(middle, eye));
  emitCapsule(middle, 0.5 * span, radius, link.toBody >= 0 && isCutAway(bodies[link.toBody].xyz));
}
