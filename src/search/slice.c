#include <math.h>

#include "strategy.h"

struct search_slice *search_slice_new(struct search *search, const struct history *history,
                                      const struct design *through, size_t row_parameter,
                                      size_t column_parameter)
{
    search_observe(search, history);
    const struct model *model = search_model(search, history->count);
    if (model == nullptr) {
        return nullptr;
    }
    const struct parameter *parameters = search->space->parameters;
    const size_t rows = row_parameter == column_parameter ? 1 : parameters[row_parameter].levels;
    const size_t columns = parameters[column_parameter].levels;
    const size_t cells = rows * columns;
    struct search_slice *slice = g_new(struct search_slice, 1);
    *slice = (struct search_slice){row_parameter, column_parameter,     rows,
                                   columns,       g_new(double, cells), g_new(double, cells)};

    struct gp_block *block = gp_block_new(model->gp);
    for (size_t first = 0; first < cells; first += GP_BLOCK) {
        const size_t count = MIN(GP_BLOCK, cells - first);
        struct design designs[GP_BLOCK];
        for (size_t i = 0; i < count; i++) {
            designs[i] = *through;
            designs[i].level[row_parameter] = (uint16_t)((first + i) / columns);
            designs[i].level[column_parameter] = (uint16_t)((first + i) % columns);
        }
        gp_block_load(block, model->gp, designs, count);
        gp_predict(block, model->gp, nullptr);
        for (size_t i = 0; i < count; i++) {
            slice->mean[first + i] = scale_fitness(&model->scale, block->mean[i]);
            slice->sd[first + i] =
                scale_fitness_sd(&model->scale, block->mean[i], sqrt(block->variance[i]));
        }
    }
    gp_block_free(block);
    return slice;
}

void search_slice_free(struct search_slice *slice)
{
    if (slice != nullptr) {
        g_free(slice->mean);
        g_free(slice->sd);
        g_free(slice);
    }
}
