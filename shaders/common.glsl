#version 450 core
// Stands before every shader.

// Close to sRGB, and far cheaper.
vec3 toDisplay(vec3 linear) { return sqrt(linear); }
vec3 toLinear(vec3 display) { return display * display; }

// Two triangles that make a square, counter-clockwise.
const vec2 squareCorners[6] = {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1)};

// Of an invocation that render/rows.hpp has laid out.
int placeInRows(uvec2 invocation) { return int(invocation.y << 20 | invocation.x); }
