#include "runtime/state/kernel.h"

#include "runtime/host/names.h"
#include "runtime/ptx/fatbin.h"

#include <algorithm>

namespace cuvet::runtime {

Image::Image(const void *image, JitOptions options) : options(std::move(options)) {
  if (ptx::isWrapper(image)) {
    wrapper = image;
    return;
  }
  const std::string_view bytes = ptx::bytesOf(image);
  if (bytes.size() <= kLargestCopy && std::ranges::any_of(ptx::readImage(bytes), &ptx::Code::isPtx))
    copy = bytes;
}

Image::Form &Image::formFor(unsigned architecture, size_t mostBytes) {
  Form &form = forms[architecture];
  if (form.module)
    return form;
  const std::optional<ptx::Code> code =
      ptx::choosePtx(ptx::readImage(wrapper ? ptx::bytesOf(wrapper) : copy), architecture);
  if (!code || code->unpackedBytes > mostBytes)
    return form;
  if (std::optional<std::string> text = ptx::unpack(*code))
    form.module = std::make_unique<ptx::Module>(std::move(*text));
  form.header = code->header;
  return form;
}

const ptx::Outline *Image::outline(unsigned architecture) {
  const std::scoped_lock lock(mutex);
  const Form &form = formFor(architecture, SIZE_MAX);
  return form.module ? &form.module->outline() : nullptr;
}

Image::Source Image::source(const std::string &kernel, unsigned architecture, size_t mostBytes) {
  const std::scoped_lock lock(mutex);
  Form &form = formFor(architecture, mostBytes);
  if (!form.module)
    return {};
  const auto [found, added] = form.entries.try_emplace(kernel);
  std::optional<ptx::Entry> &entry = found->second;
  if (added)
    entry = form.module->read(kernel, ptx::kTraceSteps);
  return {form.module.get(), entry ? &*entry : nullptr};
}

std::string Image::repack(unsigned architecture, std::string text) {
  const std::scoped_lock lock(mutex);
  return ptx::packLike(formFor(architecture, SIZE_MAX).header, std::move(text));
}

void Image::unload() {
  const std::scoped_lock lock(mutex);
  wrapper = nullptr;
}

size_t Kernel::parameterBytes() const {
  if (!parameters || parameters->empty())
    return 0;
  return parameters->back().offset + parameters->back().bytes;
}

std::string Kernel::shortName() const {
  constexpr size_t kLongest = 120;
  std::string text(splitSignature(demangle(name)).name);
  if (text.size() > kLongest && text.find('<') != std::string::npos)
    text.replace(text.find('<'), std::string::npos, "<...>");
  return text;
}

std::vector<bool> Kernel::pointerParameters() const {
  const std::string text = demangle(name);
  std::vector<bool> pointers;
  for (const std::string_view type : splitSignature(text).parameters)
    pointers.push_back(type.ends_with('*') || type.ends_with('&'));
  // Empty classes and packs can make the two lists differ.
  if (!parameters || pointers.size() != parameters->size())
    pointers.clear();
  return pointers;
}

} // namespace cuvet::runtime
