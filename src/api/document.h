// A document with several tables, which are worked on one by one and reported as one.
#pragma once

#include <functional>

#include "api/opened_table.h"
#include "plan/table.h"

namespace rowsort::api {

using TableWork = std::function<Report(plan::Table&)>;

Report with_each_table(OpenedTable& opened, const format::Hints& hints, const TableWork& work);

}  // namespace rowsort::api
