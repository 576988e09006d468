// Casts the pixel's ray at the stick. It is lit evenly, since its colour carries a meaning.
in vec3 onRibbon;
flat in vec4 middleAndRadius;
flat in vec4 axisAndHalfLength;
flat in vec3 paint;
out vec4 color;

void main() {
  float radius = middleAndRadius.w;
  vec3 ray = normalize(onRibbon - eye);
  vec3 start = (onRibbon - middleAndRadius.xyz) / radius;
  vec3 ball = firstBall(start, ray, axisAndHalfLength.xyz, axisAndHalfLength.w / radius);
  Hit hit = hitBall(start - ball, ray);
  if (hit.missed) discard;

  vec3 point = middleAndRadius.xyz + radius * (ball + hit.normal);
  gl_FragDepth = depthOf(point);
  float light = 0.25 + 0.5 * hit.facing + 0.4 * max(dot(hit.normal, towardsLamp), 0.0);
  color = vec4(toDisplay(paint * light * mix(0.22, 1.0, nearness(point))), 1.0);
}
