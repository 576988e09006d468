// Looks each body's scalar up in a palette. The scalars come as logarithms, and the scale's top is
// subtracted before exponentiating, so that no choice of units overflows a float.
layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };
layout(std430, binding = 2) readonly buffer Palette { uint palette[256]; };
layout(std430, binding = 3) writeonly buffer Tinted { uint tinted[]; };

uniform int count;
uniform bool solid;
uniform bool logarithmic;
uniform float highLogarithm;
uniform float low;

void main() {
  int body = placeInRows(gl_GlobalInvocationID.xy);
  if (body >= count) return;
  float logarithm = solid ? bodies[2 * count + body / 4][body % 4] : bodies[body].w;
  float below = clamp(logarithm - highLogarithm, -100.0, 0.0);
  float place = logarithmic ? 1.0 - below / low : (pow(10.0, below) - low) / (1.0 - low);
  uint color = palette[int(255.0 * clamp(place, 0.0, 1.0) + 0.5)];
  tinted[body] = (color & 0x00ffffffu) | (colors[body] & 0xff000000u);
}
