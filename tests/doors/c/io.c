/* Files and printing. test_whole_programs.py holds them to NumPy and the safetensors package. */
#include "scratch.h"
#include "trials.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__})
#define TENSORS(...) ((const lmmc_tensor_t *const[]){__VA_ARGS__})

static void write_npy(const char *fields, const char *data, size_t size) {
    char bytes[256];
    int length = sprintf(bytes, "\x93NUMPY\1%c%c%c%s", 0, (int)strlen(fields), 0, fields);
    memcpy(bytes + length, data, size);
    write_bytes("a.npy", bytes, length + size);
}

TEST(a_view_comes_back_from_either_format) {
    lmmc_tensor_t x = counting(LMMC_INT16, LMMC_DIMS(2, 3)), flipped, back;
    OK(lmmc_tensor_transpose(&x, 0, 1, &flipped));
    for (int i = 0; i < 2; i++) {
        const char *path = NAMES("a.NPY", "a")[i];
        OK(lmmc_save(path, &flipped));
        OK(lmmc_load(path, NULL, &back));
        SHAPE(back, 3, 2);
        HOLDS(back, 0, 3, 1, 4, 2, 5);
        CHECK(back.dtype == LMMC_INT16 && back.flags == LMMC_OWNS_DATA && !remove(path));
        lmmc_tensor_destroy(&back);
    }
    lmmc_tensor_destroy(&x);
}

TEST(many_tensors_are_mapped_and_outlast_their_file) {
    lmmc_tensor_t a = counting(LMMC_UINT8, LMMC_DIMS(3)), b = counting(LMMC_FLOAT64, LMMC_DIMS(2));
    lmmc_tensor_t got = garbage();
    lmmc_file_t *file;
    OK(lmmc_save_many("m", NAMES("a\"\n", "é"), TENSORS(&a, &b), 2, NAMES("step", "7", NULL)));
    OK(lmmc_file_open("m", 1, &file));
    CHECK(lmmc_file_count(file) == 2 && !strcmp(lmmc_file_name(file, 0), "a\"\n"));
    CHECK(lmmc_file_name(file, 2) == NULL && lmmc_file_name(file, -1) == NULL);
    CHECK(!strcmp(lmmc_file_metadata(file, "step"), "7") && !lmmc_file_metadata(file, "é"));
    FAILS(INVALID_ARGUMENT, got, lmmc_file_get(file, NULL, &got));
    FAILS(INVALID_ARGUMENT, got, lmmc_file_get(file, "step", &got));
    CHECK(says("load: 'm': it has no tensor named 'step'"));
    OK(lmmc_file_get(file, "é", &got));
    lmmc_file_close(file);
    OK(lmmc_save("m", &a));
    CHECK(!remove("m") && got.flags & LMMC_READONLY && (uintptr_t)got.data % 64 == 0);
    HOLDS(got, 0, 1);
    lmmc_tensor_destroy(&got), lmmc_tensor_destroy(&a), lmmc_tensor_destroy(&b);
    lmmc_file_close(NULL);
}

TEST(npy_in_fortran_order_and_big_endian_from_python_2) {
    lmmc_tensor_t x;
    write_npy("{\"shape\": (2L, 2L), 'fortran_order': True, 'descr': '>i2'}\n",
              "\0\1\0\2\0\3\1\0", 8);
    OK(lmmc_load("a.npy", NULL, &x));
    HOLDS(x, 1, 3, 2, 256);
    lmmc_tensor_destroy(&x);
    CHECK(!remove("a.npy"));
}

