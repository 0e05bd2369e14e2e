/* Gives each column of a C array mean 0 and standard deviation 1, in place.
 *
 * It builds with the CMakeLists.txt beside it, or with pkg-config:
 *
 *     export PKG_CONFIG_PATH=$(python -m lmmc --pkgconfigdir)
 *     cc standardise.c $(pkg-config --cflags --libs lmmc) -o standardise
 */
#include <lmmc/lmmc.h>
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 2 };

static lmmc_status_t standardise(const lmmc_tensor_t *table) {
    lmmc_tensor_t means = {0}, spreads = {0}; /* zeroed, so that destroying them is always safe */
    lmmc_status_t status = lmmc_reduce(LMMC_OP_MEAN, table, LMMC_DIMS(0), 0, &means);
    if (!status) status = lmmc_std(table, 0, LMMC_DIMS(0), 0, &spreads);
    if (!status) status = lmmc_binary_into(LMMC_OP_SUB, table, &means, table);
    if (!status) status = lmmc_binary_into(LMMC_OP_DIV, table, &spreads, table);
    lmmc_tensor_destroy(&means);
    lmmc_tensor_destroy(&spreads);
    return status;
}

int main(void) {
    float readings[ROWS][COLUMNS] = {{1, 980}, {2, 1010}, {4, 1000}, {9, 1030}};
    lmmc_tensor_t table;
    if (lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(ROWS, COLUMNS), NULL, readings, 0, &table) ||
        standardise(&table)) {
        fprintf(stderr, "%s\n", lmmc_last_error());
        return 1;
    }
    for (int row = 0; row < ROWS; row++)
        printf("%7.4f %7.4f\n", readings[row][0], readings[row][1]);
    return 0;
}
