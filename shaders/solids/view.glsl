// Prepended to every shader of solids. The eye is the camera's, or the lamp's for the shadow map. A
// point's range is its linear depth: its distance from the eye along `forward`.
layout(std140, binding = 0) uniform View {
  mat4 toClip;
  vec4 cut;
  vec3 eye;
  float pixelAngle;
  vec3 rightward;
  float nearRange;
  vec3 upward;
  float targetRange;
  vec3 forward;
  int bodyCount;
  vec3 towardsLamp;
  ivec2 size;
  vec2 pixelAhead;
  vec3 period;  // 0 along an axis that does not repeat
};

// A clip-space position outside the frustum, for culling a triangle in the vertex shader.
const vec4 outOfSight = vec4(2, 2, 2, 1);

bool isCutAway(vec3 center) { return dot(cut.xyz, center) > cut.w; }

vec3 shortestImage(vec3 offset) { return offset - period * round(offset / max(period, 1e-9)); }

vec3 rotated(vec3 v, vec4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// To view space, with x to the right, y up and z forwards.
vec3 inEyeAxes(vec3 v) { return vec3(dot(v, rightward), dot(v, upward), dot(v, forward)); }

// The view-space x / z and y / z of the ray through a pixel's centre.
vec2 slopeThrough(ivec2 pixel) { return (vec2(pixel) + 0.5 - pixelAhead) * pixelAngle; }
vec3 rayWith(vec2 slope) { return forward + slope.x * rightward + slope.y * upward; }

float rangeOf(vec3 point) { return dot(point - eye, forward); }
// The camera's far plane is at infinity, where the depth is 1.
float depthAt(float range) { return 1.0 - nearRange / range; }
float rangeAt(float depth) { return nearRange / max(1.0 - depth, 1e-7); }
float depthOf(vec3 point) { return depthAt(rangeOf(point)); }

// An antialiased stripe: the pixel's coverage by |value| < halfWidth, where `value` changes by
// `perPixel` across it.
float stripe(float value, float halfWidth, float perPixel) {
  float blur = perPixel + 1e-6;
  return clamp((halfWidth - abs(value)) / blur + 0.5, 0.0, min(1.0, 2.0 * halfWidth / blur));
}

// A depth cue, from 1 on the subject's near side to 0 on its far side.
float nearness(vec3 point) { return 1.0 - smoothstep(0.78, 1.25, rangeOf(point) / targetRange); }
