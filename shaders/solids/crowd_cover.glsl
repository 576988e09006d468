// Rasterises spheres without the raster hardware, of which data-centre GPUs have very little. The
// result is a visibility buffer: the nearest sphere's index at each pixel.
//
// Core OpenGL has no 64-bit atomics, so a range (linear depth) and an index cannot be written
// together. The first pass finds each pixel's least range. The second, with `naming` set, computes
// the same ranges again, and the spheres that match write their indices. Both use atomic minima, so
// the result does not depend on the order.
//
// Ranges are stored as uints, since positive floats sort in the same order as their bit patterns.
layout(r32ui, binding = 0) uniform uimage2D ranges;
layout(r32ui, binding = 1) uniform uimage2D owners;
uniform bool naming;

// Spheres that are too large for one thread are queued: in the first queue for one work group each,
// and in the second for many. The first three fields are the arguments of an indirect dispatch.
struct Queue {
  uint columns;
  uint rows;
  uint groupsEach;
  uint count;
};
layout(std430, binding = 3) buffer Queues { Queue queues[2]; };
// The first queue fills this from its start, and the second from its end.
layout(std430, binding = 4) buffer Queued { int queued[]; };
uniform int sphereCount;

const uint queueColumns = 4096u;

int placeInQueue(int queue, uint rank) { return queue == 0 ? int(rank) : sphereCount - 1 - int(rank); }

vec4 sphereFromEye(int body) { return vec4(inEyeAxes(bodies[body].xyz - eye), bodies[body].w); }

// The first and last pixels of a sphere's screen-space bounding box. It is empty if the sphere is
// outside the frustum.
ivec4 boxAround(vec4 sphere) {
  float radius = sphere.w;
  vec2 widest = (0.5 * vec2(size) + 1.0) * pixelAngle;
  vec2 allowed = widest * sphere.z + radius * sqrt(1.0 + widest * widest);
  // Written so that a NaN is culled too.
  if (!(sphere.z + radius > nearRange && all(lessThan(abs(sphere.xy), allowed)))) return ivec4(0, 0, -1, -1);
  if (sphere.z < 1.01 * radius) return ivec4(0, 0, size - 1);

  // The slopes of the planes through the eye that are tangent to the sphere.
  float clearance = sphere.z * sphere.z - radius * radius;
  vec2 middle = sphere.xy * sphere.z / (clearance * pixelAngle) + pixelAhead - 0.5;
  vec2 reach = radius * sqrt(sphere.xy * sphere.xy + clearance) / (clearance * pixelAngle);
  return ivec4(clamp(ceil(middle - reach), vec2(0), vec2(size)),
               clamp(floor(middle + reach), vec2(-1), vec2(size - 1)));
}

void coverPixel(int body, vec4 sphere, ivec2 pixel) {
  // A ray-sphere intersection, measured from where the ray reaches the centre's range to avoid
  // cancellation. `precise` makes both passes round identically.
  precise vec2 slope = (vec2(pixel) + 0.5 - pixelAhead) * pixelAngle;
  precise vec2 aside = sphere.xy - sphere.z * slope;
  precise float perLength2 = 1.0 / (1.0 + slope.x * slope.x + slope.y * slope.y);
  precise float along = (aside.x * slope.x + aside.y * slope.y) * perLength2;
  precise float halfChord2 =
      (sphere.w * sphere.w - aside.x * aside.x - aside.y * aside.y) * perLength2 + along * along;
  precise float range = sphere.z + along - sqrt(max(halfChord2, 0.0));
  if (halfChord2 < 0.0 || !(range > nearRange)) return;

  // An early depth test: most of a pile is hidden, and a plain read is far cheaper than an atomic.
  // A stale value can only be too large, which is safe.
  uint bits = floatBitsToUint(range);
  uint least = imageLoad(ranges, pixel).r;
  if (naming) {
    if (bits == least) imageAtomicMin(owners, pixel, uint(body));
  } else if (bits < least) {
    imageAtomicMin(ranges, pixel, bits);
  }
}

// One thread's pixels of a bounding box that stride × stride threads share.
void cover(int body, vec4 sphere, ivec4 box, ivec2 thread, int stride) {
  for (int y = box.y + thread.y; y <= box.w; y += stride) {
    for (int x = box.x + thread.x; x <= box.z; x += stride) coverPixel(body, sphere, ivec2(x, y));
  }
}
