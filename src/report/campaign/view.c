#include "campaign.h"
#include "parts.h"

void campaign_view_init(struct campaign_view *view, struct record *record)
{
    *view = (struct campaign_view){
        .record = record,
        .fitness_label = report_fitness_label(record->identity.fitness, record->identity.unit),
        .scores = g_new(double, record->trial_count + 1),
        .batches = g_new(struct sample, record->iteration_count),
    };
    double *next = view->scores;
    size_t trial = 0;
    for (size_t i = 0; i < record->iteration_count; i++) {
        const double *first = next;
        for (; trial < record->trial_count && record->trials[trial].iteration <= (int)i + 1;
             trial++)
            if (isfinite(record->trials[trial].fitness))
                *next++ = record->trials[trial].fitness;
        view->batches[i] = sample_of(first, (size_t)(next - first));
    }
}

void campaign_view_clear(struct campaign_view *view)
{
    record_free(view->record);
    g_free(view->fitness_label);
    g_free(view->scores);
    g_free(view->batches);
}

bool same_design(const struct record_design *a, const struct record_design *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

const struct record_iteration *campaign_seed(const struct record *record)
{
    for (size_t i = 1; i < record->iteration_count; i++)
        if (record->iterations[i - 1].stage == STAGE_MC && record->iterations[i].stage == STAGE_C)
            return &record->iterations[i - 1];
    return nullptr;
}

size_t dot_stride(const struct table *table)
{
    return MAX(1, (table->rows + MOST_DOTS - 1) / MOST_DOTS);
}

// Whether it has categories too many or too long to be named on the smallest axis.
static bool is_numbered(const struct record_parameter *parameter)
{
    enum { MOST_NAMES = 4, LONGEST_NAME = 6 };
    size_t count = json_array_size(parameter->levels);
    bool crowded = count > MOST_NAMES;
    for (size_t level = 0; level < count && !crowded; level++) {
        g_autofree char *text = record_level_text(parameter, level);
        crowded = g_utf8_strlen(text, -1) > LONGEST_NAME;
    }
    return crowded && count > 1 && !parameter->ordered;
}

char *category_key(const struct record_identity *identity)
{
    GString *key = g_string_new(nullptr);
    for (size_t i = 0; i < identity->parameter_count; i++) {
        const struct record_parameter *parameter = &identity->parameters[i];
        if (!is_numbered(parameter))
            continue;
        g_string_append_printf(key, " Numbers of %s", parameter->name);
        for (size_t level = 0; level < json_array_size(parameter->levels); level++) {
            g_autofree char *text = record_level_text(parameter, level);
            g_string_append_printf(key, "%s %zu = %s", level ? ";" : ":", level + 1, text);
        }
        g_string_append_c(key, '.');
    }
    return g_string_free(key, false);
}

void label_levels(struct figure *figure, const char *axis, const struct record_parameter *parameter,
                  size_t most_labels)
{
    size_t count = json_array_size(parameter->levels);
    size_t step = MAX(1, (count - 1 + most_labels - 2) / (most_labels - 1));
    // A somewhat longer step is worth it if it labels the last level too.
    for (size_t longer = step; longer < 2 * step; longer++) {
        if ((count - 1) % longer == 0) {
            step = longer;
            break;
        }
    }
    figure_set(figure, "set %stics ()", axis);
    for (size_t level = 0; level < count; level += step) {
        g_autofree char *text = is_numbered(parameter) ? g_strdup_printf("%zu", level + 1)
                                                       : record_level_text(parameter, level);
        figure_tic(figure, axis, (double)level, text);
    }
}

const char *parameter_title(struct figure *figure, const struct record_parameter *parameter)
{
    if (is_numbered(parameter))
        return figure_text(figure, "%s (by number)", parameter->name);
    if (parameter->unit && *parameter->unit)
        return figure_text(figure, "%s (%s)", parameter->name, parameter->unit);
    return figure_text(figure, "%s", parameter->name);
}
