// CUPTI's range profiler, which came with CUDA 12.6. It is called without its headers, so that any
// build can use it where it is installed.
#include "gpu/jit/range_profiler.hpp"

#include <cstdint>
#include <mutex>

#include "gpu/jit/cuda_module.hpp"
#include "gpu/jit/toolkit.hpp"

namespace lockstep::gpu {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Names = const char* const*;

// Each of CUPTI's functions takes one struct: its own size, a null pointer, and then its fields.
template <class Fields>
struct Parameters {
  std::size_t size;
  void* reserved;
  Fields fields;
};

// `padding` is the bytes after the last field, which CUPTI does not count.
template <class Fields>
Fields callCupti(const char* function, Fields fields, std::size_t padding = 0) {
  static const DynamicLibrary library("CUPTI", toolkitLibrary("cupti"), adviceOnToolkit);
  if (library.find("cuptiRangeProfilerEnable") == nullptr)
    throw InputError("counters need the CUPTI of CUDA 12.6 or later");
  Parameters<Fields> parameters{sizeof parameters - padding, nullptr, fields};
  const int status = library.call(function, &parameters);
  if (status == 0) return parameters.fields;
  constexpr int withheld = 35;
  constexpr int withheldFromGuest = 40;
  if (status == withheld || status == withheldFromGuest) {
    throw InputError(
        "the driver keeps its counters for root. To allow them for all, put `options nvidia "
        "NVreg_RestrictProfilingToAdminUsers=0` into /etc/modprobe.d/nvidia-counters.conf, update "
        "the initramfs and reboot. A container needs --cap-add SYS_ADMIN");
  }
  const char* text = "an unknown error";
  library.call("cuptiGetResultString", status, &text);
  throw InputError(std::string("CUPTI cannot profile here, or another profiler is running: ") +
                   function + " gave " + text);
}

struct Handle {
  void* object;
};

// Calls the function that ends what was begun.
class Ending {
 public:
  Ending(const char* function, void* object) : function_(function), object_(object) {}
  Ending(const Ending&) = delete;
  Ending& operator=(const Ending&) = delete;
  ~Ending() {
    try {
      callCupti(function_, Handle{object_}, object_ == nullptr ? sizeof(Handle) : 0);
    } catch (...) {  // NOLINT(bugprone-empty-catch): nothing is left to do about it
    }
  }

