// Resolves the visibility buffer into the G-buffer: computes the surface of each pixel's sphere, as
// sphere.frag does.
layout(local_size_x = 16, local_size_y = 8) in;

layout(r32ui, binding = 1) readonly uniform uimage2D owners;
layout(rgba8, binding = 2) writeonly uniform image2D paints;
layout(rgb10_a2, binding = 3) writeonly uniform image2D normals;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  uint owner = imageLoad(owners, pixel).r;
  if (owner >= uint(bodyCount)) return;

  int body = int(owner);
  vec4 sphere = bodies[body];
  vec3 ray = rayWith(slopeThrough(pixel));
  Hit hit = hitBall((eye - sphere.xyz + rangeOf(sphere.xyz) * ray) / sphere.w, normalize(ray));
  float range = rangeOf(sphere.xyz + sphere.w * hit.normal);
  vec3 paint = banded(paintOf(body), hit, ownAxisOf(body), sphere.w / (pixelAngle * range));
  imageStore(paints, pixel, packPaint(paint, 1.0 - hit.facing, 1.0));
  imageStore(normals, pixel, packNormal(hit.normal, true));
}
