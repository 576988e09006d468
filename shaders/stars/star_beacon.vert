// Six vertices a beacon: a square on the screen, wide enough for its halo.
struct Beacon {
  int body;
  float size;
};
layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };
layout(std430, binding = 2) readonly buffer Beacons { Beacon beacons[]; };

uniform mat4 toClip;
uniform ivec2 size;
uniform vec4 cut;
uniform float unit;  // in pixels

out vec2 offset;  // in radii of its core
flat out vec3 paint;

const float reach = 10.0;

void main() {
  Beacon beacon = beacons[gl_VertexID / 6];
  vec3 place = bodies[beacon.body].xyz;
  vec4 color = unpackUnorm4x8(colors[beacon.body]);
  bool hidden = color.a == 0.0 || dot(cut.xyz, place) > cut.w;
  paint = toLinear(color.rgb);
  offset = hidden ? vec2(0) : reach * squareCorners[gl_VertexID % 6];
  gl_Position = toClip * vec4(place, 1.0);
  gl_Position.xy += 2.0 * gl_Position.w * beacon.size * unit * offset / vec2(size);
}
