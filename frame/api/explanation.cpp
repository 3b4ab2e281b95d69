// Puts a plan into words.
#include "config/config_text.hpp"
#include "frame/api/serve.hpp"
#include "frame/providers/directory.hpp"
#include "kernels/vector_kernels.hpp"

namespace pentad::detail {
namespace {

std::string details_of(const problem& p, const plan& how, const config& tuning) {
    text_line line;
    const auto add = [&](bool holds, std::initializer_list<text_piece> words) {
        if (!holds) return;
        if (!line.view().empty()) line.append({", "});
        line.append(words);
    };
    if (how.route == path::vector) return std::string("the kernels of level 2 in ") + tuning.vectors->name;
    add(how.route == path::halves, {"the triangle is halved; between its halves"});
    add(true, {"method ", how.by->name, " sums ", order_text(how.by->order)});
    add(how.strassen_levels > 0, {"Strassen's algorithm to level ", index_t{how.strassen_levels}});
    add(multiplies_less(how) && p.sum.parts == 2, {"three real products for a complex one"});
    add(how.transpose && how.route != path::triangular, {"computed transposed"});
    add(how.a == a_access::copied, {"A is copied"});
    add(how.a == a_access::copied_in_first_tile, {"A is copied during its first use"});
    add(how.copy_b, {"B is copied"});
    add(how.stage_c, {"C passes through a buffer"});
    add(how.threads > 1,
        {"split by ", name_of(how.sharing), " into tasks of ", how.task_m, " x ", how.task_n});
    return std::string(line.view());
}

}  // namespace

explanation explanation_of(const problem& p, const call_settings& settings) {
    if (const provider* outside = provider_for(p, settings)) return {.provider = outside->name};
    const plan how = kept_plan(p, settings).how;
    return {.provider = std::string(builtin_provider),
            .config = settings.tuning->name,
            .kernel = how.by->name,
            .mr = how.by->mr,
            .nr = how.by->nr,
            .path = name_of(how.route),
            .blocks = how.blocks,
            .threads = how.threads,
            .details = details_of(p, how, *settings.tuning)};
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
