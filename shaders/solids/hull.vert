// Eighteen vertices for each body: the three faces of its bounding box that can face the eye.
out vec3 onHull;  // in the body's local frame, as is ownEye
flat out vec3 ownEye;
flat out vec4 placeAndRadius;
flat out vec4 orientation;
flat out vec3 halfExtents;
flat out vec4 paint;

void main() {
  Member member = members[gl_VertexID / 18];
  halfExtents = member.halfExtents;
  placeAndRadius = bodies[member.body];
  orientation = bodies[bodyCount + member.body];
  paint = paintOf(member.body);
  ownEye = rotated(eye - placeAndRadius.xyz, vec4(-orientation.xyz, orientation.w));

  int face = gl_VertexID / 6 % 3;
  vec3 nearSide = 2.0 * step(0.0, ownEye) - 1.0;
  vec2 corner = squareCorners[gl_VertexID % 6];
  vec3 onCube = face == 0 ? vec3(nearSide.x, corner)
              : face == 1 ? vec3(corner.y, nearSide.y, corner.x)
                          : vec3(corner, nearSide.z);
  onHull = onCube * (halfExtents + placeAndRadius.w);
  vec3 position = placeAndRadius.xyz + rotated(onHull, orientation);
  gl_Position = isCutAway(placeAndRadius.xyz) ? outOfSight : toClip * vec4(position, 1.0);
}
