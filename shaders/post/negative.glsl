// Turns lightness upside down, and keeps hue and saturation. Twice gives the colour back.
vec3 negativeOf(vec3 color) {
  float most = max(color.r, max(color.g, color.b));
  float least = min(color.r, min(color.g, color.b));
  return color + (1.0 - most - least);
}
