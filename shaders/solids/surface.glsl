// The G-buffer's packing, which light.comp reads.

// Darkens the silhouette, to tell neighbours apart. Alpha is the opacity against the backdrop.
vec4 packPaint(vec3 paint, float outline, float presence) {
  return vec4(toDisplay(paint * (1.0 - 0.4 * outline * outline)), presence);
}

vec4 packNormal(vec3 normal, bool glossy) { return vec4(0.5 + 0.5 * normal, glossy ? 1.0 : 0.0); }
vec3 unpackNormal(vec4 kept) { return normalize(2.0 * kept.xyz - 1.0); }
