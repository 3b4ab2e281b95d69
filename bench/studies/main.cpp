// pentad-studies: the comparisons in docs/performance.md that `pentad bench` cannot make. bench/report runs
// it.
#include <getopt.h>

#include "bench/files.hpp"
#include "bench/output/output.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/studies/studies.hpp"

namespace pentad::bench {
namespace {

struct study {
    const char* name;
    const char* title;
    void (*run)(table&, const study_options&);
};

constexpr std::array<study, 11> studies{{
    {"batches", "Batches of 1,000 small products (OpenBLAS in a loop)", study_batches},
    {"prepacked", "Prepacked weights against plain sgemm", study_prepacked},
    {"epilogue", "A fused bias and ReLU against the plain product", study_epilogue},
    {"int8", "int8 against Pentad's sgemm", study_int8},
    {"int8-tokens", "int8 against sgemm: few tokens, weights larger than L3", study_int8_tokens},
    {"bf16", "bfloat16 against Pentad's sgemm", study_bf16},
    {"bf16-tokens", "bfloat16 against sgemm: few tokens, weights larger than L3", study_bf16_tokens},
    {"weights", "Linear layers of 4096 x 4096 against sgemm, from memory", study_weights},
    {"hints", "Prefetching C in dgemm 2400 x 2400 x k", study_hints},
    {"confined", "Eight threads against one, confined to one CPU", study_confined},
    {"programs", "NumPy, SciPy and scikit-learn jobs", study_programs},
}};

std::string usage() {
    std::string text =
        "Usage: pentad-studies [--threads N] [--rounds N] [--peer NAME=PATH]... [--out FOLDER] STUDY...\n"
        "The peers are openblas, blis, mkl and onednn. For programs they are lists to preload, as is "
        "pentad,\n"
        "and python and jobs name the interpreter and bench/programs.py. --out receives STUDY.json and "
        "STUDY.svg.\n\n";
    for (const study& each : studies) text += format("  %-13s%s\n", each.name, each.title);
    return text;
}

int run_studies(int argc, char** argv) {
    constexpr std::array<option, 6> options{{{"threads", required_argument, nullptr, 't'},
                                             {"rounds", required_argument, nullptr, 'r'},
                                             {"peer", required_argument, nullptr, 'p'},
                                             {"out", required_argument, nullptr, 'o'},
                                             {"help", no_argument, nullptr, 'h'},
                                             {}}};
    study_options wanted{.peers = {}, .how = {.after_row = print_row}};
    load_topology_without_plugins();
    std::string folder;
    for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
        switch (letter) {
            case 't': set_num_threads(static_cast<int>(parse_size(optarg))); break;
            case 'r': wanted.how.rounds = static_cast<int>(parse_size(optarg)); break;
            case 'p': wanted.peers.push_back(parse_library(optarg)); break;
            case 'o': folder = optarg; break;
            case 'h': print(usage()); return 0;
            default: throw input_error(usage());
        }
    }
    std::vector<study> chosen;
    for (const std::string_view name : std::span(argv + optind, argv + argc)) {
        const auto* found = std::ranges::find(studies, name, &study::name);
        if (found == studies.end()) throw input_error(join("there is no study '", name, "'\n", usage()));
        chosen.push_back(*found);
    }
    if (chosen.empty()) throw input_error(usage());

    bool failed = false;
    for (const study& each : chosen) {
        table results{.title = each.title, .threads = num_threads()};
        each.run(results, wanted);
        print_summary(results);
        print("\n");
        failed = failed || results.has_faults();
        if (folder.empty()) continue;
        write_text(join(folder, '/', each.name, ".json"), to_json(results));
        write_text(join(folder, '/', each.name, ".svg"), to_svg(results));
    }
    return failed ? 1 : 0;
}

}  // namespace
}  // namespace pentad::bench

int main(int argc, char** argv) {
    try {
        return pentad::bench::run_studies(argc, argv);
    } catch (const std::exception& error) {
        pentad::bench::print(pentad::bench::join("pentad-studies: ", error.what(), '\n'), stderr);
        return 2;
    }
}
