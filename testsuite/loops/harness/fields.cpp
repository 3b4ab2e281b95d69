// Printing, reading and shrinking a scenario, all from one list of its fields.
#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "testsuite/loops/harness/scenario.hpp"

namespace pentad::test {
namespace {

using names = std::vector<std::string_view>;

/// A field of any integer or enumeration type.
struct field {
    std::string name;
    void* address;
    index_t (*get)(const void*);
    void (*set)(void*, index_t);
    names values;  // empty for a number

    template <class T>
    field(std::string label, T& member, names enumerators = {})
        : name(std::move(label)),
          address(&member),
          get([](const void* at) { return static_cast<index_t>(*static_cast<const T*>(at)); }),
          set([](void* at, index_t value) { *static_cast<T*>(at) = static_cast<T>(value); }),
          values(std::move(enumerators)) {}

    index_t value() const { return get(address); }

    std::string text() const {
        const auto index = static_cast<std::size_t>(value());
        return name + "=" + (values.empty() ? std::to_string(value()) : std::string(values.at(index)));
    }
};

class field_list : public std::vector<field> {
public:
    template <class T>
    void add(const std::string& name, T& member, std::initializer_list<const char*> enumerators = {}) {
        emplace_back(name, member, names(enumerators.begin(), enumerators.end()));
    }

    void add(const std::string& operand, layout& how) {
        add(operand + ".row_major", how.row_major);
        add(operand + ".pad", how.pad);
        add(operand + ".step", how.step);
        add(operand + ".line_step", how.line_step);
        add(operand + ".at_start", how.at_start);
        add(operand + ".shift", how.shift);
        add(operand + ".fenced", how.fenced);
    }

    void add(blocksizes& blocks) {
        add("mc", blocks.mc);
        add("kc", blocks.kc);
        add("nc", blocks.nc);
    }

