// The output for the shadow map: the range from the lamp, of which blending keeps the minimum.
out float keptRange;

void keep(vec3 point, vec3 normal, vec3 paint, float outline) { keptRange = rangeOf(point); }
