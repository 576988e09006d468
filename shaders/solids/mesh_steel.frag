uniform vec3 paint;

in vec3 position;
in vec3 surfaceNormal;

void main() {
  keep(position, normalize(gl_FrontFacing ? surfaceNormal : -surfaceNormal), toLinear(paint), 0.0);
}
