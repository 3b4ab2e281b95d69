// A team on a program's own threads.
#pragma once

#include "frame/runtime/team.hpp"

namespace pentad::detail {

/// As run_team, however late, often or serially the executor runs the job, and even if it throws.
void run_on_executor(int threads, executor& on, team_work work, void* state) noexcept;

}  // namespace pentad::detail
