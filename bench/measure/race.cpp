#include "bench/measure/race.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <utility>

#include <pentad/context.hpp>

#include "bench/child.hpp"
#include "bench/input_error.hpp"

namespace pentad::bench {
namespace {

constexpr double round_seconds = 0.003;

struct order {
    enum class kind : std::uint8_t { prepare, time, release } what;
    std::size_t row = 0;
};

struct answer {
    double seconds = 0;  // for one call; zero if there is no job
    double flops = 0;
    std::array<char, 1024> error = {};

    void set_error(const std::string& text) { text.copy(error.data(), error.size() - 1); }
    bool failed() const { return error.front() != '\0'; }
};

template <class Message>
bool send_to(int socket, const Message& message) {
    return send(socket, &message, sizeof message, MSG_NOSIGNAL) == sizeof message;
}

template <class Message>
bool receive_from(int socket, Message& message) {
    ssize_t size = 0;
    while ((size = recv(socket, &message, sizeof message, 0)) < 0 && errno == EINTR) {
    }
    return size == sizeof message;
}

template <class Work>
answer answer_of(const Work& work) {
    answer reply;
    try {
        work(reply);
    } catch (const std::exception& error) {
        reply.set_error(error.what());
    }
    return reply;
}

void serve(int socket, const contender& who, int threads) {
    for (const char* library : {"PENTAD", "OMP", "OPENBLAS", "MKL", "BLIS"})
        setenv(join(library, "_NUM_THREADS").c_str(), join(threads).c_str(), 1);
    set_num_threads(threads);  // this program's own Pentad has read its variable already
    job_maker make_job;
    send_to(socket, answer_of([&](answer&) { make_job = who.start(); }));

    job current;
    double last_seconds = 0;
    for (order next{}; receive_from(socket, next);)
        send_to(socket, answer_of([&](answer& reply) {
                    if (next.what == order::kind::time) {
                        // The others have had the caches, and this one's threads may be asleep.
                        constexpr double long_enough_to_warm_itself = 0.03;
                        if (last_seconds < long_enough_to_warm_itself)
                            seconds_per_call(current.call, round_seconds / 3);
                        reply.seconds = last_seconds = seconds_per_call(current.call, round_seconds);
                        reply.flops = current.flops;
                        return;
                    }
                    current = {};
                    last_seconds = 0;
                    if (next.what == order::kind::prepare) current = make_job(next.row);
                    reply.seconds = current.call ? 1 : 0;
                    reply.set_error(current.fault);
                }));
}

/// The parent's end of a contender's process.
class runner {
public:
    runner(const contender& who, int threads) : who_(who), threads_(threads) { start(); }
    runner(const runner&) = delete;
    runner& operator=(const runner&) = delete;
    ~runner() { stop(); }

    answer ask(const order& next) {
        kill(process_, SIGCONT);
        answer reply;
        if (send_to(socket_, next) && receive_from(socket_, reply)) {
            kill(process_, SIGSTOP);
            return reply;
        }
        reply.set_error("it ended with " + describe_end(stop()));
        start();
        return reply;
    }

private:
    void start() {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
        process_ = start_child([&] {
            prctl(PR_SET_PDEATHSIG, SIGKILL);  // once stopped, it would never notice by itself
            close(ends[0]);
            dup2(STDERR_FILENO, STDOUT_FILENO);  // a library's chatter must not spoil the results
            serve(ends[1], who_, threads_);
        });
        close(ends[1]);
        socket_ = ends[0];
        answer reply;
        const bool answered = receive_from(socket_, reply);
        if (answered && !reply.failed()) return void(kill(process_, SIGSTOP));
        const std::string end = describe_end(stop());
        throw input_error(answered ? reply.error.data()
                                   : join(who_.heading.name, " ended on loading, with ", end));
    }

    int stop() {
        if (process_ == 0) return 0;
        kill(process_, SIGKILL);
        close(socket_);
        return wait_for(std::exchange(process_, 0));
    }

    const contender& who_;
    int threads_;
    pid_t process_ = 0;
    int socket_ = -1;
};

bool wants_another_round(int done, double seconds, const race_options& how) {
    constexpr int fewest = 3;
    constexpr int most = 15;
    constexpr double budget = 0.5;
    return how.rounds > 0 ? done < how.rounds : done < fewest || (done < most && seconds < budget);
}

void race_row(row& line, std::size_t index, std::deque<runner>& runners, const race_options& how) {
    std::vector<std::size_t> running;
    for (runner& each : runners) {
        const answer reply = each.ask({order::kind::prepare, index});
        if (reply.seconds > 0 && !reply.failed()) running.push_back(line.cells.size());
        line.cells.push_back({.fault = reply.error.data()});
    }
    const double start = now();
    for (int round = 0; wants_another_round(round, now() - start, how); ++round)
        for (const std::size_t i : running) {
            cell& result = line.cells[i];
            if (!result.fault.empty()) continue;
            const answer reply = runners[i].ask({order::kind::time});
            if (reply.failed()) result = {.fault = reply.error.data()};
            else result.rates.push_back(1e-9 * (reply.flops > 0 ? reply.flops : line.flops) / reply.seconds);
        }
    for (runner& each : runners) each.ask({order::kind::release});
}

}  // namespace

void race(table& results, const std::vector<contender>& contenders, const race_options& how) {
    std::deque<runner> runners;
    for (const contender& each : contenders) results.columns.push_back(each.heading);
    for (std::size_t i = 0; i < results.rows.size(); ++i) {
        // Some libraries read their thread count only as they are loaded.
        if (const int own = results.rows[i].threads; i == 0 || own > 0) {
            runners.clear();
            for (const contender& each : contenders)
                runners.emplace_back(each, own > 0 ? own : results.threads);
        }
        race_row(results.rows[i], i, runners, how);
        if (how.after_row) how.after_row(results, results.rows[i]);
    }
}

}  // namespace pentad::bench
