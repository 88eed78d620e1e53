// Counts labels in batches, then scores the table with -1 as predicted noise.
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include <n4m/metrics.h>

template <class T> using Handle = std::unique_ptr<T, void (*)(T*)>;

template <class T> static Handle<T> create(n4m_status_t (*make)(T**), void (*destroy)(T*)) {
    T* handle;
    if (make(&handle) != N4M_OK) throw std::bad_alloc();
    return {handle, destroy};
}

static void check(n4m_status_t status, const n4m_context_t* ctx = nullptr) {
    if (status == N4M_OK) return;
    throw std::runtime_error(ctx ? n4m_context_last_error(ctx) : n4m_status_to_string(status));
}

static n4m_matrix_view_t view(std::vector<int32_t>& labels) {
    n4m_matrix_view_t result;
    auto n = static_cast<int64_t>(labels.size());
    check(n4m_matrix_view_init_rowmajor(&result, labels.data(), n, 1, N4M_DTYPE_I32));
    return result;
}

struct Batch {
    std::vector<int32_t> reference, predicted;
};

int main() try {
    auto ctx = create(n4m_context_create, n4m_context_destroy);
    auto table = create(n4m_contingency_create, n4m_contingency_destroy);
    std::vector<Batch> batches = {{{0, 0, 1}, {0, 0, 1}}, {{1, 2, 2}, {1, -1, -1}}};
    for (Batch& batch : batches) {
        auto reference = view(batch.reference), predicted = view(batch.predicted);
        check(n4m_contingency_update(ctx.get(), table.get(), &reference, &predicted, nullptr),
              ctx.get());
    }

    auto cfg = create(n4m_config_create, n4m_config_destroy);
    const char* const measures[] = {"adjusted_rand_index", "inverse_purity"};
    const int64_t noise = -1;
    check(n4m_config_set_measures(cfg.get(), measures, 2));
    check(n4m_config_set_noise(cfg.get(), N4M_SIDE_PREDICTED, &noise, 1));

    n4m_method_result_t* created;
    check(n4m_preflight_compare(ctx.get(), cfg.get(), table.get(), &created), ctx.get());
    Handle<n4m_method_result_t> result(created, n4m_method_result_destroy);
    for (const char* name : measures) {
        double score;
        check(n4m_method_result_get_scalar(result.get(), name, &score));
        std::cout << name << ' ' << score << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
