// The output has premultiplied alpha.
uniform vec4 ink;
uniform bool dashed;

in vec3 position;
in float along;
noperspective in float across;
flat in float halfWidth;
out vec4 color;

void main() {
  const float dashesPerUnit = 25.0;
  float wave = dashesPerUnit * along;
  float dash = stripe(wave - round(wave), 0.28, fwidth(wave));
  float opacity = ink.a * mix(0.55, 1.0, nearness(position)) * stripe(across, halfWidth, 1.0);
  color = (dashed ? dash : 1.0) * opacity * vec4(ink.rgb, 1.0);
}
