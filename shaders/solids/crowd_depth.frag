// Copies the spheres' ranges to the depth buffer, which a compute shader cannot write.
layout(binding = 0) uniform sampler2D ranges;

void main() { gl_FragDepth = depthAt(texelFetch(ranges, ivec2(gl_FragCoord.xy), 0).r); }
