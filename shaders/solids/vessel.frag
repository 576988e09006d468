in vec3 position;
in vec3 surfaceNormal;
in vec2 around;
in float lined;
in float rim;
out vec4 color;

void main() {
  float turns = around.x / around.y;
  color = glassAt(position, surfaceNormal, rim, 0.2 * lined * meridianAt(turns, fwidth(turns)));
}
