// A compute shader cannot write depths, so this is all that a crowd asks of the raster hardware.
layout(binding = 0) uniform sampler2D ranges;

void main() { gl_FragDepth = depthAt(texelFetch(ranges, ivec2(gl_FragCoord.xy), 0).r); }
