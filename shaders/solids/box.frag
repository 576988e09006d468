// A box needs no ray casting, since it is its own bounding box. Its normals are bent near the
// edges, to fake a bevel.
in vec3 onHull;
flat in vec3 ownEye;
flat in vec4 placeAndRadius;
flat in vec4 orientation;
flat in vec3 halfExtents;
flat in vec4 paint;

void main() {
  vec3 point = placeAndRadius.xyz + rotated(onHull, orientation);
  float thinnest = min(halfExtents.x, min(halfExtents.y, halfExtents.z));
  float pixel = pixelAngle * distance(point, eye);
  // Wide enough to be seen, but never more than a few pixels on a large slab.
  float bevel = min(clamp(0.14 * thinnest, 1.5 * pixel, 0.008), 0.5 * thinnest);
  vec3 lean = clamp(1.0 - (halfExtents - abs(onHull)) / bevel, 0.0, 1.0);
  vec3 normal = rotated(normalize(sign(onHull) * lean + 1e-6), orientation);
  float edge = clamp(lean.x + lean.y + lean.z - 1.0, 0.0, 1.0);
  keep(point, normal, paint.rgb, edge);
}
