// The rows above and below those of unlike inputs: one header, their units, and their footers.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "format/format.h"

namespace rowsort::format {

// `heads` has one for each input, with its Rewriting. Gives `table`, which has its names, the edits
// that make its top of the first input's. Throws if a top or a footer cannot be rewritten.
void unite_margins(const Margins& margins, const Hints& hints, std::span<const Head* const> heads,
                   Head& table);

// Of the first title of a later input that the first input lacks, since it is left out.
std::optional<std::string> warn_of_lost_title(const Margins& margins, const Hints& hints);

// See Format::open_output().
std::unique_ptr<TableOutput> open_table_output(const Head& table, io::Output& output);

}  // namespace rowsort::format
