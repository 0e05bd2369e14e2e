/* convert FROM TO: loads every tensor of a file, mapped or not in turn, prints and saves them. */
#include <lmmc/lmmc.h>
#include <string.h>

int main(int argc, char **argv) {
    lmmc_file_t *files[2];
    lmmc_tensor_t tensors[32];
    const lmmc_tensor_t *listed[32];
    const char *names[32];
    int failed = argc != 3 || lmmc_file_open(argv[1], 0, &files[0]) ||
                 lmmc_file_open(argv[1], 1, &files[1]);
    const int64_t count = failed ? 0 : lmmc_file_count(files[0]);
    for (int i = 0; i < count && !failed; i++) {
        names[i] = lmmc_file_name(files[0], i), listed[i] = &tensors[i];
        failed = lmmc_file_get(files[i % 2], names[i], &tensors[i]) ||
                 lmmc_print(listed[i], stdout);
    }
    if (!failed && strstr(argv[2], ".npy")) failed = lmmc_save(argv[2], listed[0]);
    else if (!failed) failed = lmmc_save_many(argv[2], names, listed, count, NULL);
    if (failed) fputs(lmmc_last_error(), stderr);
    return failed;
}
