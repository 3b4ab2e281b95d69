// The way into a team, for the pool's threads and an executor's alike.
//
// A thread may arrive long after its call has ended. So gates are static, and a thread brings a ticket, which
// opens its gate for one call only. The caller never waits for an arrival, and watches one word for the
// departures. The price is a cache line that every member writes twice.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "frame/runtime/team.hpp"
#include "frame/runtime/waiting.hpp"
#include "os/thread.hpp"

namespace pentad::detail {

class alignas(128) gate {
public:
    using ticket = std::uint64_t;

    /// What the caller brings. Only it and the visitors may read this.
    struct team {
        team_work work = nullptr;
        void* state = nullptr;
        std::int16_t threads = 0;
        bool on_pool = false;
        std::uint32_t fp_control = 0;
    };

    // ---- The caller ----

    /// Null if all are in use, by a few hundred other calls.
    static gate* open_for(int threads, bool on_pool, team_work work, void* state) noexcept;
    ticket own_ticket() const noexcept { return ticket_; }
    void shut() noexcept { open_to_.store(0); }
    /// Shuts it, waits for the visitors, raises their floating-point flags and frees it.
    void finish() noexcept;

    // ---- A visitor ----

    static bool is_open(ticket shown) noexcept { return of(shown).open_to_.load() == shown; }
    /// Null if the call is over. Otherwise it lasts until `leave`.
    static gate* enter(ticket shown) noexcept;
    void leave() noexcept;

    const team& inside() const noexcept { return team_; }
    /// A member that no other thread is or has finished as, `wanted` if possible. Zero if there is none.
    int take_seat(int wanted) noexcept;
    /// In the caller's floating-point modes.
    void work_as(int member) noexcept;
    /// For a member that stopped before the work ran out.
    void give_up_seat(int member) noexcept;

    // ---- Sharing the pool's workers. These are hints, and a race costs only help. ----

    void set_shorthanded(bool wants_more) noexcept;
    static bool any_is_shorthanded() noexcept { return shorthanded_count_.load() > 0; }
    int visitor_count() const noexcept;
    /// The shorthanded team with the fewest visitors, if that is under `limit`. Otherwise zero.
    static ticket neediest(int limit) noexcept;

    /// In the child of a fork, where the callers do not exist.
    static void shut_all() noexcept;

private:
    static constexpr std::uint32_t owned = 1U << 31U;
    static constexpr std::uint32_t awaited = 1U << 30U;

    static gate& of(ticket shown) noexcept;
    bool try_seat(int member) noexcept;

    // A small team touches only the first cache line.
    std::atomic<std::uint32_t> visitors_{0};  // a count, and the two bits above
    std::atomic<std::uint32_t> fp_flags_{0};
    std::atomic<ticket> open_to_{0};
    team team_;
    ticket ticket_ = 0;
    std::atomic<bool> is_shorthanded_{false};
    std::array<std::atomic<std::uint32_t>, largest_team / 32> seats_ = {};

    alignas(128) static inline constinit std::atomic<int> shorthanded_count_{0};
};

}  // namespace pentad::detail
