uniform float opacity;
out vec4 color;

void main() { color = vec4(opacity * vec3(0.25, 0.9, 0.6), 0.0); }
