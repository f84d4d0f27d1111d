#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/crew.h"
#include "engine/records.h"

namespace rowsort::engine {

// What one thread of a pass does with the rows that it reads. Each call for a set of rows gets the
// same KeyedRows.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  // In parallel. The rows may come from a wrong guess at a row's start, so it changes nothing that
  // is shared; accept() is then not called for them.
  virtual void prepare(const KeyedRows& /*rows*/) {}
  // One thread at a time, in input order. It should be brief.
  virtual void accept(const KeyedRows& /*rows*/) {}
  // In parallel again.
  virtual void finish(const KeyedRows& /*rows*/) {}
  // In accept()'s order, before a long row takes this much more memory.
  virtual void make_room(std::uint64_t /*bytes*/) {}
};

using StageFactory = std::function<std::unique_ptr<Stage>(Crew& crew)>;

}  // namespace rowsort::engine
