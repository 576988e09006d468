// The spheres and capsules among a compound's parts. Each instance is a body.
struct RoundPart {
  vec3 middle;
  float radius;
  vec3 halfAxis;
};
layout(std430, binding = 3) readonly buffer RoundParts { RoundPart parts[]; };
uniform int firstMember;

void main() {
  Member member = members[firstMember + gl_InstanceID];
  RoundPart part = parts[gl_VertexID / 18];
  vec3 center = bodies[member.body].xyz;
  vec4 turn = bodies[bodyCount + member.body];
  // Its shape shows its rotation, so it needs no band.
  paint = vec4(paintOf(member.body).rgb, 0.0);
  emitCapsule(center + rotated(member.halfExtents * part.middle, turn),
              rotated(member.halfExtents * part.halfAxis, turn), member.halfExtents.x * part.radius,
              isCutAway(center));
}
