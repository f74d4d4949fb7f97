// The map on threads. tests/evolve/commands.py runs it on MPI ranks.
#include <pthread.h>

#include "motherlab/base/parallel.h"
#include "support.h"

enum { ITEMS = 200, THREADS = 4 };

struct squares {
    int fails_at, refuses_at;
    pthread_barrier_t *meeting;
    pthread_t caller;
    int results[ITEMS], taken;
};

static GBytes *square(void *context, GBytes *input, struct error *error)
{
    const struct squares *squares = context;
    int number = *(const int *)g_bytes_get_data(input, nullptr), result = number * number;
    if (squares->meeting && number < THREADS)
        pthread_barrier_wait(squares->meeting);
    if (number != squares->fails_at)
        return g_bytes_new(&result, sizeof result);
    error_set(error, ERROR_WAIT, "no square of %d", number);
    return nullptr;
}

static bool take(void *context, size_t index, GBytes *result, struct error *error)
{
    struct squares *squares = context;
    assert_true(pthread_equal(pthread_self(), squares->caller));
    squares->results[index] = *(const int *)g_bytes_get_data(result, nullptr);
    return ++squares->taken != squares->refuses_at || error_set(error, ERROR_STOP, "enough");
}

static bool map(struct parallel *parallel, struct squares *squares, size_t count,
                struct error *error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (int i = 0; i < (int)count; i++)
        g_ptr_array_add(inputs, g_bytes_new(&i, sizeof i));
    squares->caller = pthread_self();
    squares->taken = 0;
    return parallel_map(parallel, count, (GBytes **)inputs->pdata, take, squares, error);
}

static void items_run_at_once_and_each_comes_back(void **state)
{
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, nullptr, THREADS);
    struct squares squares = {.fails_at = -1, .meeting = &meeting};
    struct error error;
    struct parallel *parallel = parallel_open(THREADS, square, &squares, &error);
    assert_false(parallel_serve(parallel));
    assert_int_equal(parallel_width(parallel), THREADS);
    assert_ok(map(parallel, &squares, 0, &error), error);
    assert_ok(map(parallel, &squares, ITEMS, &error), error);
    assert_int_equal(squares.taken, ITEMS);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(squares.results[i], i * i);
    parallel_close(parallel);
    pthread_barrier_destroy(&meeting);
}

static void a_failure_ends_the_map_and_leaves_nothing_behind(void **state)
{
    struct squares squares = {.fails_at = 7};
    struct error error;
    struct parallel *parallel = parallel_open(1, square, &squares, &error);
    assert_false(map(parallel, &squares, ITEMS, &error));
    assert_int_equal(error.kind, ERROR_WAIT);
    assert_string_equal(error.text, "no square of 7");
    assert_int_equal(squares.taken, 7);

    squares = (struct squares){.fails_at = -1, .refuses_at = 3};
    assert_false(map(parallel, &squares, ITEMS, &error));
    assert_string_equal(error.text, "enough");
    assert_int_equal(squares.taken, 3);

    squares.refuses_at = 0;
    assert_ok(map(parallel, &squares, 5, &error), error);
    assert_int_equal(squares.taken, 5);
    parallel_close(parallel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_run_at_once_and_each_comes_back),
        cmocka_unit_test(a_failure_ends_the_map_and_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
