// The occlusion buffer. A cell, of one pixel or 2 × 2, holds its visibility ("openness") of the sky
// and of the lamp, and its depth for bilateral filtering.
uniform int cellSide;
uniform float perDepthStep;  // 1 / the largest difference in depth key within one surface

// Interleaved sampling: taps lie on a golden-angle spiral, and each of 2 × 2 cells takes every
// fourth tap, starting from its `share`. soften.comp averages the four.
vec2 firstDirection(int share) {
  return share < 2 ? (share == 0 ? vec2(1, 0) : vec2(-0.73737, 0.67549))
                   : (share == 2 ? vec2(0.08743, -0.99617) : vec2(0.60844, 0.7936));
}
vec2 nextDirection(vec2 direction) { return mat2(-0.98471, -0.17418, 0.17418, -0.98471) * direction; }
// How far along the spiral a share starts, in steps between its taps.
float firstStep(int share) { return 0.25 * float(share) + 0.125; }

// A 16-bit logarithmic depth, taken from a float's bit pattern, with 4,096 steps for each doubling
// of the range.
uint depthKey(float depth) { return floatBitsToUint(1.0 - depth) >> 11 << 16; }

// `open` is the visibility of the sky and of the lamp.
uint packOpenness(vec2 open, uint key) {
  ivec2 bytes = ivec2(255.0 * open + 0.5);
  return key | uint(bytes.y << 8 | bytes.x);
}

// A cell's openness times its bilateral weight, and that weight, which is nearly zero if the depths
// show that it lies on another surface.
vec3 weighed(uint cell, uint key) {
  float apart = abs(float(int(cell - key) >> 16)) * perDepthStep;
  return max(min(2.0 - apart, 1.0), 0.002) * vec3(vec2(ivec2(cell, cell >> 8) & 255) / 255.0, 1.0);
}
