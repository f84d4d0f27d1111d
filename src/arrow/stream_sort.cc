#include "arrow/stream_sort.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "arrow/column_reader.h"
#include "arrow/frame_calls.h"
#include "base/fail.h"

namespace rowsort::arrow {
namespace {

// These are outside the budget, as the libraries that read and write the batches are.
constexpr std::uint64_t kUncountedBatchBytes = 24 * kMiB;
constexpr std::uint64_t kUncountedDictionaryBytes = 16 * kMiB;

constexpr BatchSize kUsualBatch{64 * 1024, 8 * kMiB};
// With one more row, that keeps offsets within 32 bits.
constexpr std::uint64_t kMaxBatchBytes = 1536 * kMiB;

const ArrowSchema& field_at(const ArrowSchema& schema, std::span<const std::size_t> path) {
  const ArrowSchema* field = &schema;
  for (const std::size_t child : path) field = field->children[child];
  return *field;
}

std::vector<std::size_t> places_of(std::span<const PackedColumn> cells) {
  std::vector<std::size_t> places;
  places.reserve(cells.size());
  for (const PackedColumn& cell : cells) places.push_back(cell.place);
  std::ranges::sort(places);
  return places;
}

}  // namespace

StreamSort::StreamSort(pipeline::Request request, const Options& options, ArrowSchema& schema,
                       StreamSetup setup)
    : request_(std::move(request)),
      callbacks_{.progress = options.progress, .cancelled = options.cancelled},
      schema_(schema),
      setup_(std::move(setup)),
      plan_(request_, frame()),
      limits_(tune(request_.budget)),
      dictionaries_(kUncountedDictionaryBytes + limits_.memory / 16),
      rows_(limits_.memory / 3, request_.budget.temp_dir) {
  choose_cells();
  choose_batch_size();
  // A key that is read as text may need another scan, or a row's number for a warning.
  table_.is_scanned_once = setup_.will_sort && !request_.selection.limit &&
                           std::ranges::all_of(plan_.columns, &KeyColumn::is_typed);
  // Categories are ranked once all are known.
  takes_parts_ =
      table_.is_scanned_once && std::ranges::none_of(plan_.columns, [](const KeyColumn& key) {
        return key.column.type.is_ordered;
      });
  const std::vector<std::size_t> read = read_columns();
  std::vector<PackedColumn> arriving = cells_;
  for (PackedColumn& cell : arriving) {
    cell.place = std::ranges::lower_bound(read, cell.place) - read.begin();
  }
  packer_.emplace(arriving, dictionaries_);
  if (request_.keys.empty() && !plan_.key.shuffle_seed && !unordered_.empty()) {
    warnings_.push_back(fmt::format(
        "{}: with no key all the columns are keys, but {} cannot be. Name the keys with -k.",
        plan_.name, fmt::join(unordered_, ", ")));
  }
}

// With no key, each field of a struct stands in its place.
Frame StreamSort::frame() {
  const auto columns = std::make_shared<std::vector<Column>>(columns_of(*schema_, true));
  Frame frame{.name = setup_.name,
              .names = {},
              .width = static_cast<std::size_t>(schema_->n_children),
              .column = [columns](std::size_t position) { return (*columns)[position]; },
              .order = setup_.order};
  std::vector<std::size_t> keys;
  for (const Column& column : *columns) {
    if (column.type.kind != Kind::kUnsupported) {
      keys.push_back(frame.names.size());
    } else if (field_at(*schema_, column.path).format != std::string_view("+s")) {
      unordered_.push_back(in_quotes(column.name));
    }
    frame.names.push_back(column.name);
  }
  std::ranges::sort(keys, {}, [&](std::size_t key) -> const auto& { return (*columns)[key].path; });
  frame.default_keys = std::move(keys);
  return frame;
}

void StreamSort::choose_cells() {
  std::vector<bool> has_key(plan_.names.size());
  for (const KeyColumn& key : plan_.columns) {
    if (!key.is_computed) has_key[key.column.path[0]] = true;
  }
  const auto add_those = [&](bool with_key) {
    for (std::size_t place = 0; place < has_key.size(); ++place) {
      if (has_key[place] == with_key) cells_.push_back({schema_->children[place], place});
    }
  };
  add_those(true);
  const std::size_t keys = cells_.size();
  if (setup_.will_sort || request_.selection.compares_rows || keys == 0) add_those(false);
  table_.key_cells = std::span(cells_).first(keys);
}

// The packed rows have a third of the memory, and leave it to the batches unless a limit may need
// them again.
void StreamSort::choose_batch_size() {
  batch_size_ = kUsualBatch;
  if (setup_.batch_rows == 0) return;
  const std::uint64_t each = limits_.memory * (request_.selection.limit ? 2 : 5) / 16;
  batch_size_ = {setup_.batch_rows, std::min(kUncountedBatchBytes + each, kMaxBatchBytes)};
}

std::vector<std::size_t> StreamSort::read_columns() const { return places_of(cells_); }
std::vector<std::size_t> StreamSort::key_columns() const { return places_of(table_.key_cells); }

void StreamSort::start_input(const std::string& name) {
  inputs_.push_back({printable(name), rows_.end()});
}

void StreamSort::add(ArrowArray& batch) {
  if (!packer_ || inputs_.empty() || batch.n_children != std::ssize(cells_)) {
    fail(kInput, "{}: a batch does not have the columns of its schema", plan_.name);
  }
  for (packer_->open(batch); !packer_->is_done();) {
    const std::string_view packed = pack_more();
    if (packed.empty()) {
      fail(kLimit,
           "{}, row {}: it takes more than {}, which is the limit: an eighth of the "
           "memory, up to {}",
           inputs_.back().name, rows_.end().row - inputs_.back().first.row,
           byte_size(limits_.row_limit), byte_size(kMaxRowBytes));
    }
    if (takes_parts_ && rows_.end().offset > 0 && rows_.would_overflow(packed.size()))
      pass_on_part();
    rows_.append(packed);
  }
}

std::string_view StreamSort::pack_more() {
  try {
    return packer_->pack_more(limits_.row_limit);
  } catch (const Error& error) {
    if (error.kind() != kInput) throw;
    fail(kInput, "{}: it is damaged: {}.", inputs_.back().name, error.what());
  }
}

void StreamSort::pass_on_part() {
  if (!driver_) {
    // If the size is not known, too many buckets cost less than too few.
    const std::uint64_t least = rows_.end().offset;
    const std::uint64_t bytes =
        setup_.rows > 0 ? std::max(least, setup_.rows * rows_.mean_row_bytes()) : 32 * least;
    takes_parts_ = start_driver(bytes)->start_parts(bytes);
    if (!takes_parts_) return driver_.reset();
  }
  driver_->add_part(list_sources());
  rows_.clear();
  inputs_.erase(inputs_.begin(), inputs_.end() - 1);
  inputs_.back().first.offset = 0;
}

// Of the rows that wait.
std::vector<const pipeline::RowSource*> StreamSort::list_sources() {
  sources_.clear();
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::uint64_t end = (i + 1 < inputs_.size() ? inputs_[i + 1].first : rows_.end()).offset;
    if (end == inputs_[i].first.offset) continue;
    sources_.emplace_back(table_, inputs_[i].name, inputs_[i].first, end);
  }
  std::vector<const pipeline::RowSource*> sources;
  sources.reserve(sources_.size());
  for (const PackedSource& source : sources_) sources.push_back(&source);
  return sources;
}

