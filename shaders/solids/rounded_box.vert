// A body that is a box or a capsule.
void main() {
  Member member = members[gl_VertexID / 18];
  paint = paintOf(member.body);
  emitBox(bodies[member.body], bodies[bodyCount + member.body], member.halfExtents,
          isCutAway(bodies[member.body].xyz));
}
