// The fixed-point accumulation buffers for starlight, for the pixels and for the bloom's cells,
// with a plane for each colour. With a colour map, a fourth plane sums the light that white stars
// would give, and dividing by it gives the mean colour. Each of the pixels' planes is a separate
// storage block, since OpenGL guarantees only 128 MB for a block, which holds one plane at 8K.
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

// Stochastic rounding: `dice` is uniform between 0 and 1, so on average even a faint star loses no
// light.
void addToPixel(ivec2 pixel, vec4 amount, float roundingOffset) {
  int at = pixel.y * size.x + pixel.x;
  atomicAdd(redLight[at], uint(amount.r + roundingOffset));
  atomicAdd(greenLight[at], uint(amount.g + roundingOffset));
  atomicAdd(blueLight[at], uint(amount.b + roundingOffset));
  if (keepsColors) atomicAdd(whiteLight[at], uint(amount.a + roundingOffset));
}

void addToCell(ivec2 cell, vec4 amount, float roundingOffset) {
  ivec4 at = planesAt(clamp(cell, ivec2(0), cellCounts() - 1), cellCounts());
  for (int c = 0; c < 3; ++c) atomicAdd(coarseLight[at[c]], uint(amount[c] + roundingOffset));
  if (keepsColors) atomicAdd(coarseLight[at.a], uint(amount.a + roundingOffset));
}
