#include "frame/loops/serial.hpp"

#include "frame/loops/direct_loops.hpp"
#include "frame/loops/five_loops.hpp"
#include "frame/loops/scale.hpp"
#include "frame/loops/stream_loops.hpp"

namespace pentad::detail {
namespace {

template <class Loops, class T>
void compute_with(const job<T>& work, arena& memory, const region_source<T>* source) {
    using sum = sum_t<T>;
    Loops loops(work, memory);
    strided<sum> stage{nullptr, 1, 0};
    if (work.how.stage_c) {
        stage.cs = padded_stride<sum>(work.how.task_m);
        stage.data = memory.take<sum>(stage.cs * work.how.task_n);
    }
    if (source == nullptr) return;

    for (region<sum> task; source->next(source->state, task);) {
        if (work.how.stage_c) {
            if (work.beta != sum{}) copy_updated(work, stage, task.c, task.rows, task.cols);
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

template <class T>
void compute_regions(const job<T>& work, arena& memory, const region_source<T>* source) noexcept {
    if (work.how.route == path::scale) {
        compute_with<scale_loops<T>>(work, memory, source);
    } else if (work.how.route == path::packed) {
        compute_with<five_loops<T>>(work, memory, source);
    } else if constexpr (!std::is_same_v<T, int8>) {
        if (work.how.route == path::stream) return compute_with<stream_loops<T>>(work, memory, source);
        compute_with<direct_loops<T>>(work, memory, source);
    }
}

#define PENTAD_INSTANTIATE(T) \
    template void compute_regions(const job<T>&, arena&, const region_source<T>*) noexcept;
PENTAD_FOR_EACH_ELEMENT(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
