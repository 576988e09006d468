// The lighting of solids: a broad warm lamp, a cool sky, and a dark floor.
const vec3 lampLight = vec3(1.3, 1.21, 1.06);
const vec3 skyLight = vec3(0.36, 0.43, 0.56);
const vec3 floorLight = vec3(0.1, 0.095, 0.1);

// The environment's light from a direction, without the lamp, for reflections.
vec3 skySeen(vec3 direction) { return mix(floorLight, 2.2 * skyLight, smoothstep(-0.15, 0.55, direction.z)); }

// The lamp's specular highlight: a sharp disk with a broad haze around it.
float lampSeen(vec3 direction) {
  float off = 1.0 - dot(direction, towardsLamp);
  float haze = 1.0 / (1.0 + 9.0 * off);
  return 13.0 * (1.0 - smoothstep(0.0, 0.04, off)) + 2.5 * haze * haze;
}

// The Fresnel reflectance, after Schlick's approximation.
float fresnelReflectance(float facing) {
  float glancing = clamp(1.0 - facing, 0.0, 1.0);
  float squared = glancing * glancing;
  return 0.04 + 0.6 * squared * squared * glancing;
}

const vec3 glassTint = vec3(0.62, 0.8, 0.95);
