/* Names what a photograph shows, with the ResNet-18 that ../resnet.py saves:
 *     cc classify.c $(python -m lmmc --cflags --libs) -o classify
 *     ./classify resnet18.safetensors photo.ppm      (`convert photo.jpg photo.ppm` makes one) */
#include <lmmc/lmmc.h>

static long next_number(FILE *file) {
    long number = 0;
    for (char mark[2]; fscanf(file, " %1[#]%*[^\n]", mark) == 1;) continue; /* comments */
    return fscanf(file, "%9ld", &number) == 1 ? number : 0;
}

static lmmc_status_t read_ppm(const char *path, lmmc_tensor_t *pixels) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) return lmmc_set_error(LMMC_STATUS_IO_ERROR, "cannot open the image");
    const int is_ppm = fgetc(file) == 'P' && fgetc(file) == '6';
    const long width = next_number(file), height = next_number(file), most = next_number(file);
    const int is_read = is_ppm && most == 255 && width >= 224 && height >= 224 && fgetc(file) &&
                        !lmmc_tensor_empty(LMMC_UINT8, LMMC_DIMS(height, width, 3), pixels) &&
                        fread(pixels->data, 3 * width, height, file) == (size_t)height;
    fclose(file);
    if (is_read) return LMMC_STATUS_OK;
    return lmmc_set_error(LMMC_STATUS_INVALID_ARGUMENT, "needs an 8-bit PPM, 224 by 224 or more");
}

/* The middle square, shrunk to one of the sizes that the file has a graph for. */
static int prepare(lmmc_tensor_t *pixels, lmmc_tensor_t *planes, lmmc_tensor_t *image) {
    const int64_t height = pixels->dims[0], width = pixels->dims[1];
    const int64_t shorter = height < width ? height : width, factor = shorter / 224;
    const int64_t side = shorter - shorter % (32 * factor);
    return lmmc_tensor_slice(pixels, 0, (height - side) / 2, (height + side) / 2, 1, pixels) ||
           lmmc_tensor_slice(pixels, 1, (width - side) / 2, (width + side) / 2, 1, pixels) ||
           lmmc_tensor_permute(pixels, LMMC_DIMS(2, 0, 1), pixels) ||
           lmmc_tensor_cast(pixels, LMMC_FLOAT32, planes) ||
           lmmc_avg_pool(planes, LMMC_DIMS(factor, factor), LMMC_DIMS(), LMMC_DIMS(), image);
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: classify GRAPH IMAGE\n", stderr), 2;
    lmmc_graph_t *graph = NULL;
    lmmc_file_t *labels = NULL;
    lmmc_tensor_t pixels = {0}, planes = {0}, image = {0}, best[2] = {{0}};
    const int failed = lmmc_graph_load(argv[1], &graph) || lmmc_file_open(argv[1], 0, &labels) ||
                       read_ppm(argv[2], &pixels) || prepare(&pixels, &planes, &image) ||
                       lmmc_graph_run(graph, (const lmmc_tensor_t *[]){&image}, 1, best, 2);
    if (failed) fprintf(stderr, "%s\n", lmmc_last_error());
    for (int i = 0; i < lmmc_tensor_numel(&best[0]); i++) {
        char key[24];
        snprintf(key, sizeof key, "%ld", (long)((int64_t *)best[1].data)[i]);
        const char *label = lmmc_file_metadata(labels, key);
        printf("%5.1f%%  %s\n", 100 * ((float *)best[0].data)[i], label ? label : key);
    }
    lmmc_tensor_t *tensors[] = {&pixels, &planes, &image, &best[0], &best[1]};
    for (int i = 0; i < 5; i++) lmmc_tensor_destroy(tensors[i]);
    lmmc_file_close(labels);
    lmmc_graph_release(graph);
    return failed;
}
