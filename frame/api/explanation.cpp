// Puts a plan into words.
#include "frame/api/dispatch.hpp"
#include "frame/providers/directory.hpp"

namespace pentad::detail {
namespace {

std::string details_of(const plan& how) {
    text_line line;
    const auto add = [&](bool holds, std::initializer_list<text_piece> words) {
        if (!holds) return;
        if (!line.view().empty()) line.append({", "});
        line.append(words);
    };
    add(how.transpose, {"computed transposed"});
    add(how.a == a_access::copied, {"A is copied"});
    add(how.a == a_access::copied_in_first_tile, {"A is copied during its first use"});
    add(how.copy_b, {"B is copied"});
    add(how.stage_c, {"C passes through a buffer"});
    add(how.threads > 1,
        {"split by ", name_of(how.sharing), " into tasks of ", how.task_m, " x ", how.task_n});
    return std::string(line.view());
}

}  // namespace

explanation explain_plan(const plan& how, const site& where) {
    return {.provider = std::string(builtin_provider),
            .config = where.tuning->name,
            .kernel = how.kernel_name,
            .mr = how.mr,
            .nr = how.nr,
            .path = name_of(how.route),
            .blocks = how.blocks,
            .threads = how.threads,
            .details = details_of(how)};
}

}  // namespace pentad::detail

std::string pentad::to_string(const explanation& what) {
    if (what.path.empty()) return "provider " + what.provider;
    detail::text_line line = {"provider ", what.provider.c_str(), ", config ", what.config.c_str()};
    line.append(
        {", kernel ", what.kernel.c_str(), " (", what.mr, " x ", what.nr, "), path ", what.path.c_str()});
    line.append({", MC ", what.blocks.mc, " KC ", what.blocks.kc, " NC ", what.blocks.nc});
    line.append({", ", what.threads, what.threads == 1 ? " thread" : " threads"});
    if (!what.details.empty()) line.append({"; ", what.details.c_str()});
    return std::string(line.view());
}
