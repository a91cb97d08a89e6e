// instrument FILE FOLDER [all] writes FOLDER/KERNEL.ptx for each kernel of a fatbin or of PTX text,
// as
// --deep would make it for sm_90, and prints what it found out about each. With `all`, it makes the
// variant that has every option, and writes the reader of red zones too. FOLDER/module.txt gets the
// PTX as it was found.

#include "runtime/ptx/instrument.h"
#include "runtime/ptx/fatbin.h"
#include "runtime/ptx/letters.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

using namespace cuvet::ptx;

static void instrumentKernel(const Outline &outline, const Declaration &kernel,
                             const std::filesystem::path &folder, bool everything) {
  // The real offsets come from the driver, and only have to tell the arguments apart.
  constexpr size_t kStride = 100000;
  std::vector<Parameter> parameters;
  for (size_t count = readFunction(kernel).value_or(Entry()).parameters.size(); count > 0; --count)
    parameters.push_back({parameters.size() * kStride, kStride});
  Variant variant{everything, everything, everything};
  for (const Parameter &parameter : std::span(parameters).first(everything ? parameters.size() : 0))
    variant.pitched.push_back(parameter.offset);
  const auto result = instrument(outline, kernel.name, parameters, variant);
  std::cout << kernel.name << ": ";
  if (const auto *reason = std::get_if<std::string>(&result)) {
    std::cout << "unchanged, as " << *reason << '\n';
    return;
  }
  const auto &code = std::get<Instrumented>(result);
  std::cout << code.checks.sites.size() << " checks\n";
  for (const CheckSite &site : code.checks.sites) {
    std::cout << "  " << site.members.size() << " against ";
    if (site.argumentOffset)
      std::cout << "argument " << *site.argumentOffset / kStride + 1 << '\n';
    else
      std::cout << (site.variable ? site.variable->name : "the shadow") << '\n';
  }
  constexpr size_t kLongestName = 200;
  std::ofstream(folder / (std::string(kernel.name.substr(0, kLongestName)) + ".ptx")) << code.text;
}

int main(int count, char **arguments) {
  if (count < 3)
    return 2;
  const std::string image = (std::ostringstream() << std::ifstream(arguments[1]).rdbuf()).str();
  const std::optional<Code> code = choosePtx(readImage(image), 90);
  const std::optional<std::string> text = code ? unpack(*code) : std::nullopt;
  if (!text) {
    std::cout << "no PTX\n";
    return 1;
  }
  std::filesystem::create_directories(arguments[2]);
  std::ofstream(std::filesystem::path(arguments[2]) / "module.txt") << *text;
  if (count > 3)
    std::ofstream(std::filesystem::path(arguments[2]) / "zones.ptx") << zoneReader();
  const Outline outline(*text);
  for (const Declaration &declaration : outline.declarations)
    if (declaration.hasBody() && declaration.head.find(".entry") != std::string_view::npos)
      instrumentKernel(outline, declaration, arguments[2], count > 3);
}
