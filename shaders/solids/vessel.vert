// Revolves an outline about the vessel's axis. Each instance is the strip between two of its
// points.
struct OutlinePoint {
  vec2 place;  // radius and height
  vec2 normal;
  float lined;  // 1 on the one face that carries the meridians
  float rim;    // 1 where the glass ends or bends sharply
};
layout(std430, binding = 2) readonly buffer Outline { OutlinePoint outline[]; };

uniform mat4 pose;
uniform int sectors;

out vec3 position;
out vec3 surfaceNormal;
out vec2 around;  // x / y is the angle in turns; the ratio interpolates correctly across a disk
out float lined;
out float rim;

void main() {
  OutlinePoint point = outline[gl_InstanceID + gl_VertexID % 2];
  float angle = radians(360.0) * float(gl_VertexID / 2 % sectors) / float(sectors);
  vec2 outwards = vec2(cos(angle), sin(angle));
  around = (point.place.x + 1e-6) * vec2(float(gl_VertexID / 2) / float(sectors), 1.0);
  position = (pose * vec4(point.place.x * outwards, point.place.y, 1.0)).xyz;
  surfaceNormal = mat3(pose) * vec3(point.normal.x * outwards, point.normal.y);
  lined = outline[gl_InstanceID].lined;
  rim = point.rim;
  gl_Position = toClip * vec4(position, 1.0);
}
