// The triangles of a compound's polyhedra. Each instance is a body.
struct Corner {
  vec3 position;
  int firstEdge;  // of its face
  vec3 normal;
  int endEdge;
};
layout(std430, binding = 3) readonly buffer Corners { Corner corners[]; };
uniform int firstMember;

out vec3 onFace;  // in the compound's own frame, as is faceNormal
flat out vec3 faceNormal;
flat out ivec2 faceEdges;
flat out vec4 placeAndScale;
flat out vec4 orientation;
flat out vec3 paint;

void main() {
  Member member = members[firstMember + gl_InstanceID];
  Corner corner = corners[gl_VertexID];
  onFace = corner.position;
  faceNormal = corner.normal;
  faceEdges = ivec2(corner.firstEdge, corner.endEdge);
  placeAndScale = vec4(bodies[member.body].xyz, member.halfExtents.x);
  orientation = bodies[bodyCount + member.body];
  paint = paintOf(member.body).rgb;
  vec3 position = placeAndScale.xyz + rotated(placeAndScale.w * onFace, orientation);
  gl_Position = isCutAway(placeAndScale.xyz) ? outOfSight : toClip * vec4(position, 1.0);
}
