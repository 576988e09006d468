// Makes each body's scalar its distance from the same body in another run's buffer.
layout(local_size_x = 128) in;

layout(std430, binding = 0) buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Others { vec4 others[]; };
layout(std430, binding = 2) readonly buffer Places { int places[]; };

uniform int count;
uniform bool solid;
uniform bool inOrder;
uniform vec3 period;
uniform float unitLogarithm;

void main() {
  int body = placeInRows(gl_GlobalInvocationID.xy);
  if (body >= count) return;
  int other = inOrder ? body : places[body];
  // A body that the other run lacks is as far off as can be.
  vec3 gap = other < 0 ? vec3(1e6) : bodies[body].xyz - others[other].xyz;
  for (int axis = 0; axis < 3 && other >= 0; ++axis) {
    if (period[axis] > 0.0) gap[axis] -= period[axis] * round(gap[axis] / period[axis]);
  }
  float logarithm = unitLogarithm + log(max(length(gap), 1e-18)) / log(10.0);
  if (solid) {
    bodies[2 * count + body / 4][body % 4] = logarithm;
  } else {
    bodies[body].w = logarithm;
  }
}
