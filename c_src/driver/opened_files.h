/* Reports the files that an evaluator opens, since its stored tables and checkpoints depend on
 * them. testbed/model/plugin_files.py reads the report.
 *
 * With --wrap=NAME, the linker sends the library's calls of NAME to __wrap_NAME, which reaches the
 * real one as __real_NAME. c_build.py gives that option for each function here, on Linux. This
 * includes no system header, since its names might clash with the evaluator's. */
#ifndef PET_OPENED_FILES_H
#define PET_OPENED_FILES_H

#ifdef __cplusplus
extern "C" {
#endif

#define PET_WRAPPER __attribute__((used))
/* libstdc++'s std::filebuf::open, through which an ifstream opens its file. */
#define PET_FILEBUF_OPEN(prefix)                                                                   \
    prefix##_ZNSt13basic_filebufIcSt11char_traitsIcEE4openEPKcSt13_Ios_Openmode

char *pet_getcwd(char *, size_t) __asm__("getcwd");
FILE *__real_fopen(const char *, const char *);
FILE *__real_fopen64(const char *, const char *);
int __real_open(const char *, int, ...);
int __real_open64(const char *, int, ...);
__attribute__((weak, visibility("default"))) void *PET_FILEBUF_OPEN(__real_)(void *, const char *,
                                                                             int);

static void pet_report_file(const char *path, int is_written) {
    char folder[4096] = "";
    const char *name = getenv("TESTBED_FILES_REPORT");
    if (!name || !path || (path[0] != '/' && !pet_getcwd(folder, sizeof folder)))
        return;
    FILE *report = __real_fopen(name, "a");
    if (report) {
        fprintf(report, "%s %s/%s\n", is_written ? "written" : "opened", folder,
                path + (path[0] == '/'));
        fclose(report);
    }
}

#define PET_WRAP_FOPEN(name)                                                                       \
    PET_WRAPPER FILE *__wrap_##name(const char *path, const char *mode) {                          \
        pet_report_file(path, mode[0] != 'r');                                                     \
        return __real_##name(path, mode);                                                          \
    }

/* Linux's O_WRONLY and O_CREAT. The mode is there only with the second, and is ignored otherwise.
 */
#define PET_WRAP_OPEN(name)                                                                        \
    PET_WRAPPER int __wrap_##name(const char *path, int flags, unsigned mode) {                    \
        pet_report_file(path, flags & (01 | 0100));                                                \
        return __real_##name(path, flags, mode);                                                   \
    }

PET_WRAP_FOPEN(fopen)
PET_WRAP_FOPEN(fopen64)
PET_WRAP_OPEN(open)
PET_WRAP_OPEN(open64)

PET_WRAPPER void *PET_FILEBUF_OPEN(__wrap_)(void *buffer, const char *path, int mode) {
    enum { ios_in = 8 };
    pet_report_file(path, !(mode & ios_in));
    return PET_FILEBUF_OPEN(__real_)(buffer, path, mode);
}

#ifdef __cplusplus
}
#endif

#endif
