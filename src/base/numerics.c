#include "motherlab/base/numerics.h"

#include <gsl/gsl_errno.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <glib.h>
#endif

// OpenBLAS's header cannot be included beside GSL's, as both declare CBLAS.
void openblas_set_num_threads(int count);
char *openblas_get_corename(void);
int blas_thread_shutdown_(void);
void gotoblas_dynamic_init(void);
void gotoblas_dynamic_quit(void);

// OpenBLAS takes QEMU's default processor for an early Opteron, whose kernels need the 3DNow! that
// it lacks. It is made to choose again, and then takes its plainest kernels.
static void avoid_missing_instructions(void)
{
#ifdef __x86_64__
    unsigned a = 0, b = 0, c = 0, features = 0;
    if (!g_str_has_prefix(openblas_get_corename(), "Opteron") ||
        (__get_cpuid(0x80000001, &a, &b, &c, &features) && (features & bit_3DNOW)))
        return;
    g_setenv("OPENBLAS_CORETYPE", "Prescott", true);
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
#endif
}

void numerics_prepare(void)
{
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);
    // The pool that it started on loading blocks no signal, so Ctrl-C there would kill the process.
    blas_thread_shutdown_();
    avoid_missing_instructions();
}
