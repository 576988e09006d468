// The one file that sees both CUDA and OpenGL.
#include <cuda_gl_interop.h>

#include "gpu/runtime/device.hpp"
#include "gpu/runtime/handles.cuh"

namespace lockstep::gpu {
namespace {

class GlBuffer final : public SharedBuffer {
 public:
  explicit GlBuffer(cudaGraphicsResource_t resource) : resource_(resource) {}

  // Work queued on `stream` after this starts once OpenGL is done with the buffer. The address may
  // differ at each map, which is why none of this can be part of a graph.
  Vec4f* map(void* stream) override {
    cudaGraphicsResource_t resource = resource_.get();
    check(cudaGraphicsMapResources(1, &resource, static_cast<cudaStream_t>(stream)));
    void* data = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&data, &bytes, resource));
    return static_cast<Vec4f*>(data);
  }

  // Later OpenGL commands wait for what is queued on `stream`, and for no other stream.
  void unmap(void* stream) override {
    cudaGraphicsResource_t resource = resource_.get();
    check(cudaGraphicsUnmapResources(1, &resource, static_cast<cudaStream_t>(stream)));
  }

 private:
  Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace

// Registering is the only reliable test: cudaGLGetDevices can report no device where this works.
std::unique_ptr<SharedBuffer> shareGlBuffer(const Device& device, unsigned glBuffer) {
  check(cudaSetDevice(device.index));
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t result =
      cudaGraphicsGLRegisterBuffer(&resource, glBuffer, cudaGraphicsRegisterFlagsWriteDiscard);
  if (result != cudaSuccess) {
    cudaGetLastError();
    throw InputError(std::string("CUDA cannot share buffers with this OpenGL context (") +
                     cudaGetErrorString(result) +
                     "), as happens when another GPU draws it, under WSL2 and on remote displays");
  }
  return std::make_unique<GlBuffer>(resource);
}

}  // namespace lockstep::gpu
