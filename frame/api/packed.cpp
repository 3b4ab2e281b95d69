#include "frame/api/dispatch.hpp"
#include "frame/api/instantiate.hpp"
#include "frame/api/packed_state.hpp"

namespace pentad::detail {
namespace {

text_line described(const packing_rules& rules) {
    return {"config ",
            rules.config_name,
            " (",
            rules.kernel_name,
            ", KC ",
            rules.kc,
            rules.portable_bits ? ", portable bits)" : ")"};
}

}  // namespace

void check_packed(const packed_state& x, side place, const packing_rules& in_use) {
    const char* name = place == side::left ? "a" : "b";
    if (x.place != place) {
        fail(errc::invalid_argument, {name, " needs ", place == side::left ? "pack_left" : "pack_right",
                                      ", but was packed for the other side"});
    }
    if (x.rules.kernel != in_use.kernel || x.rules.kc != in_use.kc ||
        x.rules.portable_bits != in_use.portable_bits) {
        fail(errc::wrong_config, {name, " was packed for ", described(x.rules).view(), " but the call uses ",
                                  described(in_use).view()});
    }
}

template <class T>
std::shared_ptr<const packed_state> pack(const input<T>& x, side place, const options& how) {
    return reporting_to(how.status, [&]() -> std::shared_ptr<const packed_state> {
        const footprint source(place == side::left ? "a" : "b", x.view);
        check_extents(source);
        check_address(source);
        const config& tuning = *site_of(how).tuning;
        const auto state = std::make_shared<packed_panels<T>>();
        state->place = place;
        state->rules = packing_rules_of<T>(tuning);
        if (source.empty()) return state;

        const matrix_view<const T> along_k = place == side::left ? x.view : transposed(x.view);
        // Far more than any machine has, and small enough that padding it cannot overflow.
        if (along_k.rows * along_k.cols > index_t{1} << 48U) throw std::bad_alloc();
        const std::size_t bytes = prepacked_bytes<T>(along_k.rows, along_k.cols, tuning);
        state->storage.reset(static_cast<std::byte*>(operator new(bytes, packed_state::alignment)));
        state->panels = prepack<T>(state->storage.get(), strides_of(along_k), along_k.rows, along_k.cols,
                                   x.is_unsigned, tuning);
        return state;
    });
}

#define PENTAD_INSTANTIATE(T) \
    template std::shared_ptr<const packed_state> pack(const input<T>&, side, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)
PENTAD_INSTANTIATE(bfloat16)
PENTAD_INSTANTIATE(int8)

}  // namespace pentad::detail
