#include "value.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "motherlab/arm/kinematics.h"

struct script_value script_scalar(enum script_kind kind, double number)
{
    return (struct script_value){.kind = kind, .number = number};
}

struct script_value script_vector(enum script_kind kind, const double *items, size_t count)
{
    struct script_value value = {.kind = kind, .item_kind = SCRIPT_FLOAT, .count = count};
    memcpy(value.items, items, count * sizeof *items);
    return value;
}

bool script_is_number(const struct script_value *value)
{
    return value->kind == SCRIPT_INTEGER || value->kind == SCRIPT_FLOAT;
}

static bool is_vector(const struct script_value *value)
{
    return value->kind == SCRIPT_POSE || value->kind == SCRIPT_LIST;
}

void script_round_to_single(struct script_value *value)
{
    if (value->kind == SCRIPT_FLOAT)
        value->number = (float)value->number;
    for (size_t i = 0; value->item_kind == SCRIPT_FLOAT && i < value->count; i++)
        value->items[i] = (float)value->items[i];
}

static bool same_type(const struct script_value *a, const struct script_value *b)
{
    return (a->kind == b->kind && a->count == b->count) ||
           (script_is_number(a) && script_is_number(b));
}

static bool equal(const struct script_value *a, const struct script_value *b)
{
    if (a->kind == SCRIPT_STRING)
        return strcmp(a->text, b->text) == 0;
    for (size_t i = 0; i < a->count; i++) {
        if (a->items[i] != b->items[i])
            return false;
    }
    return is_vector(a) || a->number == b->number;
}

static double calculate(double a, enum script_operator operation, double b)
{
    switch (operation) {
    case SCRIPT_OR:
        return a != 0 || b != 0;
    case SCRIPT_AND:
        return a != 0 && b != 0;
    case SCRIPT_LESS:
        return a < b;
    case SCRIPT_LESS_OR_EQUAL:
        return a <= b;
    case SCRIPT_GREATER:
        return a > b;
    case SCRIPT_GREATER_OR_EQUAL:
        return a >= b;
    case SCRIPT_ADD:
        return a + b;
    case SCRIPT_SUBTRACT:
        return a - b;
    case SCRIPT_MULTIPLY:
        return a * b;
    case SCRIPT_DIVIDE:
        return a / b;
    case SCRIPT_REMAINDER:
        return fmod(a, b);
    default:
        return a != b;
    }
}

const char *script_apply(struct script_value *left, enum script_operator operation,
                         const struct script_value *right)
{
    if (!same_type(left, right))
        return "type_error: the operands have different types";
    if (operation == SCRIPT_EQUAL || operation == SCRIPT_UNEQUAL) {
        *left = script_scalar(SCRIPT_BOOLEAN, equal(left, right) == (operation == SCRIPT_EQUAL));
        return nullptr;
    }
    if (operation <= SCRIPT_AND ? left->kind != SCRIPT_BOOLEAN : !script_is_number(left))
        return "type_error: the operator does not take this type";
    left->number = calculate(left->number, operation, right->number);
    if (operation < SCRIPT_ADD)
        left->kind = SCRIPT_BOOLEAN;
    else if (right->kind == SCRIPT_FLOAT || operation == SCRIPT_DIVIDE)
        left->kind = SCRIPT_FLOAT;
    if (left->kind == SCRIPT_INTEGER && (left->number < INT32_MIN || left->number > INT32_MAX))
        return "integer overflow";
    return isfinite(left->number) ? nullptr : "the result is not a finite number";
}

const char *script_assign(struct script_value *variable, const struct script_value *value)
{
    if (value->kind == SCRIPT_NONE)
        return "type_error: there is no value to assign";
    if (variable->kind != SCRIPT_NONE && !same_type(variable, value))
        return "type_error: a variable cannot change its type or length";
    *variable = *value;
    return nullptr;
}

static const char *store_item(struct script_value *vector, size_t index,
                              const struct script_value *item)
{
    if (vector->item_kind == SCRIPT_BOOLEAN ? item->kind != SCRIPT_BOOLEAN
                                            : !script_is_number(item))
        return "type_error: the items must be all numbers or all booleans";
    if (item->kind == SCRIPT_FLOAT)
        vector->item_kind = SCRIPT_FLOAT;
    vector->items[index] = item->number;
    return nullptr;
}

const char *script_collect(struct script_value *first, enum script_kind kind, size_t count)
{
    if (kind == SCRIPT_POSE && count != POSE_SIZE)
        return "a pose has six numbers";
    if (count > SCRIPT_MAX_ITEMS)
        return "the twin's lists hold at most eight items";
    struct script_value vector = {.kind = kind, .item_kind = SCRIPT_FLOAT, .count = count};
    if (kind == SCRIPT_LIST && count > 0)
        vector.item_kind = first->kind;
    for (size_t i = 0; i < count; i++) {
        const char *problem = store_item(&vector, i, &first[i]);
        if (problem)
            return problem;
    }
    *first = vector;
    return nullptr;
}

static const char *check_index(const struct script_value *vector, const struct script_value *index)
{
    if (!is_vector(vector) || index->kind != SCRIPT_INTEGER)
        return "type_error: only a list or a pose can be indexed, by an integer";
    return index->number >= 0 && index->number < (double)vector->count ? nullptr
                                                                       : "index out of range";
}

const char *script_get_item(struct script_value *vector, const struct script_value *index)
{
    const char *problem = check_index(vector, index);
    if (!problem)
        *vector = script_scalar(vector->item_kind, vector->items[(size_t)index->number]);
    return problem;
}

const char *script_set_item(struct script_value *vector, const struct script_value *index,
                            const struct script_value *item)
{
    const char *problem = check_index(vector, index);
    return problem ? problem : store_item(vector, (size_t)index->number, item);
}
