// Ray intersections with spheres and capsules of radius 1. A ray starts near the shape and is
// measured in radii, which avoids the cancellation that a ray from the eye would suffer.
struct Hit {
  vec3 normal;
  float facing;  // the cosine between the normal and the way back to the eye
  bool missed;
};

Hit hitBall(vec3 start, vec3 ray) {
  vec3 nearest = start - dot(start, ray) * ray;
  float facing2 = 1.0 - dot(nearest, nearest);
  float facing = sqrt(max(facing2, 0.0));
  return Hit(nearest - facing * ray, facing, facing2 < 0.0);
}

// A capsule is a ball swept along a segment. Returns the centre of the ball that a ray would hit
// first: where it enters the infinite cylinder, clamped to the segment.
vec3 firstBall(vec3 start, vec3 ray, vec3 axis, float halfLength) {
  vec3 startAcross = start - dot(start, axis) * axis;
  vec3 rayAcross = ray - dot(ray, axis) * axis;
  float slope2 = max(dot(rayAcross, rayAcross), 1e-12);
  float toAxis = -dot(startAcross, rayAcross) / slope2;
  vec3 miss = startAcross + toAxis * rayAcross;
  float toCylinder = toAxis - sqrt(max(1.0 - dot(miss, miss), 0.0) / slope2);
  return axis * clamp(dot(start + toCylinder * ray, axis), -halfLength, halfLength);
}

// A band around a round body's own axis shows its rotation. Alpha says how dark it is, and it fades
// out on a body that is only a few pixels wide.
vec3 banded(vec4 paint, Hit hit, vec3 axis, float pixelsInRadius) {
  float band = stripe(dot(hit.normal, axis), 0.07, 1.0 / (pixelsInRadius * max(hit.facing, 0.4)));
  return paint.rgb * (1.0 - 0.55 * paint.a * band * smoothstep(2.0, 8.0, pixelsInRadius));
}
