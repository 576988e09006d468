// A mesh has one layer where a vessel has two, and may have large flat faces. So its glass is a
// little frosted, and catches the lamp's light.
uniform bool turns;
uniform mat4 toSpindle;  // to axes that turn with it about their z

in vec3 position;
in vec3 surfaceNormal;
out vec4 color;

void main() {
  vec3 normal = normalize(surfaceNormal);
  float frost = 0.02 + 0.08 * abs(dot(normal, towardsLamp));
  vec2 around = (toSpindle * vec4(position, 1.0)).xy;
  // From the slopes, since the angle itself jumps at half a turn.
  vec2 along = vec2(-around.y, around.x) / (radians(360.0) * max(dot(around, around), 1e-12));
  float perPixel = abs(dot(along, dFdx(around))) + abs(dot(along, dFdy(around)));
  float meridian = turns ? meridianAt(atan(around.y, around.x) / radians(360.0), perPixel) : 0.0;
  color = glassAt(position, normal, 0.0, frost + 0.2 * meridian);
}