    void add_choices(path& route, split& sharing, a_access& a) {
        add("route", route,
            {"automatic", "scale", "tiny", "direct", "stream", "dot", "thin", "packed", "triangular",
             "vector"});
        add("split", sharing, {"automatic", "blocks", "shared_b", "depth"});
        add("a_access", a, {"automatic", "in_place", "copied_in_first_tile", "copied"});
    }
};

void add_problem(field_list& list, scenario& s) {
    const auto scalars = {"one", "zero", "minus_one", "real", "imaginary", "general"};
    list.add("op", s.op, {"gemm", "symm", "hemm", "gemmt", "syrk", "herk", "her2k", "trmm", "trsm"});
    list.add("m", s.m);
    list.add("n", s.n);
    list.add("k", s.k);
    list.add("upper", s.upper);
    list.add("on_right", s.on_right);
    list.add("unit_diagonal", s.unit_diagonal);
    list.add("conj_a", s.conj_a);
    list.add("conj_b", s.conj_b);
    list.add("alpha", s.alpha, scalars);
    list.add("beta", s.beta, scalars);
    list.add("a", s.a);
    list.add("b", s.b);
    list.add("c", s.c);
    list.add("data", s.data, {"random", "non_finite", "infinite", "subnormal", "zeros", "extreme"});
    list.add("seed", s.seed);
}

void add_inference(field_list& list, scenario& s) {
    const auto sides = {"neither", "left", "right"};
    list.add("unsigned_a", s.unsigned_a);
    list.add("unsigned_b", s.unsigned_b);
    list.add("a_zero", s.a_zero);
    list.add("b_zero", s.b_zero);
    list.add("row_bias", s.row_bias);
    list.add("col_bias", s.col_bias);
    list.add("clamps", s.clamps);
    list.add("function", s.function, {"none", "relu", "gelu"});
    list.add("on_tile", s.on_tile);
    list.add("prepacked", s.prepacked, sides);
    list.add("batch", s.batch, {"none", "strided", "pointers"});
    list.add("count", s.count);
    list.add("shared", s.shared, sides);
}

void add_circumstances(field_list& list, scenario& s) {
    list.add(s.blocks);
    list.add("l1", s.caches.l1);
    list.add("l2", s.caches.l2);
    list.add("l3", s.caches.l3);
    list.add("portable", s.portable);
    list.add("order_thresholds", s.order_thresholds);
    list.add("speed_thresholds", s.speed_thresholds);
    list.add_choices(s.forced.route, s.forced.sharing, s.forced.a);
    list.add("copy_b", s.forced.copy_b);
    list.add("transpose", s.forced.transpose);
    list.add("all_threads", s.forced.all_threads);
    list.add("no_dot", s.forced.no_dot);
    list.add("plain_kc", s.forced.plain_kc);
    list.add("threads", s.threads);
    list.add("l3_groups", s.l3_groups);
    list.add("workers", s.workers, {"pool", "helpers", "together"});
    list.add("memory", s.supply, {"plenty", "none", "first_only", "alternate"});
    list.add("rounding", s.mode, {"nearest", "up", "down", "to_zero"});
    list.add("foreign_plan", s.foreign_plan);
    list.add("against_blis", s.against_blis);
    list.add("records_hints", s.records_hints);
}

/// The element type comes first.
field_list fields_of(scenario& s) {
    field_list list;
    list.add("type", s.type, {"s", "d", "c", "z", "bf16", "i8", "f16"});
    add_problem(list, s);
    add_inference(list, s);
    add_circumstances(list, s);
    return list;
}

std::vector<index_t> default_values() {
    scenario plain;
    std::vector<index_t> values;
    for (const field& f : fields_of(plain)) values.push_back(f.value());
    return values;
}

}  // namespace

std::string text_of(const scenario& s) {
    scenario copy = s;
    const field_list fields = fields_of(copy);
    const std::vector<index_t> defaults = default_values();
    std::string text = fields[0].text();
    if (s.row != nullptr) text += std::string(" row=") + s.row;
    if (s.kernel != nullptr) text += std::string(" kernel=") + s.kernel;
    for (std::size_t i = 1; i < fields.size(); ++i)
        if (fields[i].value() != defaults[i]) text += " " + fields[i].text();
    return text;
}

std::string text_of(const detail::plan& how) {
    detail::plan p = how;
    field_list list;
    list.add_choices(p.route, p.sharing, p.a);
    list.add("transpose", p.transpose);
    list.add(p.blocks);
    list.add("k_run", p.k_run);
    list.add("copy_b", p.copy_b);
    list.add("prefetch_a", p.prefetch_a);
    list.add("stage_c", p.stage_c);
    list.add("threads", p.threads);
    list.add("task_m", p.task_m);
    list.add("task_n", p.task_n);
    list.add("task_k", p.task_k);
    list.add("teams", p.teams);
    std::string text = p.by != nullptr ? p.by->name : "none";
    for (const field& f : list) text += " " + f.text();
    return text;
}

scenario scenario_from(std::span<const char* const> words) {
    scenario s;
    const field_list fields = fields_of(s);
    for (const std::string_view word : words) {
        const std::string_view name = word.substr(0, word.find('='));
        const char* value = word.data() + std::min(name.size() + 1, word.size());
        const auto found =
            std::find_if(fields.begin(), fields.end(), [&](const field& f) { return f.name == name; });
        if (name == "row") {
            s.row = value;
        } else if (name == "kernel") {
            s.kernel = value;
        } else if (found == fields.end()) {
            throw std::invalid_argument("a case has no field " + std::string(name));
        } else {
            const auto named = std::find(found->values.begin(), found->values.end(), value);
            found->set(found->address,
                       named != found->values.end() ? named - found->values.begin() : std::stoll(value));
        }
    }
    return s;
}

std::vector<scenario> simplifications(const scenario& s) {
    scenario changed = s;
    const field_list fields = fields_of(changed);
    const std::vector<index_t> defaults = default_values();
    std::vector<scenario> result;
    for (std::size_t i = 1; i < fields.size(); ++i) {
        const field& f = fields[i];
        const index_t value = f.value();
        if (value == defaults[i]) continue;
        std::vector<index_t> simpler = {defaults[i]};
        if (f.values.empty() && f.name != "seed" && !f.name.ends_with("thresholds") && value > 2)
            simpler.insert(simpler.end(), {(value + 1) / 2, value - (value + 7) / 8});
        if (f.name.size() == 1 && value > 8) simpler.push_back(value - 1);
        for (const index_t candidate : simpler) {
            f.set(f.address, candidate);
            result.push_back(changed);
        }
        f.set(f.address, value);
    }
    return result;
}

}  // namespace pentad::test
