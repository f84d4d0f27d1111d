#include "bindings.h"

namespace rowsort::python {

nb::str to_str(std::string_view text) {
  return nb::str(nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "surrogateescape"));
}

std::string to_bytes(nb::handle text) {
  const auto bytes = nb::isinstance<nb::bytes>(text)
                         ? nb::borrow<nb::bytes>(text)
                         : nb::bytes(text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

}  // namespace rowsort::python