void StreamSort::end_input() {
  packer_.reset();
  dictionaries_.seal();
  settle_categories();
}

// The order of an ordered dictionary's values is part of the data.
void StreamSort::settle_categories() {
  for (const ArrowSchema* field : dictionaries_.fields()) {
    if ((field->flags & kDictionaryIsOrdered) == 0 || dictionaries_.of(*field)->is_complete)
      continue;
    fail(kLimit,
         "{}: the ordered categories of {} are too many for their indexes or for the memory. "
         "Cast the column to their type, or give more memory.",
         plan_.name, in_quotes(field->name));
  }
  for (std::size_t i = 0; i < plan_.columns.size(); ++i) {
    const Column& column = plan_.columns[i].column;
    if (!column.type.is_ordered) continue;
    const auto shared = dictionaries_.of(field_at(*schema_, column.path));
    if (!shared->has_one_order) plan_.refuse_categories(i);
    if (shared->array == nullptr) continue;
    Column values{.name = {}, .type = column.type, .chunks = {}, .owner = shared};
    values.add_chunk(*shared->array);
    plan_.rank_categories(i, values);
  }
  for (const ArrowSchema* field : dictionaries_.fields()) {
    if ((field->flags & kDictionaryIsOrdered) == 0 || dictionaries_.of(*field)->has_one_order)
      continue;
    warnings_.push_back(fmt::format(
        "{}: the parts of {} order their categories differently, so those are now in the order "
        "that they first came. Give every part the same categories.",
        plan_.name, in_quotes(field->name)));
  }
}

