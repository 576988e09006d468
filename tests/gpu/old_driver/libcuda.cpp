// Stands in for the library of a driver that knows only CUDA 11.4.
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}