TEST(what_cannot_be_loaded_is_named) {
    lmmc_tensor_t x = garbage();
    FAILS(IO_ERROR, x, lmmc_load("absent", NULL, &x));
    CHECK(errno == ENOENT && says("'absent': No such file"));
    FAILS(INVALID_ARGUMENT, x, lmmc_load(".", NULL, &x));
    CHECK(!mkfifo("pipe", 0600));
    FAILS(INVALID_ARGUMENT, x, lmmc_load("pipe", NULL, &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_load(NULL, NULL, &x));
    write_npy("{'descr': '<U1', 'fortran_order': False, 'shape': ()}", "a\0\0\0", 4);
    FAILS(UNSUPPORTED_DTYPE, x, lmmc_load("a.npy", NULL, &x));
    write_npy("{'descr': '<f4', 'fortran_order': False, 'shape': (1000000000000,)}", "abcd", 4);
    FAILS(INVALID_ARGUMENT, x, lmmc_load("a.npy", NULL, &x));
    CHECK(says("claims 4000000000000 bytes of data, but 4 follow"));
    write_bytes("a.npy", "version https://git-lfs.github.com/spec/v1\n", 43);
    FAILS(INVALID_ARGUMENT, x, lmmc_load("a.npy", NULL, &x));
    CHECK(says("git lfs pull") && !remove("a.npy") && !remove("pipe"));
}

TEST(every_truncation_is_refused_and_every_bad_byte_is_survived) {
    lmmc_tensor_t x = counting(LMMC_FLOAT32, LMMC_DIMS(2, 3)), back;
    for (int format = 0; format < 2; format++) {
        const char *path = NAMES("a.npy", "a.safetensors")[format];
        char bytes[256];
        OK(lmmc_save(path, &x));
        FILE *file = fopen(path, "rb");
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        for (size_t i = 0; i < size; i++) {
            write_bytes(path, bytes, i);
            CHECK(lmmc_load(path, NULL, &back) == LMMC_STATUS_INVALID_ARGUMENT);
            bytes[i] ^= 0x81, write_bytes(path, bytes, size), bytes[i] ^= 0x81;
            if (!lmmc_load(path, NULL, &back)) lmmc_tensor_destroy(&back);
        }
        CHECK(!remove(path));
    }
    lmmc_tensor_destroy(&x);
}

TEST(a_save_keeps_the_mode_and_links_and_a_failed_one_keeps_the_file) {
    lmmc_tensor_t x = counting(LMMC_INT8, LMMC_DIMS(2)), back;
    lmmc_tensor_t y = counting(LMMC_COMPLEX128, LMMC_DIMS(99));
    struct stat facts;
    struct rlimit limit;
    CHECK(!symlink("a.npy", "link.npy"));
    OK(lmmc_save("link.npy", &y));
    CHECK(!chmod("a.npy", 0640));
    OK(lmmc_save("link.npy", &x));
    CHECK(!lstat("a.npy", &facts) && (facts.st_mode & 0777) == 0640);

    signal(SIGXFSZ, SIG_IGN);
    CHECK(!getrlimit(RLIMIT_FSIZE, &limit));
    CHECK(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max}));
    const bool is_refused = lmmc_save("a.npy", &y) == LMMC_STATUS_IO_ERROR && errno == EFBIG;
    CHECK(!setrlimit(RLIMIT_FSIZE, &limit) && is_refused);
    CHECK(!chmod("a.npy", 0444) && lmmc_save("a.npy", &y) == LMMC_STATUS_IO_ERROR);
    OK(lmmc_load("a.npy", NULL, &back));
    HOLDS(back, 0, 1);

    FAILS(UNSUPPORTED_DTYPE, x, lmmc_save("b", &y));
    FAILS(INVALID_ARGUMENT, x, lmmc_save("b.npz", &x));
    FAILS(INVALID_ARGUMENT, x, lmmc_save_many("b", NAMES("a", "a"), TENSORS(&x, &x), 2, NULL));
    FAILS(INVALID_ARGUMENT, x, lmmc_save_many("b", NAMES("\xff"), TENSORS(&x), 1, NULL));
    FAILS(INVALID_ARGUMENT, x, lmmc_save_many("b", NAMES("__metadata__"), TENSORS(&x), 1, NULL));
    FAILS(INVALID_ARGUMENT, x, lmmc_save_many("b", NULL, NULL, 0, NAMES("key", NULL)));
    FAILS(IO_ERROR, x, lmmc_save("absent/b", &x));
    CHECK(!remove("a.npy") && !remove("link.npy"));
    lmmc_tensor_destroy(&x), lmmc_tensor_destroy(&y), lmmc_tensor_destroy(&back);
}

static bool prints(const lmmc_tensor_t *tensor, const char *expected) {
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    OK(lmmc_print(tensor, stream));
    return !fclose(stream) && !strcmp(text, expected);
}

TEST(printing) {
    lmmc_tensor_t x, long_one = counting(LMMC_INT64, LMMC_DIMS(2000));
    OK(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(2, 2), NULL, (double[]){1.5, -2, NAN, 40}, 0, &x));
    CHECK(prints(&x, "tensor([[ 1.5000, -2.0000],\n"
                     "        [    nan, 40.0000]], dtype=lmmc.float64)\n"));
    CHECK(prints(&long_one, "tensor([   0,    1,    2,  ..., 1997, 1998, 1999])\n"));
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(0, 3), NULL, NULL, 0, &x));
    CHECK(prints(&x, "tensor([], size=(0, 3))\n"));
    FAILS(INVALID_ARGUMENT, x, lmmc_print(&x, NULL));
    FILE *read_only = fopen("/dev/null", "r");
    FAILS(IO_ERROR, x, lmmc_print(&x, read_only));
    fclose(read_only);
    lmmc_tensor_destroy(&long_one);
}

TEST(allocations_fail_in_turn) {
    lmmc_tensor_t *x = watched(counting(LMMC_FLOAT32, LMMC_DIMS(4, 5))), flipped;
    lmmc_file_t *file;
    OK(lmmc_tensor_transpose(x, 0, 1, &flipped));
    SURVIVES(lmmc_save("a.npy", &flipped));
    SURVIVES(lmmc_save_many("b", NAMES("x", "y"), TENSORS(x, &flipped), 2, NULL));
    SURVIVES_MAKING(lmmc_load, "a.npy", NULL);
    for (int mapped = 1; mapped >= 0; mapped--) {
        SURVIVES(lmmc_file_open("b", mapped, &file));
        if (!mapped) SURVIVES_MAKING(lmmc_file_get, file, "y");
        lmmc_file_close(file);
    }
    FILE *nowhere = fopen("/dev/null", "w");
    SURVIVES(lmmc_print(x, nowhere));
    CHECK(!fclose(nowhere) && !remove("a.npy") && !remove("b"));
    keep_operands(0);
}
