// Takes quotes and escapes off cells and puts them on, finds those that are ill formed, and finds
// rows among them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "format/text/dialect.h"
#include "format/text/scanner.h"

namespace rowsort::format {

// A cell's content: a part of `cell` if that will do, or else a copy made at `scratch`, which is
// moved past it. The copy is no longer than the cell.
std::string_view unquote(const Dialect& dialect, std::string_view cell, char*& scratch);

// The reverse: appends a cell with that content, in quotes if it needs or `wants_quotes`. If the
// dialect has no way to write one of its characters, it returns that.
std::optional<char> append_content(const Dialect& dialect, std::string_view content,
                                   bool wants_quotes, Bytes& out);

// Whether a trimmed cell opens with a quote; and if so, has more after its closing one.
bool is_quoted(const Dialect& dialect, std::string_view cell);
bool runs_on(const Dialect& dialect, std::string_view cell);

// Whether a cell has more than blanks after its closing quote, or holds both a tab and a line end.
bool has_ill_formed_quotes(const Dialect& dialect, const RowBatch& batch);

// A backslash escapes inside double quotes, and only there.
Dialect with_spark_escapes(Dialect dialect);

// Whether a cell of that row has more after its closing quote.
bool has_run_on(const Dialect& dialect, const RowBatch& batch, std::size_t row);

// The size of the row that padded `text` starts with, if it has `width` cells and none runs on; or
// 0.
std::size_t regular_row_size(const Dialect& dialect, std::string_view text, std::size_t width,
                             RowBatch& scratch);

// Guesses where the first row starts in padded `text`, after its first byte, with no knowledge of
// what came before. The guess must be confirmed, since a line end may lie inside quotes.
std::uint32_t guess_row_start(const Dialect& dialect, std::string_view text, std::size_t width,
                              RowBatch& scratch);

}  // namespace rowsort::format
