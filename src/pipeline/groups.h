// Which of the leading keys make a group, and which make rows tie.
#pragma once

#include "pipeline/request.h"

namespace rowsort::pipeline {

// Notes both in a plan that has its keys. Throws if --per or --ties-on names none of them.
void plan_groups(const Request& request, keys::KeyPlan& plan);

}  // namespace rowsort::pipeline
