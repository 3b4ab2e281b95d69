// Checks the hints that the scalar kernels recorded.
#include <map>

#include "frame/plan/schedule.hpp"
#include "testsuite/loops/harness/run.hpp"

namespace pentad::test {
namespace {

/// The first member that differs, or null.
const char* difference(const auxinfo_t& hint, const auxinfo_t& real) {
    if (hint.a_next != real.a_next) return "a_next";
    if (hint.b_next != real.b_next) return "b_next";
    if (hint.c_next != real.c_next) return "c_next";
    if (hint.m_next != real.m_next) return "m_next";
    if (hint.n_next != real.n_next) return "n_next";
    return hint.ldc_next != real.ldc_next ? "ldc_next" : nullptr;
}

index_t pieces(index_t extent, index_t piece) { return piece > 0 ? (extent + piece - 1) / piece : 1; }

}  // namespace

index_t task_count(const scenario& s, const detail::plan& how) {
    if (s.is_triangular()) return pieces(s.m, how.task_m) * 2 * pieces(s.n, how.blocks.kc);
    const index_t m = how.transpose ? s.n : s.m, n = how.transpose ? s.m : s.n;

    // A block of C that passes through a buffer is a task, even on one thread.
    if (how.threads == 1 && !how.stage_c) return 1;
    const index_t down = s.count * pieces(m, how.task_m);
    if (how.sharing == split::blocks) return down * pieces(n, how.task_n);
    const detail::product_extents of = {
        m, n, s.k, how.transpose ? transposed(shape_of(s).c.stored) : shape_of(s).c.stored};
    index_t tasks = how.sharing == split::depth ? detail::depth_schedule(how, of).size() : 0;
    for (int team = 0; how.sharing == split::shared_b && team < how.teams; ++team)
        tasks += detail::team_schedule(how, of, team, false).size();
    return s.count * tasks;
}

std::string check_hints(const scenario& s, const detail::plan& how, std::vector<kernel_call> calls) {
    if (calls.empty() && how.route == path::packed) return "the kernel was never called";
    std::map<std::thread::id, std::vector<kernel_call>> by_thread;
    for (const kernel_call& call : calls) by_thread[call.thread].push_back(call);
    calls.clear();
    for (const auto& [thread, own] : by_thread) calls.insert(calls.end(), own.begin(), own.end());
    index_t task_ends = 0;
    for (std::size_t i = 0; i < calls.size(); ++i) {
        const bool has_next = i + 1 < calls.size() && calls[i + 1].thread == calls[i].thread;
        const char* wrong = has_next ? difference(calls[i].next, calls[i + 1].own) : "the last hint";
        if (wrong == nullptr) continue;
        if (difference(calls[i].next, calls[i].own) != nullptr)
            return "in call " + std::to_string(i) + " of " + std::to_string(calls.size()) + ", " + wrong +
                   " names neither the next call's operands nor its own";
        ++task_ends;
    }
    if (task_ends <= task_count(s, how)) return {};
    return std::to_string(task_ends) + " calls name their own operands, but there are at most " +
           std::to_string(task_count(s, how)) + " tasks";
}

}  // namespace pentad::test