 private:
  const char* function_;
  void* object_;
};

Bytes availableCounters(void* context) {
  struct Availability {
    void* context;
    std::size_t size;
    std::uint8_t* image;
  };
  Bytes image(callCupti("cuptiProfilerGetCounterAvailability", Availability{context}).size);
  callCupti("cuptiProfilerGetCounterAvailability",
            Availability{context, image.size(), image.data()});
  return image;
}

// It keeps a pointer to `available`.
void* openEvaluator(int device, const Bytes& available) {
  struct Chip {
    std::size_t device;
    const char* name;
  };
  const char* const chip =
      callCupti("cuptiDeviceGetChipName", Chip{static_cast<std::size_t>(device)}).name;
  struct Host {
    int profilerType;  // 0 is the range profiler
    const char* chip;
    const std::uint8_t* availability;
    void* object;
  };
  return callCupti("cuptiProfilerHostInitialize", Host{0, chip, available.data()}).object;
}

struct Image {
  void* object;
  std::size_t size;
  std::uint8_t* data;
};

Bytes configurationFor(void* evaluator, const std::vector<const char*>& names) {
  struct Metrics {
    void* evaluator;
    Names names;
    std::size_t count;
  };
  callCupti("cuptiProfilerHostConfigAddMetrics", Metrics{evaluator, names.data(), names.size()});
  Bytes image(callCupti("cuptiProfilerHostGetConfigImageSize", Image{evaluator}, 8).size);
  callCupti("cuptiProfilerHostGetConfigImage", Image{evaluator, image.size(), image.data()});
  return image;
}

// Each kernel is a range of its own. The tree launches about thirty.
constexpr std::size_t mostKernels = 128;

Bytes emptyCounters(void* profiler, const std::vector<const char*>& names) {
  struct Sizing {
    void* profiler;
    Names names;
    std::size_t count;
    std::size_t mostRanges;
    std::uint32_t mostNodes;
    std::size_t size;
  };
  Bytes image(callCupti("cuptiRangeProfilerGetCounterDataSize",
                        Sizing{profiler, names.data(), names.size(), mostKernels, mostKernels})
                  .size);
  callCupti("cuptiRangeProfilerCounterDataImageInitialize",
            Image{profiler, image.size(), image.data()});
  return image;
}

void count(void* profiler, const Bytes& configuration, Bytes& counters,
           const std::function<void()>& launch) {
  struct Configuration {
    void* profiler;
    std::size_t size;
    const std::uint8_t* image;
    std::size_t countersSize;
    std::uint8_t* counters;
    int range = 1;   // one for each kernel
    int replay = 2;  // CUPTI runs each kernel again for each pass, from the same memory
    std::size_t mostRanges = mostKernels;
    std::uint16_t nestingLevels = 1;
    std::uint16_t leastLevel = 1;
    std::size_t pass = 0;
    std::uint16_t level = 1;
  };
  struct Stop {
    void* profiler;
    std::size_t pass;
    std::size_t level;
    std::uint8_t allPassesDone;
  };
  callCupti("cuptiRangeProfilerSetConfig",
            Configuration{profiler, configuration.size(), configuration.data(), counters.size(),
                          counters.data()},
            6);
  callCupti("cuptiRangeProfilerStart", Handle{profiler});
  launch();
  callCupti("cuptiRangeProfilerStop", Stop{profiler}, 7);
  struct Decoding {
    void* profiler;
    std::size_t dropped;
  };
  callCupti("cuptiRangeProfilerDecodeData", Decoding{profiler});
}

std::vector<std::vector<double>> valuesIn(const Bytes& counters, void* evaluator,
                                          const std::vector<const char*>& names) {
  struct Contents {
    const std::uint8_t* counters;
    std::size_t size;
    std::size_t ranges;
  };
  std::vector<std::vector<double>> kernels(
      callCupti("cuptiRangeProfilerGetCounterDataInfo", Contents{counters.data(), counters.size()})
          .ranges,
      std::vector<double>(names.size()));
  if (kernels.empty()) throw InputError("CUPTI saw no kernel");
  struct Evaluation {
    void* evaluator;
    const std::uint8_t* counters;
    std::size_t size;
    std::size_t range;
    Names names;
    std::size_t count;
    double* values;
  };
  for (std::size_t range = 0; range < kernels.size(); ++range) {
    callCupti("cuptiProfilerHostEvaluateToGpuValues",
              Evaluation{evaluator, counters.data(), counters.size(), range, names.data(),
                         names.size(), kernels[range].data()});
  }
  return kernels;
}

}  // namespace

std::vector<std::vector<double>> profileKernels(int device, const std::vector<std::string>& metrics,
                                                const std::function<void()>& launch) {
  static std::mutex onlyOne;
  const std::scoped_lock lock(onlyOne);
  std::vector<const char*> names;
  names.reserve(metrics.size());
  for (const std::string& metric : metrics) names.push_back(metric.c_str());
  void* context = nullptr;
  callDriver("cuCtxGetCurrent", &context);

  callCupti("cuptiProfilerInitialize", Handle{}, sizeof(Handle));
  const Ending ofCupti("cuptiProfilerDeInitialize", nullptr);
  const Bytes available = availableCounters(context);
  void* const evaluator = openEvaluator(device, available);
  const Ending ofEvaluator("cuptiProfilerHostDeinitialize", evaluator);
  // The profiler holds on to both until it is disabled.
  const Bytes configuration = configurationFor(evaluator, names);
  Bytes counters;
  struct Enabling {
    void* context;
    void* profiler;
  };
  void* const profiler = callCupti("cuptiRangeProfilerEnable", Enabling{context}).profiler;
  const Ending ofProfiler("cuptiRangeProfilerDisable", profiler);

  counters = emptyCounters(profiler, names);
  count(profiler, configuration, counters, launch);
  return valuesIn(counters, evaluator, names);
}

}  // namespace lockstep::gpu
