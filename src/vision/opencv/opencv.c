#include "opencv.h"

#include <dlfcn.h>
#include <glib.h>

#define MODULE_NAME "motherlab-opencv.so"

const struct opencv *opencv_load(struct error *error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/usr/bin/motherlab");
    g_autofree char *beside = g_build_filename(folder, MODULE_NAME, nullptr);
    g_autofree char *installed = g_build_filename(folder, "../lib/motherlab", MODULE_NAME, nullptr);
    void *module = dlopen(g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : installed, RTLD_LAZY);
    const struct opencv *(*entry)(void) = module ? dlsym(module, "motherlab_opencv") : nullptr;
    if (!entry) {
        error_set(error, ERROR_STOP, "OpenCV cannot be loaded (%s); reinstall motherlab",
                  dlerror());
        return nullptr;
    }
    return entry();
}
