// Six vertices a sphere: a quad that faces the eye and just covers the sphere's outline.
layout(std430, binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(std430, binding = 1) readonly buffer Colors { uint colors[]; };

uniform int count;
uniform mat4 toClip;
uniform vec3 eye;

out vec3 onQuad;
flat out vec4 sphere;
flat out vec3 ownAxis;
flat out vec3 paint;

const vec2 corners[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

void main() {
  int body = gl_VertexID / 6;
  sphere = bodies[body];
  paint = toLinear(unpackUnorm4x8(colors[body]).rgb);
  vec4 q = bodies[count + body];
  const vec3 x = vec3(1, 0, 0);
  ownAxis = x + 2.0 * cross(q.xyz, cross(q.xyz, x) + q.w * x);

  float range = distance(sphere.xyz, eye);
  vec3 forward = (sphere.xyz - eye) / range;
  vec3 right = normalize(cross(forward, abs(forward.z) < 0.9 ? vec3(0, 0, 1) : x));
  float reach = range > sphere.w ? sphere.w * range / sqrt(range * range - sphere.w * sphere.w) : 0.0;
  vec2 corner = reach * corners[gl_VertexID % 6];
  onQuad = sphere.xyz + corner.x * right + corner.y * cross(right, forward);
  gl_Position = toClip * vec4(onQuad, 1.0);
}
