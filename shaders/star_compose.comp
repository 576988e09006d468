// Adds the glow to the stars, and fits their range of brightness to the display's.
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 4) readonly buffer Gain { float gain; };
layout(binding = 0) uniform sampler2D glow;
layout(rgba8, binding = 0) writeonly uniform image2D target;
uniform float glowShare;

const vec3 sky = vec3(0.0002, 0.0003, 0.0008);

// Keeps the sky black under a faint haze.
float toe(float light) { return (light + 0.02) / (light + 0.1); }

// Compressing by the brightest channel keeps the hue, until light spills over and turns it white.
vec3 asOnFilm(vec3 total, float brightest) {
  float spill = brightest / (1.6 + brightest);
  return toe(brightest) * mix(total, vec3(brightest), 0.85 * spill * spill) / (0.9 + brightest);
}

// The mean colour, which soon has its full strength and never gets brighter than that.
vec3 asOnAMap(vec4 total) { return toe(total.a) * total.rgb * inversesqrt(0.2 + total.a * total.a); }

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 haze = textureLod(glow, (vec2(pixel) + 0.5) / vec2(cellCounts() * cellSide), 0.0);
  vec4 total = gain * mix(starsAt(pixel), haze, glowShare);
  float brightest = max(total.r, max(total.g, total.b));
  vec3 fitted = keepsColors ? asOnAMap(total) : asOnFilm(total.rgb, brightest);
  // Less than one step of noise hides the bands that eight bits leave in a faint glow. The empty sky
  // gets none, which would only swell a video.
  float noise = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5;
  float dither = noise * min(4000.0 * brightest, 1.0) / 255.0;
  imageStore(target, pixel, vec4(toDisplay(fitted + sky) + dither, 1.0));
}
