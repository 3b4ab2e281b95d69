#include "testsuite/vectors/harness/stored_array.hpp"

#include <unistd.h>

#include <stdexcept>

namespace pentad::test {
namespace {

/// Poison reaches this far past the side that is not flush: farther than any vector.
constexpr index_t margin_bytes = 256;

index_t real_bytes_of(char type) { return type == 's' || type == 'c' ? 4 : 8; }
index_t parts_of(char type) { return type == 'c' || type == 'z' ? 2 : 1; }

template <class Choose>
stored_array::site extreme(const std::vector<stored_array::site>& sites, const Choose& choose) {
    stored_array::site found = sites.empty() ? stored_array::site{} : sites[0];
    for (const auto [run, offset] : sites) found = {choose(found.run, run), choose(found.offset, offset)};
    return found;
}

void copy_bytes(void* to, const void* from, index_t count) {
    std::memcpy(to, from, static_cast<std::size_t>(count));
}

}  // namespace

index_t stored_array::fence_stride(char type) {
    return 2 * sysconf(_SC_PAGESIZE) / (real_bytes_of(type) * parts_of(type));
}

stored_array::stored_array(char type, const std::vector<site>& sites, const placement& place)
    : real_bytes_(real_bytes_of(type)),
      parts_(parts_of(type)),
      sites_(sites),
      lowest_(extreme(sites, [](index_t x, index_t y) { return x < y ? x : y; })),
      highest_(extreme(sites, [](index_t x, index_t y) { return x < y ? y : x; })),
      watched_bytes_(((sites.empty() ? 0 : highest_.offset - lowest_.offset + 1) * parts_ + place.shift) *
                         real_bytes_ +
                     margin_bytes),
      memory_(static_cast<std::size_t>(watched_bytes_),
              static_cast<std::size_t>(highest_.run - lowest_.run + 1)),
      watched_(place.at_start ? memory_.begin() : memory_.end() - watched_bytes_),
      run_bytes_(static_cast<index_t>(memory_.run_stride())) {
    const index_t bytes = real_bytes_ * parts_;
    if (highest_.run != lowest_.run && run_bytes_ != fence_stride(type) * bytes)
        throw std::length_error("a fenced run does not fit a page");
    data_ = watched_ + ((place.at_start ? place.shift * real_bytes_ : margin_bytes) -
                        lowest_.run * run_bytes_ - lowest_.offset * bytes);
    const auto single = poison<float>();
    const auto twice = poison<double>();
    copy_bytes(watched_, real_bytes_ == 4 ? static_cast<const void*>(&single) : &twice, real_bytes_);
    for (index_t done = real_bytes_; done < watched_bytes_; done *= 2)
        copy_bytes(watched_ + done, watched_, std::min(done, watched_bytes_ - done));
    for (index_t run = 1; run <= highest_.run - lowest_.run; ++run)
        copy_bytes(watched_ + run * run_bytes_, watched_, watched_bytes_);
}

void stored_array::store(std::size_t element, cdouble value, bool real_part_only) {
    std::byte* to =
        data_ + (sites_[element].run * run_bytes_ + sites_[element].offset * real_bytes_ * parts_);
    for (index_t i = 0; i < (real_part_only ? 1 : parts_); ++i) {
        const double part = i == 0 ? value.real() : value.imag();
        if (real_bytes_ == 4) reinterpret_cast<float*>(to)[i] = static_cast<float>(part);
        else reinterpret_cast<double*>(to)[i] = part;
    }
}

std::vector<cdouble> stored_array::load() const {
    std::vector<cdouble> values(sites_.size());
    cdouble* to = values.data();
    for (const auto [run, offset] : sites_) {
        const std::byte* from = data_ + (run * run_bytes_ + offset * real_bytes_ * parts_);
        const auto part = [&](int i) {
            return real_bytes_ == 4 ? reinterpret_cast<const float*>(from)[i]
                                    : reinterpret_cast<const double*>(from)[i];
        };
        *to++ = {part(0), parts_ == 2 ? part(1) : 0};
    }
    return values;
}

/// The runs side by side, with the elements of an output blanked.
std::vector<std::byte> stored_array::snapshot() const {
    const index_t runs = highest_.run - lowest_.run + 1, bytes = real_bytes_ * parts_;
    std::vector<std::byte> copy(static_cast<std::size_t>(runs * watched_bytes_));
    for (index_t run = 0; run < runs; ++run)
        copy_bytes(copy.data() + run * watched_bytes_, watched_ + run * run_bytes_, watched_bytes_);
    if (!is_output_) return copy;
    const index_t origin = data_ - watched_ + lowest_.run * (run_bytes_ - watched_bytes_);
    for (const auto [run, offset] : sites_)
        std::memset(copy.data() + (origin + run * watched_bytes_ + offset * bytes), 0,
                    static_cast<std::size_t>(bytes));
    return copy;
}

void stored_array::seal(bool is_output) {
    is_output_ = is_output;
    sealed_ = snapshot();
    if (!is_output && !sites_.empty()) memory_.set_read_only(true);
}

bool stored_array::is_intact() const {
    return std::memcmp(snapshot().data(), sealed_.data(), sealed_.size()) == 0;
}

}  // namespace pentad::test
