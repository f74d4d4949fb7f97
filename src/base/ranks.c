#include "ranks.h"

#include <stdlib.h>

// As Open MPI, MPICH and Slurm announce it.
static int launched_count(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *count = g_getenv(names[i]);
        if (count)
            return (int)strtol(count, nullptr, 10);
    }
    return 1;
}

#ifdef MOTHERLAB_MPI

#include <mpi.h>

bool ranks_open(struct ranks *ranks, struct error *error)
{
    *ranks = (struct ranks){.count = 1};
    int launched = launched_count(), threading;
    if (launched <= 1)
        return true;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->own);
    if (ranks->count > 1)
        return true;
    MPI_Finalize();
    return error_set(error, ERROR_STOP,
                     "%d processes were launched but MPI does not connect them; use the mpirun of "
                     "the MPI that motherlab was built with, or srun --mpi=pmix",
                     launched);
}

void ranks_close(struct ranks *ranks)
{
    if (ranks->count > 1)
        MPI_Finalize();
}

static void fill_inbox(struct ranks *ranks)
{
    int arrived, size;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return;
    MPI_Get_count(&status, MPI_BYTE, &size);
    void *bytes = g_malloc((size_t)size);
    MPI_Recv(bytes, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    struct rank_message message = {status.MPI_SOURCE, status.MPI_TAG,
                                   g_bytes_new_take(bytes, (size_t)size)};
    g_queue_push_tail(&ranks->inbox, g_memdup2(&message, sizeof message));
}

void ranks_send(struct ranks *ranks, int receiver, int tag, GBytes *bytes)
{
    g_assert(g_bytes_get_size(bytes) <= G_MAXINT);
    MPI_Request request;
    MPI_Isend(g_bytes_get_data(bytes, nullptr), (int)g_bytes_get_size(bytes), MPI_BYTE, receiver,
              tag, MPI_COMM_WORLD, &request);
    // Two ranks that sent each other long messages without receiving would wait for ever.
    for (int sent = 0; !sent; MPI_Request_get_status(request, &sent, MPI_STATUS_IGNORE))
        fill_inbox(ranks);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

bool ranks_receive(struct rank_message *message, struct ranks *ranks)
{
    if (ranks->count > 1)
        fill_inbox(ranks);
    g_autofree struct rank_message *first = g_queue_pop_head(&ranks->inbox);
    if (first)
        *message = *first;
    return first != nullptr;
}

#else

bool ranks_open(struct ranks *ranks, struct error *error)
{
    *ranks = (struct ranks){.count = 1};
    return launched_count() <= 1 ||
           error_set(error, ERROR_INPUT,
                     "this motherlab was built without MPI; run a single process with --jobs, or "
                     "build it again with MPI installed");
}

void ranks_close([[maybe_unused]] struct ranks *ranks)
{
}

void ranks_send([[maybe_unused]] struct ranks *ranks, [[maybe_unused]] int receiver,
                [[maybe_unused]] int tag, [[maybe_unused]] GBytes *bytes)
{
    g_assert_not_reached();
}

bool ranks_receive([[maybe_unused]] struct rank_message *message,
                   [[maybe_unused]] struct ranks *ranks)
{
    return false;
}

#endif
