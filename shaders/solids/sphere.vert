// Six vertices for each sphere: an impostor quad that touches its near side and just covers its
// outline.
out vec3 onQuad;
flat out vec4 sphere;
flat out vec3 ownAxis;
flat out vec4 paint;

void main() {
  int body = sphereNumbered(gl_VertexID / 6);
  sphere = bodies[body];
  paint = paintOf(body);
  ownAxis = ownAxisOf(body);

  float range = distance(sphere.xyz, eye);
  vec3 away = (sphere.xyz - eye) / range;
  vec3 right = normalize(cross(away, abs(away.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  float reach = sphere.w * sqrt(max(range - sphere.w, 0.0) / (range + sphere.w));
  vec2 corner = reach * squareCorners[gl_VertexID % 6];
  onQuad = sphere.xyz - sphere.w * away + corner.x * right + corner.y * cross(right, away);
  gl_Position = isCutAway(sphere.xyz) ? outOfSight : toClip * vec4(onQuad, 1.0);
}
