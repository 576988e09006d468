#include "render/gl/offscreen_context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "render/gl/gl.hpp"
#include "render/gl/software_renderer.hpp"

namespace lockstep::render {
namespace {

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

// The CUDA device comes first. Mesa lists its software renderer as a device too, after the
// hardware.
std::vector<EGLDeviceEXT> devicesInOrderOfPreference(int cudaDevice) {
  const auto queryDevices = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto queryAttribute = extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (queryDevices == nullptr || queryAttribute == nullptr) return {};
  queryDevices(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(count);
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    EGLAttrib index = -1;
    return queryAttribute(device, EGL_CUDA_DEVICE_NV, &index) == EGL_TRUE && index == cudaDevice;
  });
  return devices;
}

bool makeContextCurrent(EGLDisplay display) {
  constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                             4,
                                             EGL_CONTEXT_MINOR_VERSION,
                                             5,
                                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                             EGL_NONE};
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
  EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

}  // namespace

OffscreenContext::OffscreenContext(int cudaDevice) {
  bool tooOld = false;
  for (const bool bySoftware : {false, true}) {
    // Under WSL2, even Mesa's software device leads to the GPU's driver unless it is told not to.
    if (bySoftware) chooseSoftwareRenderer();
    for (EGLDeviceEXT device : devicesInOrderOfPreference(cudaDevice)) {
      EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
      if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) continue;
      if (makeContextCurrent(display)) {
        display_ = display;
        loadOpenGl();
        if ((tooOld || bySoftware) && describeOpenGl().starts_with("llvmpipe"))
          note_ = softwareRendererNote();
        return;
      }
      tooOld = true;
      eglTerminate(display);
    }
  }
  throw std::runtime_error(
      "no EGL device offers OpenGL 4.5; install the GPU's driver, or libegl-mesa0 and "
      "libgl1-mesa-dri to draw on the CPU");
}

OffscreenContext::~OffscreenContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

}  // namespace lockstep::render
