#include "table/dialect.h"

namespace rowsort::table {

std::string delimiter_name(const Dialect& dialect) {
  switch (dialect.delimiter) {
    case '\t':
      return "tab";
    case Dialect::kBlanks:
      return "space";
    case Dialect::kOneColumn:
      return "none";
    default:
      return {dialect.delimiter};
  }
}

std::string quote_name(const Dialect& dialect) {
  return dialect.quote == 0 ? "none" : std::string{dialect.quote};
}

}  // namespace rowsort::table
