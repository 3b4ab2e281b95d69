// The command line of `pentad`. Only this file includes CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <pentad/pentad.h>

#include "bench/command/commands.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

/// Shows an option's argument, but not the other options that it needs or excludes.
struct brief_formatter : CLI::Formatter {
    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_expected_min() > 0 ? ' ' + option->get_type_name() : "";
    }
};

CLI::App* add_command(CLI::App& app, const char* name, const char* summary, const std::string& examples) {
    return app.add_subcommand(name, summary)->footer("Examples:" + replaced(examples, "\n    ", "\n  "));
}

void add_kernel_option(CLI::App* command, std::string& kernel) {
    command
        ->add_option("--kernel", kernel, "A shared object that defines kernels, or a built-in kernel's name")
        ->type_name("KERNEL");
}

CLI::Option* add_count(CLI::App* command, const char* name, int& value, int least, int most,
                       const char* meaning) {
    return command->add_option(name, value, meaning)
        ->type_name("N")
        ->check(CLI::Range(least, most).description(""));
}

constexpr int most_threads = 4096;

CLI::App* add_bench(CLI::App& app, bench_options& wanted) {
    CLI::App* bench =
        add_command(app, "bench", "Time and verify BLAS calls, alone or beside other libraries", R"(
    pentad bench --against blis                shapes from real networks and LAPACK
    pentad bench 1000x1000x1000 'sgemm TN 768x128x768' 'ztrsm LLNN 500 64'
    pentad bench 'dgemv T 500 300' 'dtrsv LNN 200' 'daxpy 1000' --against openblas
    pentad bench --shapes calls.log --against openblas --against mine=/opt/lib/libblas.so
    pentad bench 'sgemm NN @ @ @' --sweep 4:2048:x1.25 --plot sizes.svg
    pentad bench 'dgemm NN 200 200 200 ld=@' --sweep 504:520
    pentad bench --sweep-threads all --against openblas --plot threads.svg
    pentad bench --random 200 --seed 7 --list > random.txt
    pentad bench --microkernel --kernel my.so)");
    const auto add_repeatable = [&](const char* name, std::vector<std::string>& values, const char* meaning) {
        return bench->add_option(name, values, meaning)->allow_extra_args(false);
    };
    auto* shapes =
        bench->add_option("shape", wanted.shapes, "[ROUTINE] [FLAGS] SIZES [ld=N] [batch=N] [beta=0] [kl=N]")
            ->type_name("");
    auto* files = add_repeatable("--shapes", wanted.shape_files,
                                 "A list of shapes, or a log of Pentad, MKL or oneDNN; - is stdin")
                      ->type_name("FILE");
    auto* random =
        add_count(bench, "--random", wanted.random, 1, 1'000'000, "Draw N products, with sizes up to 2000");
    bench->add_option("--seed", wanted.seed, "The seed of that draw (default 1)")
        ->type_name("N")
        ->needs(random);
    auto* sweep =
        bench->add_option("--sweep", wanted.sweep, "FIRST:LAST[:STEP or :xFACTOR],... in place of each @")
            ->type_name("RANGES")
            ->excludes(files, random);
    auto* against = add_repeatable("--against", wanted.against,
                                   "A BLAS: [NAME=]PATH, or blis, openblas, mkl, onednn or libxsmm")
                        ->type_name("LIB");
    add_kernel_option(bench, wanted.kernel);
    auto* threads = add_count(bench, "--threads", wanted.threads, 1, most_threads,
                              "Threads for every library (default: Pentad's count)");
    auto* thread_sweep =
        bench
            ->add_option("--sweep-threads", wanted.thread_sweep,
                         "Time one shape on each count of threads; `all` rises to Pentad's count")
            ->type_name("RANGES")
            ->excludes(files, random, sweep, threads);
    add_count(bench, "--rounds", wanted.rounds, 1, 10'000,
              "Timings of each shape (default: 3 to 15, by its length)");
    auto* offset =
        add_count(bench, "--offset", wanted.offset, 0, 4096, "Start each operand N bytes past a cache line");
    auto* json = bench->add_flag("--json", wanted.as_json, "Print JSON in place of the table");
    auto* plot = bench->add_option("--plot", wanted.plot, "Also draw the results")->type_name("OUT.svg");
    bench->add_option("--title", wanted.title, "The title of the table and the plot");
    auto* list = bench->add_flag("--list", wanted.list, "Print the shapes as a shape file, and time nothing")
                     ->excludes(json, plot, thread_sweep);
    bench
        ->add_flag("--microkernel", wanted.microkernel, "Time kernels alone, as a share of the measured peak")
        ->excludes(shapes, files, random, sweep, against, threads, thread_sweep, offset, list);
    return bench;
}

