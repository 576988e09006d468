// A flat face. As on a box, its normal is bent near the edges, to fake a bevel.
struct Edge {
  vec4 line;    // its dot product with a point of the face is the distance from the edge
  vec3 beyond;  // the normal of the face on its other side
  float room;   // the most that the bevel may take of the face
};
layout(std430, binding = 4) readonly buffer Edges { Edge edges[]; };

in vec3 onFace;
flat in vec3 faceNormal;
flat in ivec2 faceEdges;
flat in vec4 placeAndScale;
flat in vec4 orientation;
flat in vec3 paint;

void main() {
  vec3 point = placeAndScale.xyz + rotated(placeAndScale.w * onFace, orientation);
  float pixel = pixelAngle * distance(point, eye);
  float bevel = min(max(0.045 * placeAndScale.w, 1.1 * pixel), 0.008) / placeAndScale.w;
  vec3 normal = faceNormal;
  float outline = 0.0;
  for (int i = faceEdges.x; i < faceEdges.y; ++i) {
    Edge edge = edges[i];
    float lean = clamp(1.0 - dot(edge.line, vec4(onFace, 1.0)) / min(bevel, edge.room), 0.0, 1.0);
    normal += lean * edge.beyond;
    outline = max(outline, lean * min(1.0, distance(edge.beyond, faceNormal) / sqrt(2.0)));
  }
  keep(point, rotated(normalize(normal + 1e-3 * faceNormal), orientation), paint, outline);
}
