// Eighteen vertices for each rounded box: the three faces of its bounding box that can face the eye.
out vec3 onHull;  // in the box's local frame, as is ownEye
flat out vec3 ownEye;
flat out vec4 placeAndRadius;
flat out vec4 orientation;
flat out vec3 halfExtents;
flat out vec4 paint;

void emitBox(vec4 ball, vec4 turn, vec3 core, bool hidden) {
  placeAndRadius = ball;
  orientation = turn;
  halfExtents = core;
  ownEye = rotated(eye - ball.xyz, vec4(-turn.xyz, turn.w));

  int face = gl_VertexID / 6 % 3;
  vec3 nearSide = 2.0 * step(0.0, ownEye) - 1.0;
  vec2 corner = squareCorners[gl_VertexID % 6];
  vec3 onCube = face == 0 ? vec3(nearSide.x, corner)
              : face == 1 ? vec3(corner.y, nearSide.y, corner.x)
                          : vec3(corner, nearSide.z);
  onHull = onCube * (core + ball.w);
  gl_Position = hidden ? outOfSight : toClip * vec4(ball.xyz + rotated(onHull, turn), 1.0);
}

void emitCapsule(vec3 middle, vec3 halfAxis, float radius, bool hidden) {
  float halfLength = length(halfAxis);
  // Both ends are alike, so z turns to the nearer one.
  vec3 axis = halfAxis.z < 0.0 ? -halfAxis : halfAxis;
  vec4 turn = normalize(vec4(-axis.y, axis.x, 0.0, max(halfLength + axis.z, 1e-12)));
  emitBox(vec4(middle, radius), turn, vec3(0, 0, halfLength), hidden);
}
