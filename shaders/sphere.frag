// Casts the pixel's ray at the sphere. A band around the sphere's own axis shows how it turns.
uniform mat4 toClip;
uniform vec3 eye;

in vec3 onQuad;
flat in vec4 sphere;
flat in vec3 ownAxis;
flat in vec3 paint;
out vec4 color;

void main() {
  // From the quad and in radii, which keeps the digits that a ray from the eye would lose.
  vec3 ray = normalize(onQuad - eye);
  vec3 start = (onQuad - sphere.xyz) / sphere.w;
  vec3 nearest = start - dot(start, ray) * ray;
  float facing2 = 1.0 - dot(nearest, nearest);
  float facing = sqrt(max(facing2, 0.0));
  vec3 normal = nearest - facing * ray;
  float latitude = dot(normal, ownAxis);
  float band = clamp((0.11 - abs(latitude)) / (fwidth(latitude) + 1e-6) + 0.5, 0.0, 1.0);
  if (facing2 < 0.0) discard;

  vec4 clip = toClip * vec4(sphere.xyz + sphere.w * normal, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;

  vec3 surface = mix(paint, 0.35 * paint, band);
  vec3 ambient = mix(vec3(0.03, 0.03, 0.04), vec3(0.26, 0.29, 0.36), 0.5 + 0.5 * normal.z);
  vec3 lamp = vec3(1.0, 0.95, 0.86) * max(dot(normal, towardsLamp), 0.0);
  float glint = 0.35 * pow(max(dot(normal, normalize(towardsLamp - ray)), 0.0), 60.0);
  // A darker rim stands in for the shade between neighbours.
  color = vec4(toDisplay(surface * (ambient + 0.85 * lamp) * (0.3 + 0.7 * facing) + glint), 1.0);
}
