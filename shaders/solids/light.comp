// The deferred lighting pass, which shades each pixel once. Work groups are long rows, here and in
// the other full-screen passes, so that a software renderer reads its memory in order.
layout(local_size_x = 256) in;

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D paints;
layout(binding = 3) uniform usampler2D openness;
layout(rgba8, binding = 0) writeonly uniform image2D target;
uniform ivec2 cells;
uniform float brightness;  // of the backdrop's glow, and of the surfaces against it
uniform bool forNegative;

// A glow behind the subject, which falls off into the corners.
vec3 backdropAt(ivec2 pixel) {
  if (forNegative) return vec3(0.88, 0.9, 0.94);
  vec2 off = vec2(pixel) / vec2(size) - vec2(0.5, 0.55);
  float glow = brightness / (1.0 + 5.0 * dot(off, off));
  return vec3(0.0012, 0.0016, 0.003) + glow * glow * vec3(0.0085, 0.0118, 0.021);
}

// Tone mapping: leaves dark colours alone, and compresses bright ones without changing their hue.
vec3 toneMapped(vec3 light) {
  float brightest = max(light.r, max(light.g, light.b));
  return light * inversesqrt(1.0 + 0.7 * brightest * brightest);
}

// Bilateral upsampling of the occlusion from the four nearest cells. Each cell was computed at its
// first pixel.
vec2 opennessAt(ivec2 pixel, float depth) {
  ivec2 cell = pixel >> (cellSide - 1);
  vec2 beyond = 0.5 * vec2(pixel - cellSide * cell);
  uvec4 four = textureGather(openness, vec2(cell + 1) / vec2(cells));
  uint key = depthKey(depth);
  // Every cell keeps a small weight, in case it is the only one on this pixel's surface.
  beyond = max(beyond, 0.05);
  vec3 sum = mix(mix(weighed(four.w, key), weighed(four.z, key), beyond.x),
                 mix(weighed(four.x, key), weighed(four.y, key), beyond.x), beyond.y);
  return sum.xy / sum.z;
}

vec3 shaded(vec3 paint, vec3 normal, float gloss, vec3 ray, float toSky, float toLamp) {
  float facing = max(-dot(normal, ray), 0.0);
  float lamp = toLamp * max(dot(normal, towardsLamp), 0.0);
  // Fakes one bounce of indirect light: occluded ambient light partly returns, tinted by the
  // albedo.
  vec3 open = mix(0.2 * paint, vec3(1), toSky * (0.4 + 0.6 * toSky));
  vec3 ambient = open * (mix(floorLight, skyLight, 0.5 + 0.5 * normal.z) + 0.12 * facing);
  vec3 mirrored = reflect(ray, normal);
  vec3 glaze = toSky * toSky * skySeen(mirrored) + min(4.0 * lamp, toLamp) * lampSeen(mirrored) * lampLight;
  return mix(paint * (ambient + lamp * (0.45 + 0.55 * toSky) * lampLight), glaze, gloss * fresnelReflectance(facing));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  float depth = texelFetch(depths, pixel, 0).r;
  vec4 normal = texelFetch(normals, pixel, 0);
  vec4 paint = texelFetch(paints, pixel, 0);
  vec2 open = opennessAt(pixel, depth);

  vec3 ray = normalize(rayWith(slopeThrough(pixel)));
  vec3 light = shaded(toLinear(paint.rgb), unpackNormal(normal), normal.a, ray, open.x, open.y);
  float presence = depth < 1.0 ? brightness * paint.a * paint.a : 0.0;
  vec3 color = toDisplay(mix(backdropAt(pixel), toneMapped(light), presence));
  if (forNegative) color = negativeOf(color);
  // Dithering keeps the dark gradients from showing bands.
  float dither = (float((2 * pixel.x + 3 * (pixel.y & 1)) & 3) - 1.5) / (4.0 * 255.0);
  imageStore(target, pixel, vec4(color + dither, 1.0));
}
