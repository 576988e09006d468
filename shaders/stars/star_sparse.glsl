// For fewer stars: each is splatted as a soft disk. It also adds its light to the four nearest
// bloom cells with bilinear weights, so that the bloom does not jump as it moves.
void addStar(vec2 center, float radius, vec4 amount, float roundingOffset) {
  vec4 peak = amount / (radians(60.0) * radius * radius);
  ivec2 low = max(ivec2(ceil(center - radius - 0.5)), ivec2(0));
  ivec2 high = min(ivec2(floor(center + radius - 0.5)), size - 1);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      vec2 offset = (vec2(x, y) + 0.5 - center) / radius;
      float inside = 1.0 - dot(offset, offset);
      if (inside > 0.0) addToPixel(ivec2(x, y), peak * (inside * inside), roundingOffset);
    }
  }

  vec2 amongCells = center / float(cellSide) - 0.5;
  for (int corner = 0; corner < 4; ++corner) {
    vec2 cell = floor(amongCells) + vec2(corner & 1, corner >> 1);
    vec2 share = 1.0 - abs(amongCells - cell);
    addToCell(ivec2(cell), amount * (share.x * share.y), roundingOffset);
  }
}

vec4 starsAt(ivec2 pixel) { return lightAt(pixel); }
