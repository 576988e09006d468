// Casts the pixel's ray at the capsule, in the capsule's local frame.
in vec3 onHull;
flat in vec3 ownEye;
flat in vec4 placeAndRadius;
flat in vec4 orientation;
flat in vec3 halfExtents;
flat in vec4 paint;
layout(depth_greater) out float gl_FragDepth;

void main() {
  float radius = placeAndRadius.w;
  vec3 ray = normalize(onHull - ownEye);
  vec3 ball = firstBall(onHull / radius, ray, vec3(0, 0, 1), halfExtents.z / radius);
  Hit hit = hitBall(onHull / radius - ball, ray);
  if (hit.missed) discard;

  vec3 point = placeAndRadius.xyz + rotated(radius * (ball + hit.normal), orientation);
  gl_FragDepth = depthOf(point);
  keep(point, rotated(hit.normal, orientation),
       banded(paint, hit, vec3(1, 0, 0), radius / (pixelAngle * rangeOf(point))), 1.0 - hit.facing);
}
