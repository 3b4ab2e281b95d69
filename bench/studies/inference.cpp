// Batches, prepacked weights, epilogues and low precision. A layer is W x: m outputs by n tokens.
#include "bench/studies/studies.hpp"
#include "config/topology.hpp"

namespace pentad::bench {
namespace {

shape layer(element type, const char* flags, index_t outputs, index_t tokens, index_t inputs) {
    shape call = gemm_shape(type, flags, outputs, tokens, inputs);
    call.beta = 0;
    return call;
}

entrant entrant_of(const char* name, timed_call (*bind)(const operands&)) {
    return {{name}, [bind]() -> binder { return bind; }};
}

matrix_view<const float> weights_of(const operands& x) {
    return with_flag(x.a.view<float>(), x.call.flag('a'));
}

timed_call bind_prepacked(const operands& x) {
    return [weights = pack_left(weights_of(x)), b = x.b.view<float>(), c = x.c.view<float>()] {
        gemm(1.0F, weights, b, 0.0F, c);
    };
}

timed_call bind_mkl_packed(const library& mkl, const operands& x) {
    constexpr int a_matrix = 161;
    constexpr int is_packed = 151;
    const shape& call = x.call;
    using size_query = std::size_t(int, index_t, index_t, index_t);
    auto* bytes_for = reinterpret_cast<size_query*>(mkl.find("cblas_sgemm_pack_get_size"));
    if (bytes_for == nullptr) return {};
    const auto weights = std::make_shared<pages>(bytes_for(a_matrix, call.m, call.n, call.k));
    bind_symbol(mkl.find("cblas_sgemm_pack"), cblas::column_major, a_matrix,
                cblas::transposition(call.flag('a')), call.m, call.n, call.k, 1.0F, x.a.data(), x.a.size.ld,
                weights->data())();
    return [weights, compute = bind_symbol(mkl.find("cblas_sgemm_compute"), cblas::column_major, is_packed,
                                           cblas::transposition('N'), call.m, call.n, call.k, weights->data(),
                                           x.a.size.ld, x.b.data(), x.b.size.ld, 0.0F, x.c.data(),
                                           x.c.size.ld)] { compute(); };
}

double bias_of(index_t output) { return static_cast<double>(output % 7 - 3); }

timed_call bind_fused(const operands& x) {
    const auto bias = std::make_shared<std::vector<float>>();
    for (index_t i = 0; i < x.call.m; ++i) bias->push_back(static_cast<float>(bias_of(i)));
    return [bias, a = weights_of(x), b = x.b.view<float>(),
            c = fused(x.c.view<float>(), {.row_bias = *bias, .activation = relu})] {
        gemm(1.0F, a, b, 0.0F, c);
    };
}

/// The narrow type against Pentad's own sgemm. The peers are shown, but the ratio leaves them out.
void race_sgemm(table& results, const std::vector<shape>& shapes, const study_options& wanted) {
    entrant in_float = api_entrant("pentad sgemm", {});
    in_float.type_instead = element::s;
    wanted.race(results, shapes, {api_entrant("pentad", {}), in_float}, {{"mkl", false}, {"onednn", false}});
}

std::vector<shape> large_layers(element type) {
    return {layer(type, "NN", 1000, 1000, 1000), layer(type, "TN", 3072, 512, 768),
            layer(type, "TN", 2048, 2048, 2048)};
}

/// The weights are twice the size of L3.
std::vector<shape> few_tokens(element type, index_t element_bytes) {
    constexpr index_t inputs = 4096;
    const index_t outputs =
        std::max<index_t>(4096, 2 * detail::host_topology().caches.l3 / element_bytes / inputs);
    std::vector<shape> shapes;
    for (const char* flags : {"TN", "NN"})
        for (const index_t tokens : {1, 2, 4}) shapes.push_back(layer(type, flags, outputs, tokens, inputs));
    return shapes;
}

}  // namespace

void study_batches(table& results, const study_options& wanted) {
    std::vector<shape> shapes;
    for (const element type : {element::s, element::d})
        for (const index_t size : {4, 8, 12, 16, 24, 32, 48, 64})
            shapes.emplace_back(gemm_shape(type, "NN", size, size, size)).batch = 1000;
    wanted.race(results, shapes, {library_entrant({"pentad", overlay_path()})}, {{"openblas"}, {"mkl"}});
}

void study_prepacked(table& results, const study_options& wanted) {
    // The others may like the weights either way round, so they get each in turn.
    std::vector<shape> shapes;
    for (const auto& [outputs, inputs] : {std::pair{768, 768}, {3072, 768}, {2048, 2048}, {4096, 4096}})
        for (const index_t tokens : {8, 32, 128})
            shapes.push_back(
                layer(element::s, shapes.size() % 2 == 0 ? "TN" : "NN", outputs, tokens, inputs));
    std::vector<entrant> entrants{entrant_of("pentad packed", bind_prepacked)};
    if (const std::string path = wanted.path_of("mkl"); !path.empty())
        entrants.push_back({{"mkl packed", false}, [path]() -> binder {
                                return [mkl = library(path)](const operands& x) {
                                    return bind_mkl_packed(mkl, x);
                                };
                            }});
    wanted.race(results, shapes, entrants, {{"openblas"}, {"blis"}, {"mkl"}, {"onednn"}});
}

void study_epilogue(table& results, const study_options& wanted) {
    std::vector<shape> shapes;
    for (const index_t outputs : {768, 3072})
        for (const index_t tokens : {32, 128, 512})
            shapes.push_back(layer(element::s, "TN", outputs, tokens, 768));
    entrant with_epilogue = entrant_of("bias and ReLU", bind_fused);
    with_epilogue.finish = [](double value, index_t i, index_t) { return std::max(value + bias_of(i), 0.0); };
    wanted.race(results, shapes, {with_epilogue, api_entrant("plain", {})});
}

void study_int8(table& results, const study_options& wanted) {
    race_sgemm(results, large_layers(element::i8), wanted);
}

void study_bf16(table& results, const study_options& wanted) {
    race_sgemm(results, large_layers(element::bf16), wanted);
}

void study_bf16_tokens(table& results, const study_options& wanted) {
    race_sgemm(results, few_tokens(element::bf16, 2), {.peers = {}, .how = wanted.how});
}

void study_int8_tokens(table& results, const study_options& wanted) {
    race_sgemm(results, few_tokens(element::i8, 1), {.peers = {}, .how = wanted.how});
}

}  // namespace pentad::bench
