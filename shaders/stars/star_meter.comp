// Automatic exposure, in one work group: the picture's mean brightness is scaled to a fixed level.
// The mean is geometric, so a galaxy's core does not darken the rest, and weighted by the square
// root of the light, so the empty sky does not count.
layout(local_size_x = 256) in;

layout(binding = 0) uniform sampler2D picture;
layout(std430, binding = 4) writeonly buffer Gain { float gain; };
uniform float mostGain;
uniform float brightness;

const float level = 0.2;

shared vec2 sums[256];

void main() {
  int thread = int(gl_LocalInvocationID.x);
  ivec2 cells = textureSize(picture, 0);
  vec2 sum = vec2(0);
  for (int cell = thread; cell < cells.x * cells.y; cell += 256) {
    vec4 color = texelFetch(picture, ivec2(cell % cells.x, cell / cells.x), 0);
    float light = max(max(color.r, color.a), max(color.g, color.b));
    sum += sqrt(light) * vec2(log(light + 1e-20), 1.0);
  }
  sums[thread] = sum;
  barrier();
  if (thread > 0) return;
  for (int other = 1; other < 256; ++other) sum += sums[other];
  gain = brightness * min(level * exp(-sum.x / (sum.y + 1e-20)), mostGain);
}
