#include "table/file_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "keys/encode/batch.h"
#include "table/planner.h"

namespace rowsort::table {
namespace {

// Every key becomes an operand, so a row's key is its file's alone.
keys::KeyPlan plan_of_files(keys::KeyPlan plan) {
  plan.operands = plan.keys.size();
  plan.sort_keys = plan.group_keys = plan.unique_keys = 0;
  plan.noted_keys.clear();
  plan.window.reset();
  plan.file_leads = true;
  return plan;
}

// Whether a C1 control character, which takes two bytes, starts there.
bool starts_c1(std::string_view text, std::size_t at) {
  return at < text.size() - 1 && text[at] == '\xC2' &&
         static_cast<unsigned char>(text[at + 1]) < 0xA0;
}

void ignore_room(std::uint64_t /*bytes*/) {}

}  // namespace

std::string part_stem(std::uint64_t number) { return fmt::format("part-{:05}", number); }

std::string file_stem(std::string_view cell) {
  std::string stem;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const auto byte = static_cast<unsigned char>(cell[at]);
    const bool is_control =
        byte < 0x20 || byte == 0x7F || starts_c1(cell, at) || starts_c1(cell, at - 1);
    const bool is_bad_start = at == 0 && (byte == '.' || byte == '_' || byte == '-');
    if (is_control || is_bad_start || byte == '%' || byte == '/') {
      stem += fmt::format("%{:02X}", byte);
    } else {
      stem += cell[at];
    }
  }
  return stem;
}

FileNamer::FileNamer(const TableWriter::Contents& table)
    : layout_(table.layout),
      has_marks_(selection_for(table.request, table.layout).marks_sources),
      plan_(plan_of_files(table.key)),
      tuning_(tune(table.request.budget, {.keys = plan_.keys.size()})) {}

void FileNamer::open(std::string_view rows, const TextSource& source) {
  Bytes held;
  held.append(rows);
  source_ = source.holding(std::move(held));
  source_->format = payload_format(source, layout_);
  reader_ = &source_->reader(cache_);
  reader_->open(0, rows.size());
  reader_->read(ignore_room);
}

void FileNamer::open(std::string_view payload) {
  if (!has_marks_) return open(payload, layout_.sources.front());
  const auto mark = load<ops::SourceMark>(payload.data());
  open(payload.substr(sizeof mark), layout_.sources[mark.source]);
}

// Fails if rows run together, as one that ends with CR does with a blank one that follows it.
bool FileNamer::find_all_keys(const sorting::SortedRows& rows) {
  keys_.bytes.clear();
  keys_.bounds.assign(1, 0);
  for (open(rows.bytes); reader_->rows().size > 0; reader_->read(ignore_room)) {
    for (std::size_t i = 0; i < reader_->rows().size; ++i) {
      keys_.bytes.append(reader_->rows().key(i));
      keys_.bounds.push_back(static_cast<std::uint32_t>(keys_.bytes.size()));
    }
  }
  return keys_.bounds.size() == rows.size + 1;
}

void FileNamer::find_keys(const sorting::SortedRows& rows,
                          const std::function<void(std::string_view key)>& use) {
  const bool has_all = !has_marks_ && find_all_keys(rows);
  for (std::size_t i = 0; i < rows.size; ++i) {
    if (!has_all) open(rows.row(i));
    use(has_all
            ? std::string_view(&keys_.bytes[keys_.bounds[i]], keys_.bounds[i + 1] - keys_.bounds[i])
            : reader_->rows().key(0));
  }
}

std::string FileNamer::stem_of(std::string_view payload) {
  open(payload);
  const std::size_t key = plan_.file_key().value();
  const bool is_missing = reader_->rows().key(0)[0] == keys::missing_byte(plan_.keys[key]);
  const std::string cell = reader_->explain_first_row()[key].cell;
  return is_missing || cell.empty() ? std::string(kMissingStem) : file_stem(cell);
}

}  // namespace rowsort::table
