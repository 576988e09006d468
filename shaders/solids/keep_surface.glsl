// The output for the G-buffer.
layout(location = 0) out vec4 keptPaint;
layout(location = 1) out vec4 keptNormal;

void keep(vec3 point, vec3 normal, vec3 paint, float outline) {
  keptPaint = packPaint(paint, outline, 1.0);
  keptNormal = packNormal(normal, true);
}
