#include "frame/providers/directory.hpp"

#include <atomic>

#include "config/once.hpp"
#include "config/registry.hpp"
#include "config/text.hpp"
#include "frame/providers/blas_library.hpp"
#include "frame/runtime/settings.hpp"

namespace pentad::detail {
namespace {

/// A list that only grows, newest first, so that it is read without a lock and survives fork and exit.
template <class T>
class growing_list {
public:
    struct node {
        T value;
        const node* older = nullptr;
    };

    const node* newest() const noexcept { return newest_.load(); }

    const T& push(T value) {
        auto* added = new node{std::move(value), newest()};
        while (!newest_.compare_exchange_weak(added->older, added)) {
        }
        return added->value;
    }

private:
    std::atomic<const node*> newest_ = nullptr;
};

struct named_provider {
    std::string key;
    provider offer;
};

struct dated_ranking {
    const void* version;
    std::vector<const provider*> providers;
};

constinit growing_list<named_provider> registered;
constinit fork_safe_mutex registration_mutex;
constinit growing_list<named_provider> libraries;
constinit growing_list<dated_ranking> default_rankings;
constinit std::atomic<bool> has_read_setting = false;

const provider* find(const growing_list<named_provider>& list, std::string_view name) {
    for (const auto* entry = list.newest(); entry != nullptr; entry = entry->older) {
        const std::string& key = entry->value.key;
        if (is_path(name) ? key == name : equals_ignoring_case(key, name)) return &entry->value.offer;
    }
    return nullptr;
}

const provider& find_or_load(std::string_view name) {
    if (const provider* known = find(registered, name)) return *known;
    if (const provider* loaded = find(libraries, name)) return *loaded;
    return libraries.push({std::string(name), load_blas(name)}).offer;
}

std::vector<std::string_view> split_names(std::string_view list) {
    std::vector<std::string_view> names;
    while (!list.empty()) {
        if (const auto name = trimmed(take_field(list, ",")); !name.empty()) names.push_back(name);
    }
    return names;
}

std::vector<const provider*> ranking_by_rank() {
    std::vector<const provider*> providers;
    for (const auto* entry = registered.newest(); entry != nullptr; entry = entry->older) {
        const provider& offer = entry->value.offer;
        if (offer.rank <= 0) continue;
        // Of equal ranks, the one that was registered first goes first.
        const auto outranked = [&](const provider* other) { return other->rank <= offer.rank; };
        providers.insert(std::find_if(providers.begin(), providers.end(), outranked), &offer);
    }
    return providers;
}

std::vector<const provider*> ranking_from_setting(std::string_view setting) {
    const std::vector<std::string_view> names = split_names(setting);
    const bool warns = !has_read_setting.exchange(true);
    std::vector<const provider*> providers;
    for (const std::string_view name : names) {
        if (equals_ignoring_case(name, builtin_provider)) break;
        try {
            providers.push_back(&find_or_load(name));
        } catch (const config_error& missing) {
            if (warns) warn_of_setting("PENTAD_PROVIDERS", name, missing.what());
        }
    }
    return providers;
}

}  // namespace

void add_provider(const provider& offer) {
    const auto refuse = [&](const char* reason) {
        throw config_error(config_error::cause::invalid_value,
                           "cannot register the provider \"" + offer.name + "\": " + reason);
    };
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    if (offer.name.empty() || offer.name.find_first_not_of(allowed) != std::string::npos) {
        refuse("a name is made of letters, digits, '-' and '_'");
    }
    named_provider entry = {offer.name, offer};  // runs code of the program's, so not under the lock
    const std::lock_guard guard(registration_mutex);
    if (equals_ignoring_case(offer.name, builtin_provider) || is_known_blas(offer.name) ||
        find(registered, offer.name) != nullptr) {
        refuse("the name is taken");
    }
    if (!offers_anything(offer)) refuse("it has no `run` function");
    registered.push(std::move(entry));
}

const void* directory_version() noexcept { return registered.newest(); }

std::vector<const provider*> ranking_named(std::string_view names) {
    std::vector<const provider*> providers;
    bool reachable = true;
    for (const std::string_view name : split_names(names)) {
        if (equals_ignoring_case(name, builtin_provider)) {
            reachable = false;
        } else if (const provider& found = find_or_load(name); reachable) {
            providers.push_back(&found);
        }
    }
    return providers;
}

ranking default_ranking() {
    const std::string_view setting = current_settings().providers;
    const void* version = directory_version();
    if (setting.empty() && version == nullptr) return {};
    const auto* latest = default_rankings.newest();
    if (latest != nullptr && latest->value.version == version) return latest->value.providers;
    return default_rankings
        .push({version, setting.empty() ? ranking_by_rank() : ranking_from_setting(setting)})
        .providers;
}

}  // namespace pentad::detail
