// Defines the members of `workspace` that the engine uses, so that the linker leaves the real pool out.
#include "frame/runtime/workspace.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "testsuite/loops/harness/circumstances.hpp"

namespace pentad::test {
namespace {

/// Signalling as a double and as the lower of two floats.
constexpr std::uint64_t poison_word = 0x7ff4a5a57fa5a5a5U;
constexpr std::size_t most_poisoned_bytes = std::size_t{64} * 1024;
constexpr auto slack_byte = std::byte{0xa7};

struct loan {
    guarded_buffer pages;
    std::size_t bytes;
    bool is_reserve;
};

std::mutex loans_mutex;
std::recursive_mutex reserve_mutex;
std::map<std::byte*, loan> loans;
std::atomic<bool> overrun;

std::byte* start_of_page(std::byte* inside) {
    return inside -
           reinterpret_cast<std::uintptr_t>(inside) % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::byte* lend(std::size_t bytes, bool is_reserve = false) {
    const std::size_t reserved = std::max<std::size_t>(bytes, 1);
    guarded_buffer pages(reserved);
    std::byte* start = start_of_page(pages.end() - reserved);
    std::fill_n(reinterpret_cast<std::uint64_t*>(start), (std::min(bytes, most_poisoned_bytes) + 7) / 8,
                poison_word);
    std::memset(start + bytes, static_cast<int>(slack_byte),
                static_cast<std::size_t>(pages.end() - start) - bytes);
    const std::lock_guard lock(loans_mutex);
    loans.emplace(start, loan{std::move(pages), bytes, is_reserve});
    return start;
}

void take_back(std::byte* start) {
    const std::lock_guard lock(loans_mutex);
    const auto returned = loans.extract(start);
    const loan& lent = returned.mapped();
    if (lent.is_reserve) reserve_mutex.unlock();
    // All of the slack is as it was if its first byte is, and each equals the next.
    const std::byte* slack = start + lent.bytes;
    const auto size = static_cast<std::size_t>(lent.pages.end() - slack);
    if (size > 0 && (*slack != slack_byte || std::memcmp(slack, slack + 1, size - 1) != 0)) overrun = true;
}

bool grants(workspace_supply& supply, std::size_t bytes) {
    supply.bytes += bytes;
    const int earlier = supply.requests++;
    return supply.rule == memory::plenty || (supply.rule == memory::first_only && earlier == 0) ||
           (supply.rule == memory::alternate && earlier % 2 == 1);
}

}  // namespace

workspace_supply& workspace_supply::of_this_thread() {
    thread_local workspace_supply supply;
    return supply;
}

bool take_workspace_overrun() { return overrun.exchange(false); }

}  // namespace pentad::test

namespace pentad::detail {

workspace::workspace(std::size_t bytes, int /*node*/) noexcept
    : data_(test::grants(test::workspace_supply::of_this_thread(), bytes) ? test::lend(bytes) : nullptr) {}

workspace workspace::reserve() noexcept {
    test::reserve_mutex.lock();
    workspace held;
    held.data_ = test::lend(reserve_bytes, true);
    return held;
}

workspace::workspace(workspace&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

workspace& workspace::operator=(workspace&& other) noexcept {
    workspace taken(std::move(other));
    std::swap(data_, taken.data_);
    return *this;
}

workspace::~workspace() {
    if (data_ != nullptr) test::take_back(data_);
}

}  // namespace pentad::detail
