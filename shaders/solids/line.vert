// Six vertices for each segment: a ribbon that faces the eye, and is equally wide at any distance.
layout(std430, binding = 3) readonly buffer Ends { vec4 ends[]; };
uniform mat4 pose;

out vec3 position;
out float along;
noperspective out float across;  // in pixels
flat out float halfWidth;

void main() {
  vec3 from = (pose * ends[gl_VertexID / 6 * 2]).xyz;
  vec3 to = (pose * ends[gl_VertexID / 6 * 2 + 1]).xyz;
  vec2 corner = squareCorners[gl_VertexID % 6];
  position = corner.x < 0.0 ? from : to;
  along = corner.x < 0.0 ? 0.0 : distance(from, to);
  halfWidth = max(0.6, float(min(size.x, size.y)) / 1100.0);
  across = corner.y * (halfWidth + 1.0);
  vec3 sideways = cross(to - from, position - eye);
  float pixel = pixelAngle * abs(rangeOf(position));
  // It lies a little in front of the surface that it edges.
  vec3 offset = across * sideways * inversesqrt(max(dot(sideways, sideways), 1e-30)) +
                4.0 * halfWidth * normalize(eye - position);
  gl_Position = toClip * vec4(position + pixel * offset, 1.0);
}
