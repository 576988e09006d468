// Percentage-closer soft shadows (PCSS), which are sharp at contact and soften with distance. A
// blocker search finds the mean gap to the occluders, and a second pass filters over the penumbra.
layout(binding = 2) uniform sampler2D lampRanges;
uniform mat4 toLamp;       // the lamp's view matrix; it looks along −z
uniform float texelAngle;  // the angle that one texel of the shadow map spans
uniform int mapSide;

const float lampSpread = 0.085;  // the tangent of the lamp's angular radius
const float widestPenumbra = 0.07;

// How much nearer to the lamp the texel's occluder is than the point. It is 0 unless the occluder
// is above the point's tangent plane, which prevents shadow acne.
float gapAt(vec2 place, vec3 point, vec3 normal, float texelWidth) {
  vec2 texel = clamp(floor(place), 0.0, float(mapSide - 1));
  float range = texelFetch(lampRanges, ivec2(texel), 0).r;
  vec3 blocker = range * vec3((texel + 0.5 - 0.5 * float(mapSide)) * texelAngle, -1.0);
  return dot(blocker - point, normal) > 0.8 * texelWidth ? max(blocker.z - point.z, 0.0) : 0.0;
}

float lampReaching(vec3 scenePoint, vec3 sceneNormal, int share, int taps) {
  vec3 point = (toLamp * vec4(scenePoint, 1.0)).xyz;
  vec3 normal = mat3(toLamp) * sceneNormal;
  normal.z = max(normal.z, 0.2);
  float texelWidth = max(-point.z, 1.0) * texelAngle;
  vec2 place = point.xy / texelWidth + 0.5 * float(mapSide);

  float gaps = gapAt(place, point, normal, texelWidth);
  float blockers = sign(gaps);
  float perTap = 1.0 / float(taps);
  float widest = widestPenumbra / texelWidth;
  vec2 direction = firstDirection(share);
  float along = firstStep(share) * 2.0 * perTap;
  do {
    float gap = gapAt(place + widest * along * direction, point, normal, texelWidth);
    gaps += gap;
    blockers += sign(gap);
    direction = nextDirection(direction);
    along += 2.0 * perTap;
  } while (along < 1.0);

  float penumbra = 1.0 + min(lampSpread * gaps / (max(blockers, 1.0) * texelWidth), widest);
  float blocked = 0.0;
  direction = firstDirection(share);
  along = firstStep(share) * perTap;
  do {
    blocked += sign(gapAt(place + penumbra * sqrt(along) * direction, point, normal, texelWidth));
    direction = nextDirection(direction);
    along += perTap;
  } while (along < 1.0 && blockers > 0.0);
  // Shadows fade out towards the map's edge, rather than end there.
  vec2 outwards = abs(2.0 * place / float(mapSide) - 1.0);
  return max(1.0 - blocked * perTap, smoothstep(0.9, 1.0, max(outwards.x, outwards.y)));
}
