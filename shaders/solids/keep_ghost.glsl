// The output for ghosts, which show little more of a body than its outline. They are blended with
// GL_MAX, so any number of them, in any order, stay faint.
out vec4 color;

void keep(vec3 point, vec3 normal, vec3 paint, float outline) {
  const vec3 aboveBackdrop = vec3(0.003, 0.004, 0.0074);
  float crowding = smoothstep(4.0, 12.0, log2(float(bodyCount)));
  float strength = mix(1.0, 0.2, crowding * (2.0 - crowding)) * mix(0.3, 1.0, nearness(point));
  vec3 tint = mix(paint, vec3(0.45, 0.55, 0.75), 0.75);
  color = vec4(toDisplay(aboveBackdrop + strength * tint * (0.06 + 0.45 * outline * outline)), 1.0);
}
