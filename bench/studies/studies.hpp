// Comparisons that need more than a list of shapes and libraries.
#pragma once

#include "bench/measure/api_calls.hpp"
#include "bench/measure/libraries.hpp"

namespace pentad::bench {

struct study_options {
    std::vector<named_library> peers;
    race_options how;

    /// Empty if that peer was not given.
    std::string path_of(std::string_view name) const {
        const auto found = std::ranges::find(peers, name, &named_library::name);
        return found == peers.end() ? "" : found->path;
    }

    /// Races the entrants, and whichever of the named peers were given.
    void race(table& results, const std::vector<shape>& shapes, std::vector<entrant> entrants,
              std::initializer_list<column> wanted_peers = {}) const {
        for (const column& peer : wanted_peers)
            if (const std::string path = path_of(peer.name); !path.empty())
                entrants.push_back({peer, library_entrant({peer.name, path}).open});
        if (results.rows.empty()) results.rows = rows_for(shapes);
        race_shapes(results, shapes, entrants, how);
    }
};

// Each fills in a table that has its title and its thread count.
void study_batches(table& results, const study_options& wanted);
void study_prepacked(table& results, const study_options& wanted);
void study_epilogue(table& results, const study_options& wanted);
void study_int8(table& results, const study_options& wanted);
void study_int8_tokens(table& results, const study_options& wanted);
void study_bf16(table& results, const study_options& wanted);
void study_bf16_tokens(table& results, const study_options& wanted);
void study_weights(table& results, const study_options& wanted);
void study_hints(table& results, const study_options& wanted);
void study_confined(table& results, const study_options& wanted);
void study_programs(table& results, const study_options& wanted);

}  // namespace pentad::bench
