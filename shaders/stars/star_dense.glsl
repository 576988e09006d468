// For millions of stars: each lights one pixel, and the picture is blurred afterwards. That is
// three atomics for each star, where the smallest disk and its bloom take about twenty-five.
void addStar(vec2 center, float radius, vec4 amount, float roundingOffset) {
  addToPixel(min(ivec2(center), size - 1), amount, roundingOffset);
}

vec4 starsAt(ivec2 pixel) {
  vec4 sum = vec4(0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      float weight = (x == 0 ? 0.64 : 0.18) * (y == 0 ? 0.64 : 0.18);
      sum += weight * lightAt(clamp(pixel + ivec2(x, y), ivec2(0), size - 1));
    }
  }
  return sum;
}
