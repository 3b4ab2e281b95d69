#include "testsuite/factor/trial.hpp"

#include "config/cpu.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/twins.hpp"

namespace pentad::test {

void for_many_circumstances(int count, random_source& random,
                            const std::function<void(circumstances)>& body) {
    std::vector<const detail::vector_set*> sets;
    for (const detail::vector_set* kernels : detail::vector_catalog())
        if (detail::is_runnable(kernels->needs)) sets.push_back(kernels);
    if (!is_quick() && vector_twin() != nullptr && detail::is_runnable(vector_twin()->needs))
        sets.push_back(vector_twin());

    const int affordable = std::max(static_cast<int>(count * effort()), 2);
    for (int turn = 0; turn < affordable && !testing::Test::HasFailure(); ++turn) {
        circumstances how = {detail::automatic_config()};
        how.tuning.vectors = sets[turn % sets.size()];
        how.place = {
            .pad = random.between(0, 3), .at_start = random.one_in(2), .shift = random.between(0, 1)};
        if (detail::thresholds& t = how.tuning.planner; !random.one_in(4)) {
            t.undivided_order = random.between(0, 30);
            t.narrowest_panel = random.between(1, 20), t.widest_panel = random.between(1, 70);
            t.panel_share = random.between(1, 8), t.qr_panel_share = random.between(1, 16);
            t.narrowest_qr_panel = random.between(1, 20);
            t.lu_leaf_cols = random.between(1, detail::widest_lu_panel),
            t.qr_leaf_cols = random.between(1, 9);
            t.unblocked_qr_bytes = random.between(0, 4000);
        }
        SCOPED_TRACE(testing::Message() << "turn " << turn << " on " << how.tuning.vectors->name);
        body(how);
    }
}

}  // namespace pentad::test
