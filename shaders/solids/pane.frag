// An upright wall, as a pane of glass with bright edges. The output has premultiplied alpha.
uniform mat4 pose;

in vec3 position;
in float toEdge;
out vec4 color;

void main() {
  float facing = abs(dot(pose[2].xyz, normalize(position - eye)));
  float perPixel = length(vec2(dFdx(toEdge), dFdy(toEdge))) + 1e-9;
  float edge = clamp(max(0.003 / perPixel, 1.2) + 0.5 - toEdge / perPixel, 0.0, 1.0);
  float halo = 1.0 / (1.0 + 30.0 * toEdge);
  float presence = mix(0.55, 1.0, nearness(position)) / (1.0 + 0.05 * dot(position, position));
  float opacity = presence * (0.3 * fresnelReflectance(facing) + 0.06 * halo + 0.4 * edge);
  color = vec4(opacity * glassTint, opacity);
}
