#include "keys/key.h"

#include <fmt/format.h>

#include "base/text.h"
#include "keys/syntax/key_syntax.h"
#include "keys/types.h"

namespace rowsort::keys {

std::string label(const ColumnKey& key) {
  return key.name.empty() ? fmt::format("column {}", key.column + 1) : in_quotes(key.name);
}

std::string spelling(const ColumnKey& key, std::string_view type) {
  constexpr std::size_t kLongestShown = 200;
  std::string text = std::to_string(key.column + 1);
  if (!key.name.empty() && key.name.size() <= kLongestShown) {
    text = needs_quotes(key.name) ? quote_name(key.name) : key.name;
  }
  return shell_word(type.empty() ? text : fmt::format("{}:{}", text, type));
}

std::string use_or_confirm(const ColumnKey& key, std::string_view other, std::string_view reason,
                           std::string_view present) {
  return fmt::format("Use {} {}, or {} to confirm.", spelling(key, other), reason,
                     spelling(key, present));
}

bool reads_untrimmed(const ColumnKey& key) {
  const Type* type = find_type(key.type.name);
  return type != nullptr && type->raw;
}

const TypeSpec& spec_of(const ColumnKey& key, const CellRules& rules,
                        const ResolvedType& resolved) {
  return key.type.name.empty() && resolved.type == rules.collate.name ? rules.collate : key.type;
}

std::string type_spelling(std::string_view name, std::string_view argument) {
  return argument.empty() ? std::string(name) : fmt::format("{}({})", name, argument);
}

}  // namespace rowsort::keys
