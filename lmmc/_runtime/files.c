#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "error.h"

enum { MOST_LINKS = 40 }; /* as Linux follows */

static bool refuse(int reason) {
    errno = reason;
    return false;
}

/* Puts another name in place of the last part of a path. */
static bool rename_last(char path[PATH_MAX], const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    const size_t kept = slash == NULL ? 0 : (size_t)(slash + 1 - path);
    if (kept + strlen(name) >= PATH_MAX) return refuse(ENAMETOOLONG);
    strcpy(path + kept, name);
    return true;
}

/* A symbolic link keeps pointing at the result, which need not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    char link[PATH_MAX];
    target[0] = 0;
    for (int i = 0; i < MOST_LINKS; i++, path = link) {
        if (!rename_last(target, path)) return false;
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = 0;
    }
    return refuse(ELOOP);
}

/* They include any ACL, without which the mode would grant the group more than it had. */
static bool copy_attributes(int source, int target) {
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    if (names == NULL) return false;
    char *value = names + XATTR_LIST_MAX;
    const ssize_t length = flistxattr(source, names, XATTR_LIST_MAX);
    bool copied = true;
    fremovexattr(target, "system.posix_acl_access"); /* which the folder may have given it */
    for (ssize_t at = 0; copied && at < length; at += (ssize_t)strlen(names + at) + 1) {
        const ssize_t size = fgetxattr(source, names + at, value, XATTR_SIZE_MAX);
        copied = (size >= 0 && !fsetxattr(target, names + at, value, (size_t)size, 0)) ||
                 strncmp(names + at, "system.", strlen("system."));
    }
    free(names);
    return copied;
}

static bool copy_rights(int source, int target) {
    struct stat wanted, given;
    if (fstat(source, &wanted) || fstat(target, &given)) return false;
    const bool has_owner = wanted.st_uid == given.st_uid && wanted.st_gid == given.st_gid;
    return (has_owner || !fchown(target, wanted.st_uid, wanted.st_gid)) &&
           copy_attributes(source, target) && !fchmod(target, wanted.st_mode & 07777);
}

/* The descriptor stays open. A pipe or a device cannot be synchronised. */
static lmmc_status_t fill(int file, writer_t writer, const void *context) {
    const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (stream == NULL) return close(copy), system_error();
    lmmc_status_t status = writer(stream, context);
    if (!status && (fflush(stream) || ferror(stream) || (fsync(file) && errno != EINVAL)))
        status = system_error();
    fclose(stream);
    return status;
}

/* A new file takes the path's place only once it is whole and on the disk. `old` may be -1. */
static lmmc_status_t replace(const char *path, int old, writer_t writer, const void *context) {
    char target[PATH_MAX], draft[PATH_MAX], name[32];
    uint64_t token;
    if (!follow_links(path, target) || getentropy(&token, sizeof token)) return system_error();
    snprintf(name, sizeof name, ".lmmc-%016" PRIx64 ".tmp", token);
    if (!rename_last(strcpy(draft, target), name)) return system_error();
    const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old < 0 ? 0666 : 0600);
    if (file < 0) return system_error();
    lmmc_status_t status =
        old < 0 || copy_rights(old, file) ? fill(file, writer, context) : system_error();
    if (!status && rename(draft, target)) status = system_error();
    if (status) unlink(draft);
    close(file);
    return status;
}

lmmc_status_t write_file(const char *path, writer_t writer, const void *context) {
    const int old = open(path, O_WRONLY | O_CLOEXEC);
    if (old < 0) return errno == ENOENT ? replace(path, -1, writer, context) : system_error();
    struct stat facts;
    lmmc_status_t status;
    if (fstat(old, &facts) || !(facts.st_mode & 0222 || refuse(EACCES))) { /* even for root */
        status = system_error();
    } else if (S_ISREG(facts.st_mode) && facts.st_size > 0) {
        status = replace(path, old, writer, context);
    } else { /* an empty file is a temporary one, which its maker may hold open */
        status = fill(old, writer, context);
        if (status && S_ISREG(facts.st_mode) && ftruncate(old, 0)) status = system_error();
    }
    close(old);
    return status;
}
