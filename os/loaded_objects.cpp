#include "os/loaded_objects.hpp"

#include <link.h>

#include <cstdio>
#include <string_view>

namespace pentad::os {
namespace {

/// What one ELF object exports.
class symbol_table {
public:
    explicit symbol_table(const dl_phdr_info& object) : base_(object.dlpi_addr) {
        for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
            if (segment.p_type != PT_DYNAMIC) continue;
            for (const auto* entry = at<ElfW(Dyn)>(segment.p_vaddr); entry->d_tag != DT_NULL; ++entry) {
                if (entry->d_tag == DT_SYMTAB) symbols_ = at<ElfW(Sym)>(entry->d_un.d_ptr);
                if (entry->d_tag == DT_STRTAB) names_ = at<char>(entry->d_un.d_ptr);
                if (entry->d_tag == DT_GNU_HASH) gnu_hash_ = at<std::uint32_t>(entry->d_un.d_ptr);
                if (entry->d_tag == DT_HASH) old_hash_ = at<std::uint32_t>(entry->d_un.d_ptr);
            }
        }
    }

    /// Null unless the object itself defines it.
    const void* find(std::string_view name) const {
        const auto [first, last] = candidates_for(name);
        for (const ElfW(Sym) & symbol : std::span(symbols_ + first, symbols_ + last)) {
            if (symbol.st_shndx != SHN_UNDEF && name == names_ + symbol.st_name)
                return at<void>(symbol.st_value);
        }
        return nullptr;
    }

private:
    struct index_range {
        std::uint32_t first = 0, last = 0;
    };

    /// The dynamic linker has turned some offsets into addresses, and left others.
    template <class T>
    const T* at(ElfW(Addr) place) const {
        return reinterpret_cast<const T*>(place < base_ ? base_ + place : place);
    }

    index_range candidates_for(std::string_view name) const {
        if (gnu_hash_ == nullptr) return {0, old_hash_ != nullptr ? old_hash_[1] : 0};  // all of them

        // Four words, a Bloom filter, the first symbol of each bucket, and a word for each symbol that is odd
        // at the end of its bucket.
        const std::uint32_t bucket_count = gnu_hash_[0];
        const std::uint32_t first_hashed = gnu_hash_[1];
        const std::uint32_t* buckets =
            gnu_hash_ + 4 + gnu_hash_[2] * (sizeof(ElfW(Addr)) / sizeof *gnu_hash_);
        std::uint32_t hash = 5381;
        for (const char letter : name) hash = hash * 33 + static_cast<unsigned char>(letter);
        const std::uint32_t first = bucket_count > 0 ? buckets[hash % bucket_count] : 0;
        if (first == 0) return {};
        std::uint32_t last = first;
        while (buckets[bucket_count + last - first_hashed] % 2 == 0) ++last;
        return {first, last + 1};
    }

    ElfW(Addr) base_;
    const ElfW(Sym) * symbols_ = nullptr;
    const char* names_ = nullptr;
    const std::uint32_t* gnu_hash_ = nullptr;
    const std::uint32_t* old_hash_ = nullptr;
};

/// Shows `is_wanted` each object in the order of loading, until it returns true.
template <class Predicate>
bool any_object(Predicate is_wanted) {
    const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* predicate) {
        return (*static_cast<Predicate*>(predicate))(*object) ? 1 : 0;
    };
    return dl_iterate_phdr(visit, &is_wanted) != 0;
}

}  // namespace

std::uint64_t objects_loaded_so_far() noexcept {
    std::uint64_t count = 0;
    any_object([&](const dl_phdr_info& first) {
        count = first.dlpi_adds;
        return true;
    });
    return count;
}

bool find_next_definition(std::span<const char* const> names, definition& found) noexcept {
    return any_object([&, passed = std::size_t{0}](const dl_phdr_info& object) mutable {
        if (++passed <= found.objects_passed) return false;
        const symbol_table table(object);
        for (std::size_t which = 0; which < names.size(); ++which) {
            const void* address = table.find(names[which]);
            if (address == nullptr) continue;
            found = {passed, which, address};
            std::snprintf(found.file.data(), found.file.size(), "%s", object.dlpi_name);
            return true;
        }
        return false;
    });
}

}  // namespace pentad::os
