uniform float opacity;
out vec4 color;

void main() { color = vec4(opacity * vec3(0.55, 1.0, 0.8), 0.0); }
