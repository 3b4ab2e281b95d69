#include "frame/loops/serial.hpp"

#include "frame/loops/direct_loops.hpp"
#include "frame/loops/five_loops.hpp"
#include "frame/loops/scale.hpp"
#include "frame/loops/stream_loops.hpp"
#include "frame/loops/thin_loops.hpp"

namespace pentad::detail {
namespace {

template <class Loops, class Sum>
void compute_with(const job<Sum>& work, arena& memory, const region_source<Sum>* source) {
    Loops loops(work, memory);
    strided<Sum> stage{nullptr, 1, 0};
    if (work.how.stage_c) {
        stage.cs = padded_stride<Sum>(work.how.task_m);
        stage.data = memory.take<Sum>(stage.cs * work.how.task_n);
    }
    if (source == nullptr) return;

    for (region<Sum> task; source->next(source->state, task);) {
        if (work.how.stage_c) {
            if (work.beta != Sum{}) copy_updated(work, stage, task.c, task.rows, task.cols);
            loops.run({task.rows, task.cols, task.depth, stage});
            loops.flush();
            if (work.c.data != nullptr) copy_updated(work, task.c, stage, task.rows, task.cols);
        } else {
            loops.run(task);
            if (!source->one_task) loops.flush();
        }
    }
    loops.flush();
}

}  // namespace

template <class Sum>
void compute_regions(const job<Sum>& work, arena& memory, const region_source<Sum>* source) noexcept {
    if (work.how.route == path::scale) {
        compute_with<scale_loops<Sum>>(work, memory, source);
    } else if (work.how.route == path::packed) {
        compute_with<five_loops<Sum>>(work, memory, source);
    } else if (work.how.route == path::thin) {
        compute_with<thin_loops<Sum>>(work, memory, source);
    } else if (work.how.route == path::stream) {
        compute_with<stream_loops<Sum>>(work, memory, source);
    } else {
        compute_with<direct_loops<Sum>>(work, memory, source);
    }
}

#define PENTAD_INSTANTIATE(Sum) \
    template void compute_regions(const job<Sum>&, arena&, const region_source<Sum>*) noexcept;
PENTAD_FOR_EACH_SUM_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
