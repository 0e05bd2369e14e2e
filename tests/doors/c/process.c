/* The workers as a part of the process: their lifetime, fork, and the floating-point mode. */
#include "check.h"
#include "workload.h"

#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static int count_workers(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent *task; (task = readdir(tasks)) != NULL;) {
        char path[320], name[32];
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        if (file == NULL) continue;
        count += fgets(name, sizeof name, file) && strcmp(name, "lmmc-worker\n") == 0;
        fclose(file);
    }
    closedir(tasks);
    return count;
}

TEST(deinit_stops_the_workers_until_they_are_needed_again) {
    OK(lmmc_set_num_threads(3));
    for (int round = 0; round < 3; round++) {
        run_workload();
        CHECK(count_workers() == 2);
        OK(lmmc_deinit());
        while (count_workers() > 0) sched_yield(); /* /proc lists a joined thread a little longer */
    }
}

/* Neither ThreadSanitizer nor qemu can start threads after a fork among threads. */
#if !defined(__SANITIZE_THREAD__) && !defined(UNDER_QEMU)
static void compute_in_a_child(void) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(60); /* an orphan that hangs must not stay */
        run_workload();
        CHECK(count_workers() == 2);
        _exit(lmmc_deinit());
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static atomic_bool stop;

static void *keep_busy(void *unused) {
    for (int i = 0; !stop; i++) {
        run_workload();
        if (i % 4 == 0) OK(lmmc_deinit());
    }
    return unused;
}

TEST(a_forked_child_starts_its_own_workers) {
    OK(lmmc_set_num_threads(3));
    run_workload();
    compute_in_a_child();

    pthread_t busy;
    CHECK(pthread_create(&busy, NULL, keep_busy, NULL) == 0);
    for (int i = 0; i < 30; i++) compute_in_a_child();
    stop = true;
    pthread_join(busy, NULL);
}
#endif

/* Valgrind's arithmetic does not. */
static bool follows_the_rounding_mode(void) {
    volatile float probe = 1;
    fesetround(FE_UPWARD);
    probe += 0x1p-30f;
    fesetround(FE_TONEAREST);
    return probe > 1;
}

TEST(workers_round_as_their_caller_does) {
    if (!follows_the_rounding_mode()) return;
    enum { SIZE = 1 << 20 };
    float tiny = 0x1p-30f;
    lmmc_tensor_t ones, small, sums;
    OK(lmmc_set_num_threads(3));
    OK(lmmc_tensor_wrap(LMMC_FLOAT32, LMMC_DIMS(), NULL, &tiny, 0, &small));
    OK(lmmc_tensor_empty(LMMC_FLOAT32, LMMC_DIMS(SIZE), &ones));
    OK(lmmc_tensor_fill(&ones, 1));
    for (int round = 0; round < 10; round++) {
        int mode = round % 2 ? FE_TONEAREST : FE_UPWARD;
        fesetround(mode);
        OK(lmmc_binary(LMMC_OP_ADD, &ones, &small, &sums));
        CHECK(fegetround() == mode);
        for (int i = 0; i < SIZE; i += 64)
            CHECK((((float *)sums.data)[i] > 1) == (mode == FE_UPWARD));
        lmmc_tensor_destroy(&sums);
    }
    lmmc_tensor_destroy(&ones);
}