// Equal rows are packed alike. If case is ignored, and the keys are the whole row, those decide.
ops::RowContent StreamSort::row_content() const {
  if (!request_.selection.compares_rows) return nullptr;
  if (!plan_.key.rules.ignore_case || !unordered_.empty()) {
    return [](std::string_view row) { return row; };
  }
  return [this, keys = std::shared_ptr<UnpackedKeys>(),
          content = std::string()](std::string_view row) mutable -> std::string_view {
    if (!keys) keys = std::make_shared<UnpackedKeys>(table_);  // once the dictionaries are whole
    const std::uint32_t begin = 0;
    keys->unpack(row.data(), {&begin, 1});
    content.clear();
    spell_row(keys->columns(), 0, true, content);
    return content;
  };
}

// Null if there are no rows.
pipeline::Driver* StreamSort::start_driver(std::uint64_t table_bytes) {
  if (table_bytes == 0) return nullptr;
  // While batches still come, the packed rows and the dictionaries may grow to their limits.
  const std::uint64_t waiting = packer_ ? limits_.memory / 3 : rows_.resident_bytes();
  const std::uint64_t batches = 2 * left_after(batch_size_.bytes, kUncountedBatchBytes);
  Budget budget = request_.budget;
  budget.spooled += request_.selection.limit ? waiting + batches : std::max(waiting, batches);
  budget.spooled += packer_ ? limits_.memory / 16
                            : left_after(dictionaries_.used_bytes(), kUncountedDictionaryBytes);
  const Workload workload{table_bytes, rows_.mean_row_bytes(),
                          plan_.key.keys.size() + plan_.key.terms.size()};
  return &driver_.emplace(pipeline::RowSet{list_sources(), plan_.key, tune(budget, workload)},
                          request_.selection, monitor_, row_content());
}

Report StreamSort::report(const pipeline::Driver* driver) const {
  Report report = report_on(request_, plan_, driver);
  report.warnings.insert(report.warnings.end(), warnings_.begin(), warnings_.end());
  pipeline::enforce_strict(request_, report);
  return report;
}

Report StreamSort::check() {
  end_input();
  pipeline::Driver* const driver = start_driver(rows_.end().offset);
  if (driver != nullptr) driver->check();
  return report(driver);
}

Report StreamSort::explain() {
  end_input();
  pipeline::Driver* const driver = start_driver(rows_.end().offset);
  if (driver != nullptr) driver->profile();
  return report(driver);
}

Report StreamSort::sort() {
  end_input();
  if (driver_) {
    driver_->add_part(list_sources());
    driver_->finish_parts();
  } else if (pipeline::Driver* const driver = start_driver(rows_.end().offset)) {
    driver->sort();
  }
  Report sorted = report(driver_ ? &*driver_ : nullptr);
  if (!request_.selection.limit) rows_.clear();
  return sorted;
}

std::vector<StoredKey> StreamSort::stored_keys() const {
  std::vector<StoredKey> stored;
  for (std::size_t i = 0; i < plan_.key.sort_keys && plan_.key.rules.missing.empty(); ++i) {
    const keys::ColumnKey& key = plan_.key.keys[i];
    // Readers take NaN for the greatest number, but here it stays beside the nulls.
    const bool has_nan = driver_ && driver_->types().encoded().columns[i].misfits > 0;
    if (!plan_.columns[i].is_typed || (has_nan && key.descending != key.nulls_first)) break;
    stored.push_back({plan_.columns[i].column.path, key.descending, key.nulls_first});
  }
  return stored;
}

std::uint64_t StreamSort::write(const TakeBatch& take) {
  if (!driver_) return 0;
  callbacks_ = {.cancelled = [this] { return is_cancelled_.load(); }};
  monitor_.move_to_this_thread();
  std::vector<PackedColumn> cells = cells_;
  for (PackedColumn& cell : cells) {
    cell.drops_unused = std::ranges::binary_search(setup_.coded_columns, cell.place);
  }
  const std::uint64_t rows = driver_->write(
      *make_batch_writer(cells, dictionaries_, request_.selection, batch_size_, take));
  driver_.reset();
  rows_.clear();
  return rows;
}

}  // namespace rowsort::arrow
