// lockstep._core.check
#include "app/cli/check.hpp"

#include "engine/library/access.hpp"
#include "python/bindings/bindings.hpp"
#include "python/bindings/long_call.hpp"

namespace lockstep::python {

void bindCheck(nb::module_& module) {
  module.def("check", [](const std::vector<nb::bytes>& files, const SettingTexts& settings,
                         nb::handle console) {
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const nb::bytes& file : files) paths.push_back(textOf(file));
    const Layer options = layerFrom(settingsOf(settings));
    std::string results;
    LongCall(console).run([&] { results = cli::jsonText(cli::checkKernels(paths, options), -1); });
    return results;
  });
}

}  // namespace lockstep::python
