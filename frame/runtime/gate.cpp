#include "frame/runtime/gate.hpp"

namespace pentad::detail {
namespace {

constinit std::array<gate, 256> gates;

std::uint32_t bit_of(int member) { return 1U << static_cast<unsigned>(member % 32); }

}  // namespace

gate& gate::of(ticket shown) noexcept { return gates[shown % gates.size()]; }

gate* gate::open_for(int threads, bool on_pool, team_work work, void* state) noexcept {
    for (gate& each : gates) {
        std::uint32_t unused = 0;
        if (each.visitors_.load(std::memory_order_relaxed) != unused ||
            !each.visitors_.compare_exchange_strong(unused, owned))
            continue;
        each.team_ = {work, state, static_cast<std::int16_t>(threads), on_pool, read_fp_state().control};
        each.fp_flags_.store(0, std::memory_order_relaxed);
        for (int member = 0; member < threads; member += 32)
            each.seats_[member / 32].store(0, std::memory_order_relaxed);
        each.ticket_ = (each.ticket_ / gates.size() + 1) * gates.size() + (&each - gates.data());
        each.open_to_.store(each.ticket_, std::memory_order_release);
        return &each;
    }
    return nullptr;
}

void gate::finish() noexcept {
    shut();
    if (!spin_until([&] { return visitors_.load() == owned; }, patience(team_.threads))) {
        visitors_.fetch_or(awaited);
        for (std::uint32_t seen = visitors_.load(); seen != (owned | awaited); seen = visitors_.load())
            os::sleep_while(visitors_, seen);
    }
    raise_fp_flags(fp_flags_.load(std::memory_order_relaxed));
    set_shorthanded(false);
    visitors_.fetch_and(~(owned | awaited));
}

gate* gate::enter(ticket shown) noexcept {
    // A late thread must not count as a visitor of the next call, which would wait for it.
    if (!is_open(shown)) return nullptr;
    gate& entered = of(shown);
    entered.visitors_.fetch_add(1);
    if (is_open(shown)) return &entered;
    entered.leave();
    return nullptr;
}

void gate::leave() noexcept {
    if (visitors_.fetch_sub(1) == (owned | awaited | 1U)) os::wake_all(visitors_);
}

bool gate::try_seat(int member) noexcept {
    std::atomic<std::uint32_t>& word = seats_[member / 32];
    return (word.load(std::memory_order_relaxed) & bit_of(member)) == 0 &&
           (word.fetch_or(bit_of(member), std::memory_order_acquire) & bit_of(member)) == 0;
}

int gate::take_seat(int wanted) noexcept {
    if (wanted > 0 && try_seat(wanted)) return wanted;
    for (int member = 1; member < team_.threads; ++member) {
        if (try_seat(member)) return member;
    }
    set_shorthanded(false);
    return 0;
}

void gate::work_as(int member) noexcept {
    const borrowed_fp_modes modes(team_.fp_control);
    team_.work(team_.state, member);
    fp_flags_.fetch_or(read_fp_state().flags, std::memory_order_relaxed);
}

void gate::give_up_seat(int member) noexcept {
    seats_[member / 32].fetch_and(~bit_of(member), std::memory_order_release);
    set_shorthanded(true);
}

void gate::set_shorthanded(bool wants_more) noexcept {
    if (is_shorthanded_.load(std::memory_order_relaxed) != wants_more &&
        is_shorthanded_.exchange(wants_more) != wants_more)
        shorthanded_count_.fetch_add(wants_more ? 1 : -1);
}

int gate::visitor_count() const noexcept {
    return static_cast<int>(visitors_.load(std::memory_order_relaxed) & ~(owned | awaited));
}

gate::ticket gate::neediest(int limit) noexcept {
    ticket best = 0;
    for (const gate& each : gates) {
        if (!each.is_shorthanded_.load(std::memory_order_relaxed)) continue;
        const ticket shown = each.open_to_.load(std::memory_order_relaxed);
        if (const int count = each.visitor_count(); shown != 0 && count < limit) best = shown, limit = count;
    }
    return best;
}

void gate::shut_all() noexcept {
    for (gate& each : gates) {
        if (each.open_to_.load() != 0) each.shut();
        each.set_shorthanded(false);
    }
    shorthanded_count_.store(0);
}

}  // namespace pentad::detail