CLI::App* add_tune(CLI::App& app, tune_options& wanted) {
    CLI::App* tune = add_command(app, "tune", "Search for faster blocksizes, and print how to keep them", R"(
    pentad tune
    pentad tune --types d --seconds 20
    pentad tune --kernel my.so)");
    tune->add_option("--seconds", wanted.seconds, "The time for the whole search (default 60)")
        ->type_name("S")
        ->check(CLI::Range(0.1, 86400.0).description(""));
    tune->add_option("--types", wanted.types,
                     "Any of s, d, c, z, bf16, i8, f16 (default: s,d,c,z or the kernel's)")
        ->type_name("LIST");
    add_kernel_option(tune, wanted.kernel);
    add_count(tune, "--threads", wanted.threads, 1, most_threads, "Threads to tune for (default 1)");
    return tune;
}

/// How many arguments are Pentad's. What follows them belongs to the program that `run` starts.
int own_arguments(int argc, char** argv) {
    if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
    int count = 2;
    while (count < argc && argv[count][0] == '-')
        if (std::string_view(argv[count++]) == "--") break;
    return count;
}

int dispatch(int argc, char** argv) {
    CLI::App app("Pentad, a matrix-multiply engine.", "pentad");
    app.set_version_flag("--version", join("pentad ", pentad_version()), "Print the version and exit");
    app.require_subcommand(0, 1);
    app.formatter(std::make_shared<brief_formatter>());
    app.get_formatter()->column_width(22);
    app.failure_message([](const CLI::App*, const CLI::Error& error) {
        return join("pentad: ", error.what(), "\nRun with --help for the options and examples.\n");
    });

    bool as_json = false;
    CLI::App* info =
        add_command(app, "info", "Show the CPU, the config, its kernels and blocksizes, and threads", R"(
    pentad info
    PENTAD_CONFIG=portable pentad info --json)");
    info->add_flag("--json", as_json, "Print JSON");

    bench_options to_bench;
    const CLI::App* bench = add_bench(app, to_bench);

    std::string kernel;
    CLI::App* check = add_command(app, "check", "Verify kernels against their contract", R"(
    pentad check                     every built-in kernel that this CPU can run
    pentad check --kernel my.so
    pentad check --kernel portable_dgemm
    pentad check --kernel portable_vectors)");
    add_kernel_option(check, kernel);

    tune_options to_tune;
    const CLI::App* tune = add_tune(app, to_tune);

    bool report = false, report_all = false;
    CLI::App* run = add_command(app, "run", "Run COMMAND [ARG...] with its BLAS calls served by Pentad", R"(
    pentad run ./solver input.dat
    pentad run --report python3 train.py
    pentad run mpirun -np 2 ./solver)");
    run->add_flag("--report", report, "End with the time in Pentad, by routine and by shape, on stderr");
    run->add_flag("--report-all", report_all, "The same, with every shape and not only the heaviest");

    app.footer(
        "Each subcommand has --help. Exit codes: 0 success, 1 a wrong result or a faulty kernel,\n"
        "2 unusable input. `run` exits as its program does.");
    const int own = own_arguments(argc, argv);
    try {
        app.parse(own > 2 && std::string_view(argv[own - 1]) == "--" ? own - 1 : own, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_input;
    }
    if (info->parsed()) return info_command(as_json);
    if (bench->parsed()) return bench_command(to_bench);
    if (check->parsed()) return check_command(kernel);
    if (tune->parsed()) return tune_command(to_tune);
    if (run->parsed()) return run_command(argv + own, report || report_all, report_all);
    print(app.help(), stderr);
    return exit_bad_input;
}

}  // namespace
}  // namespace pentad::bench

int main(int argc, char** argv) {
    using namespace pentad::bench;
    try {
        const int code = dispatch(argc, argv);
        if (std::ferror(stdout) != 0) throw std::runtime_error("cannot write to the standard output");
        return code;
    } catch (const std::exception& error) {
        print(join("pentad: ", error.what(), '\n'), stderr);
        return exit_bad_input;
    }
}
