// Adds the bloom to the stars, and tone-maps the result.
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 4) readonly buffer Gain { float gain; };
layout(binding = 0) uniform sampler2D glow;
layout(rgba8, binding = 0) writeonly uniform image2D target;
uniform float bloomWeight;

const vec3 sky = vec3(0.0002, 0.0003, 0.0008);

// The tone curve's toe, which keeps the sky black under a faint haze.
float toe(float light) { return (light + 0.02) / (light + 0.1); }

// Compresses by the brightest channel, which keeps the hue. Very bright light desaturates to white.
vec3 asOnFilm(vec3 total, float brightest) {
  float spill = brightest / (1.6 + brightest);
  return toe(brightest) * mix(total, vec3(brightest), 0.85 * spill * spill) / (0.9 + brightest);
}

// For colour maps: the stars' mean colour, with a brightness that saturates early so that it
// matches the legend.
vec3 asOnAMap(vec4 total) { return toe(total.a) * total.rgb * inversesqrt(0.2 + total.a * total.a); }

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 haze = textureLod(glow, (vec2(pixel) + 0.5) / vec2(cellCounts() * cellSide), 0.0);
  vec4 total = gain * mix(starsAt(pixel), haze, bloomWeight);
  float brightest = max(total.r, max(total.g, total.b));
  vec3 fitted = keepsColors ? asOnAMap(total) : asOnFilm(total.rgb, brightest);
  // Dithering hides the bands that eight bits leave in a faint bloom. The empty sky gets none,
  // since noise there would only make a video larger.
  float noise = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5;
  float dither = noise * min(4000.0 * brightest, 1.0) / 255.0;
  imageStore(target, pixel, vec4(toDisplay(fitted + sky) + dither, 1.0));
}
