// Glass with a Fresnel term: nearly clear face on, and a mirror at a glancing angle. Every layer
// adds much the same pale light, so the layers need no depth sorting.

// The coverage by lines that show a rotation, at an angle in turns.
float meridianAt(float turns, float turnsPerPixel) {
  const float meridians = 8.0;
  float wave = meridians * turns;
  float perPixel = meridians * turnsPerPixel;
  return stripe(wave - round(wave), 0.55 * perPixel, perPixel) * (1.0 - smoothstep(0.01, 0.08, perPixel));
}

// With premultiplied alpha. `marks` is the opacity of whatever lies on the glass.
vec4 glassAt(vec3 position, vec3 surfaceNormal, float rim, float marks) {
  vec3 ray = normalize(position - eye);
  vec3 normal = normalize(surfaceNormal);
  normal = faceforward(normal, ray, normal);
  float glancing = clamp(1.0 + dot(normal, ray), 0.0, 1.0);
  float fresnel = glancing * glancing * glancing * glancing;

  // It reflects the lamp, and a fake tall window on each side.
  vec3 mirrored = reflect(ray, normal);
  float glint = smoothstep(0.975, 1.0, dot(mirrored, towardsLamp));
  float aside = abs(dot(mirrored.xy, vec2(0.94, 0.34))) * inversesqrt(max(dot(mirrored.xy, mirrored.xy), 0.2));
  float window = smoothstep(0.955, 0.985, aside);

  float sheen = 0.012 + 0.36 * fresnel * glancing * (1.0 - rim) + 0.24 * rim + 0.06 * window;
  float opacity = mix(0.6, 1.0, nearness(position)) * (sheen + marks);
  return vec4(opacity * glassTint + 0.2 * glint * glint, opacity);
}
