// Whole Python programs, over Pentad and over each peer.
#include <cmath>
#include <cstdio>

#include "bench/input_error.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/studies/studies.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

struct timing {
    std::string job;
    double seconds, digest;
};

/// One run of bench/programs.py. The shell takes the paths from the environment, so that they need no
/// quoting.
std::vector<timing> run_jobs(const study_options& wanted, const std::string& libraries, int threads) {
    setenv("PYTHON", wanted.path_of("python").c_str(), 1);
    setenv("JOBS", wanted.path_of("jobs").c_str(), 1);
    setenv("LIBRARIES", libraries.c_str(), 1);
    for (const char* name : {"OMP", "OPENBLAS", "MKL", "PENTAD"})
        setenv(join(name, "_NUM_THREADS").c_str(), join(threads).c_str(), 1);
    // NOLINTNEXTLINE(cert-env33-c): the command is a constant
    std::FILE* const output = popen(R"(LD_PRELOAD="$LIBRARIES" exec "$PYTHON" -I "$JOBS")", "r");
    std::vector<timing> all;
    for (std::array<char, 256> line{};
         output != nullptr && std::fgets(line.data(), line.size(), output) != nullptr;) {
        const std::vector<std::string> fields = split(line.data(), "\t\n");
        all.push_back({fields.at(0), std::stod(fields.at(1)), std::stod(fields.at(2))});
    }
    if (output == nullptr || pclose(output) != 0) throw input_error("the jobs failed over " + libraries);
    return all;
}

}  // namespace

void study_programs(table& results, const study_options& wanted) {
    for (const char* name : {"python", "jobs", "pentad", "openblas"})
        if (wanted.path_of(name).empty())
            throw input_error(join("the programs study needs --peer ", name, "=PATH"));
    for (const char* name : {"pentad", "mkl", "openblas"})
        if (!wanted.path_of(name).empty()) results.columns.push_back({name});
    results.plots_gain = true;

    std::vector<double> digests;
    for (int round = 0; round < (wanted.how.rounds > 0 ? wanted.how.rounds : 7); ++round) {
        for (std::size_t turn = 0; turn < results.columns.size(); ++turn) {
            const std::size_t who = (turn + round) % results.columns.size();
            std::size_t job = 0;
            for (const timing& each :
                 run_jobs(wanted, wanted.path_of(results.columns[who].name), results.threads)) {
                if (job == results.rows.size()) {
                    results.rows.push_back({.label = each.job,
                                            .flops = 1e9,
                                            .cells = std::vector<cell>(results.columns.size())});
                    digests.push_back(each.digest);
                }
                cell& result = results.rows[job].cells[who];
                result.rates.push_back(1 / each.seconds);
                if (!(std::abs(each.digest / digests[job] - 1) < 1e-7))
                    result.fault = "its result differs from Pentad's";
                ++job;
            }
        }
    }
    for (const row& each : results.rows) wanted.how.after_row(results, each);
}

}  // namespace pentad::bench
