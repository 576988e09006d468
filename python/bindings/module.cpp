#include "engine/config/option.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/long_call.hpp"

namespace lockstep::python {
namespace {

// A message may quote a file's name or its content, in any encoding.
void setError(const char* className, std::string_view message) {
  const nb::object errors = nb::module_::import_("lockstep._errors");
  PyErr_SetObject(errors.attr(className).ptr(),
                  bytesFor(message).attr("decode")("utf-8", "backslashreplace").ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    setError("InputError", error.what());
  } catch (const StepError& error) {
    setError("StepError", error.what());
  }
}

std::vector<std::string> optionNames() {
  std::vector<std::string> names;
  for (const Option& option : optionTable()) names.emplace_back(option.name);
  return names;
}

}  // namespace
}  // namespace lockstep::python

NB_MODULE(_core, module) {
  using namespace lockstep::python;
  // A traceback or a notebook may rightly hold a simulation until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(&LongCall::endAll));
  module.attr("version") = LOCKSTEP_VERSION;
  module.def("option_names", optionNames);
  module.def("close_window", lockstep::interrupt);
  bindCheck(module);
  bindDeviceArray(module);
  bindEdit(module);
  bindSimulation(module);
  bindSolve(module);
}
