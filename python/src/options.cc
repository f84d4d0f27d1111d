// Keyword arguments go through the command's option table, so the two cannot drift apart.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "bindings.h"
#include "cli/option_table.h"

namespace rowsort::python {
namespace {

// Python has functions and parameters for these, or no use.
constexpr auto kCommandOnly =
    std::to_array<std::string_view>({"output", "in-place", "each", "check", "explain", "help",
                                     "help-all", "gnu", "version", "stable", "merge"});

std::string keyword_of(const cli::OptionSpec& option) {
  std::string keyword(option.name == "key" ? "keys" : option.name);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

const cli::OptionSpec& option_called(std::string_view keyword) {
  for (const cli::OptionSpec* option : cli::all_options()) {
    if (keyword_of(*option) == keyword && std::ranges::count(kCommandOnly, option->name) == 0) {
      return *option;
    }
  }
  throw nb::type_error(fmt::format("unexpected keyword argument '{}'", keyword).c_str());
}

[[noreturn]] void refuse_type(const cli::OptionSpec& option, nb::handle value) {
  const std::string message =
      fmt::format("{} cannot be of type {}", keyword_of(option), nb::inst_name(value).c_str());
  throw nb::type_error(message.c_str());
}

// The value as it would be typed on the command line.
std::string argument_of(const cli::OptionSpec& option, nb::handle value) {
  if (option.takes == cli::Takes::kDirectory) {
    return to_bytes(nb::module_::import_("rowsort._streams").attr("encode_path")(value));
  }
  if (nb::isinstance<nb::str>(value)) return to_bytes(value);
  if ((option.name == "since" || option.name == "until") && nb::hasattr(value, "isoformat")) {
    return to_bytes(value.attr("isoformat")());
  }
  if (option.name == "zone" &&
      nb::isinstance(value, nb::module_::import_("datetime").attr("tzinfo")))
    return to_bytes(nb::str(value));
  if (PyIndex_Check(value.ptr()) == 0 || nb::isinstance<nb::bool_>(value)) {
    refuse_type(option, value);
  }
  return to_bytes(nb::str(value));
}

void apply_option(const cli::OptionSpec& option, nb::handle value, cli::CommandLine& line) {
  const bool may_repeat = option.name == "key" || option.name == "let" ||
                          option.name == "missing" || option.name == "zone";
  if (!option.needs_value() && nb::isinstance<nb::bool_>(value)) {
    if (nb::cast<bool>(value)) option.apply(line, {option.name, option.implied});
  } else if (option.takes == cli::Takes::kNothing) {
    refuse_type(option, value);
  } else if (may_repeat && !nb::isinstance<nb::str>(value) && !nb::isinstance<nb::bytes>(value) &&
             PySequence_Check(value.ptr()) != 0) {
    for (const nb::handle item : value)
      option.apply(line, {option.name, argument_of(option, item)});
  } else {
    option.apply(line, {option.name, argument_of(option, value)});
  }
}

}  // namespace

Options to_options(const nb::dict& keywords) {
  cli::CommandLine line;
  for (const auto& [keyword, value] : keywords) {
    const cli::OptionSpec& option = option_called(to_bytes(keyword));
    if (!value.is_none()) apply_option(option, value, line);
  }
  cli::validate(line);
  line.options.cancelled = interrupt_check();
  return line.options;
}

}  // namespace rowsort::python
