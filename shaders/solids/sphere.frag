// Casts the pixel's ray at the sphere.
in vec3 onQuad;
flat in vec4 sphere;
flat in vec3 ownAxis;
flat in vec4 paint;
// Conservative depth: the sphere is behind its quad, so the early depth test can stay on.
layout(depth_greater) out float gl_FragDepth;

void main() {
  Hit hit = hitBall((onQuad - sphere.xyz) / sphere.w, normalize(onQuad - eye));
  if (hit.missed) discard;

  vec3 point = sphere.xyz + sphere.w * hit.normal;
  gl_FragDepth = depthOf(point);
  keep(point, hit.normal, banded(paint, hit, ownAxis, sphere.w / (pixelAngle * rangeOf(point))),
       1.0 - hit.facing);
}
