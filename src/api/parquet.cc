#include "api/parquet.h"

#include <algorithm>

#include "api/request.h"
#include "base/fail.h"
#include "format/output_name.h"
#include "io/access.h"

namespace rowsort::api {

bool are_parquet(std::span<const Source> sources, const io::Inputs& inputs,
                 const Options& options) {
  const auto first =
      std::ranges::find_if(inputs, [](const auto& input) { return input->encoding().is_binary(); });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const io::Input& input = *inputs[i];
    if (input.size() == 0 && format::has_parquet_extension(io::Access::name(sources[i]))) {
      fail(kInput, "{}: it is empty, so it is no Parquet file. Its writing may have failed.",
           input.name());
    }
    if (first != inputs.end() && input.size() > 0 && !input.encoding().is_binary()) {
      fail(kInput,
           "{}: it is text, but {} is Parquet, and rowsort converts neither. Sort them apart.",
           input.name(), (*first)->name());
    }
  }
  if (first == inputs.end()) return false;
  if (const std::string_view option = option_for_text(options); !option.empty()) {
    fail(kUsage, "{}: it is Parquet, and --{} applies only to text.", (*first)->name(), option);
  }
  return true;
}

}  // namespace rowsort::api
