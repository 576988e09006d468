#version 450 core
// Prepended to every shader.

// A gamma of 2, which is close to sRGB and far cheaper.
vec3 toDisplay(vec3 linear) { return sqrt(linear); }
vec3 toLinear(vec3 display) { return display * display; }

// Two triangles that make a square, counter-clockwise.
const vec2 squareCorners[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};

// The 1D index of an invocation in a dispatch that render/gl/rows.hpp has folded into rows.
int placeInRows(uvec2 invocation) { return int(invocation.y << 20 | invocation.x); }
