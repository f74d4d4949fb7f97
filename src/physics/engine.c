#include "motherlab/physics/engine.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

#define MODEL_FILE "model.xml"

static void ignore_warning([[maybe_unused]] const char *text)
{
}

// MuJoCo calls this when it cannot go on, and it must not return.
static void abort_on_error(const char *text)
{
    g_error("MuJoCo: %s", text);
}

// Left alone, MuJoCo writes MUJOCO_LOG.TXT into the working folder, and waits for a key on error.
static void install_handlers(void)
{
    mju_user_warning = ignore_warning;
    mju_user_error = abort_on_error;
}

static void add_model_file(mjVFS *files, const char *mjcf)
{
#if mjVERSION_HEADER >= 317
    mj_addBufferVFS(files, MODEL_FILE, mjcf, (int)strlen(mjcf));
#else
    // These versions read to the NUL, whatever the file's size.
    const int size = (int)strlen(mjcf) + 1;
    mj_makeEmptyFileVFS(files, MODEL_FILE, size);
    memcpy(files->filedata[mj_findFileVFS(files, MODEL_FILE)], mjcf, (size_t)size);
#endif
}

bool engine_open(struct engine *engine, const char *mjcf, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    mjVFS *files = g_new(mjVFS, 1);
    char message[ERROR_TEXT_SIZE] = "";

    pthread_once(&once, install_handlers);
    mj_defaultVFS(files);
    add_model_file(files, mjcf);
    *engine = (struct engine){.model = mj_loadXML(MODEL_FILE, files, message, sizeof message)};
    mj_deleteVFS(files);
    g_free(files);
    if (!engine->model)
        return error_set(error, ERROR_STOP, "MuJoCo refused the model: %s", message);
    engine->data = mj_makeData(engine->model);
    return true;
}

void engine_close(struct engine *engine)
{
    mj_deleteData(engine->data);
    mj_deleteModel(engine->model);
    *engine = (struct engine){};
}

bool engine_step(struct engine *engine)
{
    mj_step(engine->model, engine->data);
    for (int kind = 0; kind < mjNWARNING; kind++) {
        if (engine->data->warning[kind].number > 0)
            return false;
    }
    return true;
}

const char *engine_version(void)
{
    return mj_versionString();
}
