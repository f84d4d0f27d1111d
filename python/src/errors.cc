#include <chrono>

#include "bindings.h"
#include "gil.h"

namespace rowsort::python {
namespace {

// Taking the GIL from a busy thread costs 5 ms, so the sort must not ask for it much more often.
constexpr std::chrono::milliseconds kInterruptInterval{100};

const char* class_name(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::kUsage:
      return "UsageError";
    case Error::Kind::kInput:
      return "InputError";
    case Error::Kind::kLimit:
      return "LimitError";
    case Error::Kind::kSystem:
      return "FileError";
    default:
      return "Error";
  }
}

}  // namespace

nb::object to_python(const Error& error) {
  const nb::object type = nb::module_::import_("rowsort._errors").attr(class_name(error.kind()));
  const nb::str message = to_str(error.what());
  return error.kind() == Error::Kind::kSystem ? type(error.system_code(), message) : type(message);
}

void throw_if_own(const nb::python_error& raised) {
  using enum Error::Kind;
  const nb::module_ errors = nb::module_::import_("rowsort._errors");
  for (const Error::Kind kind : {kUsage, kInput, kLimit, kSystem}) {
    if (!raised.matches(errors.attr(class_name(kind)))) continue;
    const int code = kind == kSystem ? nb::cast<int>(raised.value().attr("errno")) : 0;
    throw Error(kind, to_bytes(nb::str(raised.value())), code);
  }
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const nb::object raised = to_python(error);
      PyErr_SetObject(raised.type().ptr(), raised.ptr());
    }
  });
}

std::function<bool()> interrupt_check() {
  using Clock = std::chrono::steady_clock;
  return [due = Clock::now() + kInterruptInterval]() mutable {
    if (Clock::now() < due) return false;
    const HeldGil gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    due = Clock::now() + kInterruptInterval;
    return false;
  };
}

}  // namespace rowsort::python
