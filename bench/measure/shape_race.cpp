#include "bench/measure/shape_race.hpp"

#include <cstring>

#include "bench/measure/factor_calls.hpp"

namespace pentad::bench {
namespace {

/// The first good result for a shape, where the later entrants' processes can see it.
class first_result {
public:
    explicit first_result(std::size_t bytes) : memory_(sizeof(header) + bytes, MAP_SHARED) {}

    std::string compare(const operands& x, std::size_t row, const char* name) const {
        auto& first = *reinterpret_cast<header*>(memory_.data());
        std::byte* copy = memory_.data() + sizeof(header);
        if (first.name != nullptr && first.row == row) return cross_check(x, copy, first.name);
        first = {row, name};
        std::memcpy(copy, x.c.data(), x.c.bytes());
        return {};
    }

private:
    struct header {
        std::size_t row;
        const char* name;  // it was there before the fork, so every process has it at this address
    };
    pages memory_;
};

/// Some libraries fall back on reference code for a type. A small product shows that soon enough.
bool would_take_seconds(const binder& bind, const shape& call) {
    const operands small(gemm_shape(call.type, "NN", 256, 256, 256), 0);
    const timed_call probe = bind(small);
    if (!probe) return false;
    probe();
    return seconds_per_call(probe) * call.flops() / small.call.flops() > 1;
}

}  // namespace

std::vector<row> rows_for(const std::vector<shape>& shapes) {
    std::vector<row> rows;
    for (const shape& call : shapes) rows.push_back({.label = call.text(), .flops = call.flops()});
    return rows;
}

void race_shapes(table& results, const std::vector<shape>& shapes, const std::vector<entrant>& entrants,
                 const race_options& how, std::size_t offset) {
    std::size_t largest_result = 0;
    for (const shape& call : shapes) {
        require_memory(call, entrants.size());
        largest_result = std::max(largest_result, static_cast<std::size_t>(call.result_bytes()));
    }
    const first_result first(largest_result);

    const auto make_job = [&](const entrant& who, const binder& bind, std::size_t row) -> job {
        shape call = shapes[row];
        call.type = who.type_instead.value_or(call.type);
        if (is_narrow(call.type) && !who.heading.is_rival && would_take_seconds(bind, call)) return {};
        const auto x = std::make_shared<operands>(call, offset);
        job made{.call = bind(*x), .data = x};
        if (!made.call) return {};
        if (call.is_lapack()) return made.fault = verify_factor_call(*x, made.call), made;
        made.fault = verify(*x, made.call, who.finish);
        if (made.fault.empty() && !who.type_instead && !who.finish && entrants.size() > 1)
            made.fault = first.compare(*x, row, who.heading.name.c_str());
        x->make_repeatable();
        return made;
    };
    std::vector<contender> contenders;
    for (const entrant& who : entrants)
        contenders.push_back({who.heading, [&]() -> job_maker {
                                  return [&, bind = who.open()](std::size_t row) {
                                      return make_job(who, bind, row);
                                  };
                              }});
    race(results, contenders, how);
}

}  // namespace pentad::bench
