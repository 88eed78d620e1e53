/* cc compare.c $(pkg-config --cflags --libs n4m_metrics) */
#include <stdio.h>

#include <n4m/metrics.h>

int main(void) {
    const int64_t reference[] = {0, 0, 0, 1, 1, 1};
    const int64_t predicted[] = {1, 1, 2, 2, 2, 3};
    double ari, nmi, accuracy;

    n4m_context_t* ctx;
    n4m_status_t status = n4m_context_create(&ctx);
    if (!status) status = n4m_preflight_adjusted_rand_index(ctx, reference, predicted, 6, &ari);
    if (!status) status = n4m_preflight_normalized_mutual_info(ctx, reference, predicted, 6, &nmi);
    if (!status)
        status = n4m_preflight_clustering_accuracy(ctx, reference, predicted, 6, &accuracy);

    if (status)
        fprintf(stderr, "%s: %s\n", n4m_status_to_string(status), n4m_context_last_error(ctx));
    else
        printf("ARI %.6f\nNMI %.6f\naccuracy %.6f\n", ari, nmi, accuracy);
    n4m_context_destroy(ctx);
    return status != N4M_OK;
}
