#include "frame/api/packed.hpp"

#include "frame/api/call_settings.hpp"
#include "frame/api/product_call.hpp"
#include "frame/loops/prepack.hpp"
#include "os/memory.hpp"

namespace pentad::detail {
namespace {

packing_rules rules_for(element_type type, const config& tuning) noexcept {
    const auto& [by, blocks, offers] = tuning.first_permitted(tuning.methods_for(type, type));
    return {tuning.name, by->descriptor != nullptr ? by->descriptor : by, by->name, blocks.kc,
            tuning.portable_bits};
}

text_line described(const packing_rules& rules) {
    return {"config ",
            rules.config_name,
            " (",
            rules.method_name,
            ", KC ",
            rules.kc,
            rules.portable_bits ? ", portable bits)" : ")"};
}

std::shared_ptr<const packed_state> pack_operand(const operand& x, side place, const options& how) {
    check_side(place);
    const char* name = place == side::left ? "a" : "b";
    check_extents(name, x);
    check_address(name, x);
    const config& tuning = *settings_of(how).tuning;
    const auto state = std::make_shared<packed_state>();
    state->place = place;
    state->rules = rules_for(x.type, tuning);
    state->stand_in = {.rows = x.rows, .cols = x.cols, .type = x.type, .was_prepacked = true};
    if (x.empty()) return state;

    // Far more than any machine has, and small enough that padding it cannot overflow.
    if (x.rows * x.cols > index_t{1} << 48U) throw std::bad_alloc();
    const auto turned = [&](const operand& y) { return place == side::left ? y : transposed(y); };
    const prepacker whole(turned(x), tuning.first_permitted(tuning.methods_for(x.type, x.type)), tuning);
    state->bytes = whole.bytes();
    state->storage.reset(static_cast<std::byte*>(operator new(state->bytes, packed_state::alignment)));
    os::prefer_huge_pages(state->storage.get(), state->bytes);
    state->stand_in = turned(whole.pack_into(state->storage.get(), state->layout));
    return state;
}

}  // namespace

void check_packed(const packed_state* a, const packed_state* b, const config& tuning) {
    if (a == nullptr && b == nullptr) return;
    if (a != nullptr && b != nullptr)
        fail(errc::invalid_argument, {"a and b are both packed, but only one may be"});
    const packed_state& x = a != nullptr ? *a : *b;
    const char* name = a != nullptr ? "a" : "b";
    if ((x.place == side::left) != (a != nullptr)) {
        fail(errc::invalid_argument, {name, " needs ", a != nullptr ? "pack_left" : "pack_right",
                                      ", but was packed for the other side"});
    }
    const packing_rules in_use = rules_for(x.stand_in.type, tuning);
    if (x.rules.identity != in_use.identity || x.rules.kc != in_use.kc ||
        x.rules.portable_bits != in_use.portable_bits) {
        fail(errc::wrong_config, {name, " was packed for ", described(x.rules).view(), " but the call uses ",
                                  described(in_use).view()});
    }
}

template <class T>
std::shared_ptr<const packed_state> pack(const input<T>& x, side place, const options& how) {
    return reporting_to(how.status,
                        [&] { return pack_operand(operand_of(x.view, x.is_unsigned), place, how); });
}

#define PENTAD_INSTANTIATE(T) \
    template std::shared_ptr<const packed_state> pack(const input<T>&, side, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)
PENTAD_INSTANTIATE(bfloat16)
PENTAD_INSTANTIATE(float16)
PENTAD_INSTANTIATE(int8)

}  // namespace pentad::detail
