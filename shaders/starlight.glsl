// Light as integers, of the pixels and of the glow's cells, with a plane for each colour. Where
// colours stand for values, a fourth plane holds the light that white stars would give, by which
// the sum of the colours becomes their mean. The pixels' planes are blocks of their own, since OpenGL
// promises a block only 128 MB, which holds one plane of 8K.
layout(std430, binding = 2) buffer Red { uint redLight[]; };
layout(std430, binding = 5) buffer Green { uint greenLight[]; };
layout(std430, binding = 6) buffer Blue { uint blueLight[]; };
layout(std430, binding = 7) buffer White { uint whiteLight[]; };
layout(std430, binding = 3) buffer CoarseLight { uint coarseLight[]; };
uniform ivec2 size;
uniform int cellSide;
uniform bool keepsColors;

ivec2 cellCounts() { return (size + cellSide - 1) / cellSide; }

ivec4 planesAt(ivec2 place, ivec2 counts) {
  return (ivec4(0, 1, 2, 3) * counts.y + place.y) * counts.x + place.x;
}

vec4 lightAt(ivec2 pixel) {
  int at = pixel.y * size.x + pixel.x;
  return vec4(redLight[at], greenLight[at], blueLight[at], keepsColors ? whiteLight[at] : 0u);
}

vec4 coarseLightAt(ivec2 cell) {
  ivec4 at = planesAt(cell, cellCounts());
  return vec4(coarseLight[at.r], coarseLight[at.g], coarseLight[at.b], coarseLight[at.a]);
}

// `dice` is even between 0 and 1, so that on average rounding loses nothing, however faint a star.
void addToPixel(ivec2 pixel, vec4 amount, float dice) {
  int at = pixel.y * size.x + pixel.x;
  atomicAdd(redLight[at], uint(amount.r + dice));
  atomicAdd(greenLight[at], uint(amount.g + dice));
  atomicAdd(blueLight[at], uint(amount.b + dice));
  if (keepsColors) atomicAdd(whiteLight[at], uint(amount.a + dice));
}

void addToCell(ivec2 cell, vec4 amount, float dice) {
  ivec4 at = planesAt(clamp(cell, ivec2(0), cellCounts() - 1), cellCounts());
  for (int c = 0; c < 3; ++c) atomicAdd(coarseLight[at[c]], uint(amount[c] + dice));
  if (keepsColors) atomicAdd(coarseLight[at.a], uint(amount.a + dice));
}
