// The body buffers that the shaders of solids read.
struct Member {
  vec3 halfExtents;  // for a compound, all three are its scale
  int body;
};

// A position and radius for each body, and then an orientation for each.
layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };
// The bodies of the shape that is being drawn.
layout(std430, binding = 2) readonly buffer Members { Member members[]; };
uniform bool allBodies;  // all bodies are spheres, so there is no list of members

int sphereNumbered(int rank) { return allBodies ? rank : members[rank].body; }

vec3 ownAxisOf(int body) { return rotated(vec3(1, 0, 0), bodies[bodyCount + body]); }

// The albedo in linear light. Alpha is the strength of the band that shows rotation.
vec4 paintOf(int body) {
  vec4 color = unpackUnorm4x8(colors[body]);
  return vec4(toLinear(color.rgb), color.a);
}
